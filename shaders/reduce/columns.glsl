// The sums of f32 down columns, as the records of first.glsl, for a CPU that stores in place. Going
// down an array each row waits for memory. The waits overlap most where every fragment reads a line of
// the cache, which is four cells, from several rows at once.
#include <fragma/unroll.glsl>
#include <fragma/wide.glsl>

uniform usampler2D source;
#pragma fragma border(source, none)
uniform ivec2 grid; // Of the source, in cells.
uniform int series_length;

out uvec4 unused;

void fg_store_0(ivec2 cell, uvec4 value);

#define ROWS 8

dvec4 sums[4];
ivec4 columns;
int first, end;

// Gives whether it met a denormal, which the driver may have taken for zero.
bool sum_quickly()
{
    uvec4 least = uvec4(0xffffffffu);
    int y = first;
    do {
        FG_UNROLL(row, ROWS,
            uint mask = row == 0 || y + row < end ? 0xffffffffu : 0u;
            FG_UNROLL(c, 4,
                uvec4 cell = fg_at(source, ivec2(columns[c], min(y + row, end - 1))) & mask;
                least = min(least, cell + cell - 1u);
                sums[c] += dvec4(uintBitsToFloat(cell))))
        y += ROWS;
    } while (y < end);
    return any(lessThan(least, uvec4(0x00ffffffu)));
}

// A denormal is its digits times 2^-149.
dvec4 exact_value(uvec4 bits)
{
    bvec4 small = equal(bits & 0x7f800000u, uvec4(0u));
    vec4 digits = vec4(ivec4(bits & 0x007fffffu) * (ivec4(bits) >> 31 | 1));
    dvec4 value = dvec4(mix(uintBitsToFloat(bits), digits, small));
    return mix(value, value * packDouble2x32(uvec2(0u, 1023u - 149u << 20)), small);
}

void sum_exactly(bool needed)
{
    FG_UNROLL(c, 4, sums[c] = needed ? dvec4(0.0) : sums[c])
    for (int y = needed ? first : end; y < end; y++)
        FG_UNROLL(c, 4, sums[c] += exact_value(fg_at(source, ivec2(columns[c], min(y, end - 1)))))
}

void main()
{
    columns = min(4 * fg_pos().x + ivec4(0, 1, 2, 3), grid.x - 1);
    first = fg_pos().y * series_length;
    end = first + min(series_length, grid.y - first);
    FG_UNROLL(c, 4, sums[c] = dvec4(0.0))
    sum_exactly(sum_quickly());
    // A bound that the compiler cannot see keeps it from copying the body.
    for (int c = 0; c < 4 + fg_held_zero; c++) {
        FG_UNROLL(k, 4, fg_store_0(fg_pos() * ivec2(16, 1) + ivec2(4 * c + k, 0),
                                   real_of_value(unpackDouble2x32(sums[0][k]), ivec2(FLOAT, 8))))
        FG_UNROLL(i, 3, sums[i] = sums[i + 1])
    }
}
