// What stencil.glsl and strip.glsl share: where a fragment starts, and its totals as cells.
//
// HAS_EDGES   1 where the results at the ends of a row come from `edges`
#include <fragma/unroll.glsl>

uniform usampler2D edges;
uniform ivec3 edge_cells; // Where the left edge ends and the right one starts, here and in `edges`.

ivec3 held_edge_cells;

// Gives the place of a row of the target.
ivec3 begin(int row)
{
    source_rows = plane_rows.x + fg_held_zero;
    fold = ivec4(folding) + fg_held_zero;
    outside_cell = (outside + uint(fg_held_zero)).xyxy;
    held_edge_cells = edge_cells + fg_held_zero;
    const int fetches = BYTES(SOURCE) < 4 ? ACROSS * BYTES(SOURCE) / 4 : ACROSS;
    return ivec3(fg_pos().x * fetches, fg_divide(row, plane_rows.y).yx);
}

#if HAS_EDGES
bool is_edge(int cell)
{
    return cell < held_edge_cells.x || cell >= held_edge_cells.y;
}

uvec4 edge_at(ivec2 at)
{
    int cell = max(min(at.x, held_edge_cells.x), at.x - held_edge_cells.y + held_edge_cells.z);
    return fg_at(edges, ivec2(cell, at.y));
}
#else
#define is_edge(cell) false
#endif

#if WIDE
#define HALF(cells, i) ((i) == 0 ? cells.first : cells.second)
#else
#define HALF(cells, i) cells
#endif
#define BYTES_AT(i) fg_pack_u8(finished(totals[i]))
#define SHORTS_AT(i) fg_pack_u16(finished(totals[i]).xy), fg_pack_u16(finished(totals[i]).zw)

#if BYTES(TARGET) == 1
#define RESULT_CELL(i) uvec4(BYTES_AT(4 * i), BYTES_AT(4 * i + 1), BYTES_AT(4 * i + 2), BYTES_AT(4 * i + 3))
#elif BYTES(TARGET) == 2
#define RESULT_CELL(i) uvec4(SHORTS_AT(2 * i), SHORTS_AT(2 * i + 1))
#else
#define RESULT_CELL(i) HALF(finished(totals[i / (1 + int(WIDE))]), i % 2)
#endif
