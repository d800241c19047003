// Turns fully merged records into one statistic, and writes 16 bytes of the result.
//
// DIVIDES   1 for the mean, the variance and the deviation, which take most of the time to compile
#include <fragma/reduce/value.glsl>

uniform usampler2D records; // Those of the statistic itself.
uniform usampler2D sums;
uniform usampler2D counts;

// As fragma_statistic.
const int SUM = 1, MEAN = 2, MIN = 4, MAX = 8, VAR = 16, STD = 32, ARGMIN = 64, ARGMAX = 128,
          COUNT = 256, NANS = 512, INFS = 1024;
uniform int statistic;
uniform ivec2 type, result_type;
uniform bool skip_nan, has_counts;
uniform uvec2 total; // The values behind each record.
uniform int row_values;
uniform bool audit; // Writes how many values do not fit, in place of the values.

out uvec4 cell;

// One step of Newton's method doubles the bits of a float's root.
uvec4 real_root(uvec4 a)
{
    int exponent = int(a.z) + 32;
    uvec4 root = real_of_float(sqrt(float(max(a.y, 1u)) * float(1 + (exponent & 1))));
    root.z += uint(exponent >> 1);
    root = real_add(root, real_divide(a, root)) - uvec4(0u, 0u, 1u, 0u);
    return a.y == 0u ? a : root;
}

uvec4 statistic_at(ivec2 place)
{
    uvec4 record = fg_at(records, place);
    uvec2 numbers = has_counts ? fg_at(counts, place).xy : total;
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
    uvec4 sum = real_of_sum(fg_at(sums, place), type);
    uvec4 result = real_divide(statistic == MEAN ? sum : record, real_of_long(count));
    if (statistic == STD)
        result = real_root(result);
    if (count == uvec2(0u) || (statistic != MEAN && !real_is_finite(sum)))
        result.w = REAL_NAN;
    return result;
#endif
}

void main()
{
    int per_cell = 16 / result_type.y, first = fg_pos().x * per_cell;
    uvec4 words = uvec4(0u);
    uint misfits = 0u;
    for (int i = 0; i < min(per_cell, row_values - first); i++) {
        uvec4 result = statistic_at(ivec2(first + i, fg_pos().y));
        bool fits = true;
        uvec2 encoded =
            result_type.x == FLOAT ? encode_float(result, result_type.y) : encode_integer(result, result_type, fits);
        misfits += uint(!fits);
        int shift = i * result_type.y * 8;
        encoded = long_left(encoded, shift & 63);
        words |= shift < 64 ? uvec4(encoded, 0u, 0u) : uvec4(0u, 0u, encoded);
    }
    cell = audit ? uvec4(misfits, 0u, 0u, 0u) : words;
}
