// Adds a stretch of the inner axis to a block of a matrix product: four rows of CELLS cells.
//
// VECTOR, PER_CELL   what a cell holds: vec4, dvec2, or with WHOLE ivec4
// CELLS              1 or 2
// BLOCK_CELLS        4 * CELLS
#include <fragma/unroll.glsl>

uniform usampler2D first;
uniform usampler2D second;
uniform usampler2D so_far;
#pragma fragma border(first, none)
#pragma fragma border(second, none)
uniform ivec2 stretch; // Its start and its end.
uniform ivec2 size;    // Of one product, in cells and rows.
uniform ivec2 strides; // The rows from one matrix of each input to the next.

out uvec4 block[BLOCK_CELLS];

#if PER_CELL == 2
dvec2 numbers_of(uvec4 cell) { return dvec2(packDouble2x32(cell.xy), packDouble2x32(cell.zw)); }
uvec4 cell_of(dvec2 sums) { return uvec4(unpackDouble2x32(sums.x), unpackDouble2x32(sums.y)); }
#elif WHOLE
ivec4 numbers_of(uvec4 cell) { return ivec4(cell); }
uvec4 cell_of(ivec4 sums) { return uvec4(sums); }
#else
vec4 numbers_of(uvec4 cell) { return uintBitsToFloat(cell); }
uvec4 cell_of(vec4 sums) { return floatBitsToUint(sums); }
#endif

VECTOR sums[BLOCK_CELLS];
ivec4 rows;
ivec2 columns;
int top;

// Adds `count` terms from k on. What lies beyond them may be NaN.
void add_terms(int k, int count)
{
    uvec4 kept = uvec4(lessThan(ivec4(0, 1, 2, 3) * PER_CELL / 4, ivec4(count))) * 0xffffffffu;
    int cell = int(uint(k) / uint(PER_CELL));
    VECTOR factors[4];
    FG_UNROLL(r, 4, factors[r] = numbers_of(fg_at(first, ivec2(cell, rows[r])) & kept))
    FG_UNROLL(i, PER_CELL, FG_UNROLL(c, CELLS,
        uvec4 bits = fg_at(second, ivec2(columns[c], top + k + min(i, count - 1)));
        VECTOR terms = numbers_of(i < count ? bits : uvec4(0u));
        sums[c] += factors[0][i] * terms;
        sums[CELLS + c] += factors[1][i] * terms;
        sums[2 * CELLS + c] += factors[2][i] * terms;
        sums[3 * CELLS + c] += factors[3][i] * terms))
}

void main()
{
    ivec2 place = fg_divide(fg_pos().y, (size.y + 3) >> 2);
    rows = place.x * strides.x + min(4 * place.y + ivec4(0, 1, 2, 3), size.y - 1);
    columns = min(fg_pos().x * CELLS + ivec2(0, 1), size.x - 1);
    top = place.x * strides.y;
    FG_UNROLL(i, BLOCK_CELLS, sums[i] = VECTOR(0))
    // The last cell is taken apart, since it may not be full.
    int k = stretch.x, end = stretch.y + fg_held_zero;
    for (; k + PER_CELL < end; k += PER_CELL)
        add_terms(k, PER_CELL);
    add_terms(k, end - k);
    FG_UNROLL(i, BLOCK_CELLS,
        uvec4 earlier = fg_at(so_far, fg_pos() * ivec2(CELLS, 4) + ivec2(i % CELLS, i / CELLS));
        block[i] = cell_of(sums[i] + numbers_of(earlier)))
}
