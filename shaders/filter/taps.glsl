// What the code that src/ops/filter/piece.c writes is made of. A place is a fetch along a row, a
// row of a plane, and a plane.
//
// LOOPS          1 where pieces come from the table, and may lack some of their taps
// STRIP          1 for strip.glsl
// WEIGHT_CELLS   those of one piece
// QUADS          the results of a fragment
#include <fragma/filter/values.glsl>

uniform usampler2D source, table;
uniform ivec2 plane_rows; // Of the source and the target.
// A row before or after its plane is x or y, less z times itself. With w it is `outside` instead.
uniform uvec4 folding;
uniform uvec2 outside;
uniform uvec4 weights[WEIGHT_CELLS];

// Copies of the uniforms: see fg_held_zero.
int source_rows;
ivec4 fold;
uvec4 outside_cell;

Quad totals[QUADS];
ivec4 counts[QUADS]; // For a rank: of the values below each candidate.
uint present;        // A bit for each tap that the piece has.

// The row of the source, and whether to read `outside` in its place.
ivec2 find_row(ivec3 place, int plane, int row)
{
    row += place.y;
    int folded = (row < 0 ? fold.x : fold.y) - fold.z * row;
    bool beyond = uint(row) >= uint(source_rows);
    row = beyond ? clamp(folded, 0, source_rows - 1) : row;
    return ivec2((place.z + plane) * source_rows + row, beyond ? fold.w : 0);
}

uvec4 fetch_cell(ivec2 row, int cell)
{
    uvec4 inside = fg_at(source, ivec2(cell, row.x));
    return row.y != 0 ? outside_cell : inside;
}

#if WIDE
#define fetch(row, at) Cells(fetch_cell(row, 2 * (at)), fetch_cell(row, 2 * (at) + 1))
#else
#define fetch fetch_cell
#endif

#if LOOPS || STRIP
uvec4 held_weights[WEIGHT_CELLS];
#define WORD(i) held_weights[(i) / 4][(i) % 4]
#else
#define WORD(i) weights[(i) / 4][(i) % 4]
#endif

#if LOOPS
#define HAS(name, i) bool name##_present = (present & 1u << i) != 0u;
#define ONLY(name, value) name##_present ? value : part
#else
#define HAS(name, i)
#define ONLY(name, value) value
#endif

#if KIND == SUM
#if WIDE
#define WEIGHT(name, i) HAS(name, i) double name = packDouble2x32(uvec2(WORD(2 * i), WORD(2 * i + 1)));
#else
#define WEIGHT(name, i) HAS(name, i) float name = uintBitsToFloat(WORD(i));
#endif
// Summing each piece apart keeps the rounding errors of a long kernel small.
#define BEGIN(i) { Quad part = Quad(0);
#define TAP(quad, weight) part = ONLY(weight, part + weight * quad);
#define END(i) totals[i] += part; }
#define NOTHING Quad(0)
#elif KIND == RANK
#define WEIGHT(name, i) int name = int(WORD(i));
#define BEGIN(i) { Quad candidate = totals[i]; ivec4 part = counts[i];
#define TAP(quad, weight) part += -is_below(quad, candidate) & weight;
#define END(i) counts[i] = part; }
#define NOTHING KEYS(search.y, 0)
#else
#define WEIGHT(name, i) HAS(name, i)
#define BEGIN(i) { Quad part = totals[i];
#define END(i) totals[i] = part; }
#if KIND == LEAST
#define TAP(quad, weight) part = ONLY(weight, LESSER(part, quad));
#define NOTHING KEYS(0x7fffffff, 0xffffffffu)
#else
#define TAP(quad, weight) part = ONLY(weight, GREATER(part, quad));
#define NOTHING KEYS(LOWEST_INT, 0)
#endif
#endif
