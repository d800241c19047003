// Turns records into one statistic, and writes a cell of the result.
//
// DIVIDES   1 for the mean, the variance and the deviation, which take most of the time to compile
// EXACT     1 for the statistic COUNT as an integer, which needs no reals and compiles quickly
// MERGES    1 where the result is one element, and its records are still to be merged. These are
//           sums or extremes, as block.glsl has them.
// PIXEL     the vector that holds an element, where the result is in LAYOUT_PIXELS
#include <fragma/reduce/block.glsl> // Its records are those of the statistic itself.

uniform usampler2D sums;
uniform usampler2D counts;

// As fragma_statistic.
const int SUM = 1, MEAN = 2, MIN = 4, MAX = 8, VAR = 16, STD = 32, ARGMIN = 64, ARGMAX = 128,
          COUNT = 256, NANS = 512, INFS = 1024;
uniform int statistic;
uniform ivec2 result_type;
uniform bool has_counts;
uniform uvec2 total; // The values behind each record.

#ifdef PIXEL
layout(location = 0) out PIXEL pixel;
#else
layout(location = 0) out uvec4 cell;
#endif
layout(location = 1) out uvec4 misfits; // A sum of the values that the type cannot hold.

// One step of Newton's method doubles the bits of a float's root.
uvec4 real_root(uvec4 a)
{
    int exponent = int(a.z) + 32;
    uvec4 root = real_of_float(sqrt(float(max(a.y, 1u)) * float(1 + (exponent & 1))));
    root.z += uint(exponent >> 1);
    root = real_add(root, real_divide(a, root)) - uvec4(0u, 0u, 1u, 0u);
    return a.y == 0u ? a : root;
}

uvec2 numbers_at(ivec2 where)
{
#if MERGES
    uvec2 numbers = has_counts ? uvec2(0u) : total;
    block_begin(ivec2(0), extent * int(has_counts), where.x);
    FOR_EACH_PLACE
        numbers = long_add(numbers, fg_at(counts, place).xy);
    return numbers;
#else
    return has_counts ? fg_at(counts, where).xy : total;
#endif
}

uvec4 statistic_at(ivec2 where)
{
#if MERGES
    block_begin(ivec2(0), extent, where.x);
    uvec4 record = merge(), sum_record = record;
#else
    uvec4 record = fg_at(records, where), sum_record = fg_at(sums, where);
#endif
    uvec2 numbers = numbers_at(where);
    uvec2 count = skip_nan ? numbers : total;
#if !DIVIDES
    if ((statistic & (MIN | MAX)) != 0)
        return real_of_value(record.xy, type);
    if ((statistic & (ARGMIN | ARGMAX)) != 0 && skip_nan && value_is_nan(record.xy, type))
        return real_of_float(-1.0);
    if (statistic >= ARGMIN) {
        uvec2 nans = long_add(total, long_negate(numbers));
        return real_of_long(statistic == COUNT ? count : statistic == NANS ? nans : record.zw);
    }
    return real_of_sum(record, type);
#else
    uvec4 sum = real_of_sum(sum_record, type);
    uvec4 result = real_divide(statistic == MEAN ? sum : record, real_of_long(count));
    if (statistic == STD)
        result = real_root(result);
    if (count == uvec2(0u) || (statistic != MEAN && !real_is_finite(sum)))
        result.w = REAL_NAN;
    return result;
#endif
}

uvec2 result_at(int x)
{
#if EXACT
    uvec2 count = skip_nan ? numbers_at(ivec2(x, fg_pos().y)) : total;
    int spare = 64 - 8 * result_type.y + int(result_type.x == SIGNED);
    uvec2 most = long_right(uvec2(0xffffffffu), spare);
    misfits.x += uint(long_less(most, count));
    return count & most;
#else
    uvec4 result = statistic_at(ivec2(x, fg_pos().y));
    bool fits;
    uvec2 whole = encode_integer(result, result_type, fits);
    uvec2 rounded = encode_float(result, result_type.y);
    misfits.x += uint(!fits && result_type.x != FLOAT);
    return result_type.x == FLOAT ? rounded : whole;
#endif
}

#ifdef PIXEL
void write(uvec4 values, out uvec4 texel)
{
    texel = values;
}

void write(uvec4 values, out ivec4 texel)
{
    texel = ivec4(values);
}

void write(uvec4 values, out vec4 texel)
{
    vec4 levels = vec4(ivec4(values)) / (result_type.y == 1 ? 255.0 : 65535.0);
    texel = result_type.x == FLOAT ? uintBitsToFloat(values) : levels;
}

void main()
{
    uvec4 values = uvec4(0u);
    misfits = uvec4(0u);
    for (int channel = 0; channel < channels; channel++) {
        uint value = value_in_word(result_at(fg_pos().x * channels + channel).x, result_type).y;
        values |= value * uvec4(equal(ivec4(channel), ivec4(0, 1, 2, 3)));
    }
    PIXEL texel;
    write(values, texel);
    pixel = channels < 4 ? PIXEL(texel.rgb, 1) : texel;
}
#else
void main()
{
    int per_cell = 16 / result_type.y, start = fg_pos().x * per_cell;
    int row_values = (MERGES != 0 ? 1 : extent.x) * channels;
    uvec4 words = uvec4(0u);
    misfits = uvec4(0u);
    for (int i = 0; i < min(per_cell, row_values - start); i++)
        words |= cell_with(result_at(start + i), i * result_type.y);
    cell = words;
}
#endif
