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

// To nearest, and ties to even.
uvec2 round_right(uvec2 a, int count)
{
    uvec2 kept = long_right(a, count);
    uvec2 dropped = count > 64 ? uvec2(0u) : long_left(a, 64 - count);
    bool up = long_less(uvec2(0u, 0x80000000u), dropped | uvec2(kept.x & 1u, 0u));
    return long_add(kept, uvec2(uint(up), 0u));
}

uvec2 encode_float(uvec4 a)
{
    int bits = result_type.y * 8, fraction_bits = bits == 64 ? 52 : bits == 32 ? 23 : 10;
    int special = (1 << (bits - 1 - fraction_bits)) - 1;
    int biased = int(a.z) + 63 + (special >> 1), stored = max(biased, 1);
    // The leading bit, and a carry out of rounding, each add one to the exponent.
    uvec2 encoded = long_add(long_left(uvec2(uint(stored - 1), 0u), fraction_bits),
                             round_right(a.xy, 63 - fraction_bits + stored - biased));
    uint infinity = a.w & REAL_NAN;
    uint negative = infinity == 0u ? a.w & REAL_NEGATIVE : uint(infinity == REAL_MINUS_INFINITY);
    if (biased >= special || infinity != 0u)
        encoded = long_left(uvec2(uint(special * 2 + int(infinity == REAL_NAN)), 0u),
                            fraction_bits - 1);
    return encoded | long_left(uvec2(negative, 0u), bits - 1);
}

uvec2 encode_integer(uvec4 a, out bool fits)
{
    uvec2 magnitude = round_right(a.xy, max(-int(a.z), 0));
    bool negative = (a.w & REAL_NEGATIVE) != 0u && magnitude != uvec2(0u);
    uvec2 encoded = negative ? long_negate(magnitude) : magnitude;
    int value_bits = result_type.y * 8 - int(result_type.x == SIGNED);
    fits = real_is_finite(a) && int(a.z) <= 0 && (result_type.x == SIGNED || !negative) &&
           long_right(negative ? ~encoded : encoded, value_bits) == uvec2(0u);
    return encoded & long_right(uvec2(0xffffffffu), 64 - result_type.y * 8);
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
            result_type.x == FLOAT ? encode_float(result) : encode_integer(result, fits);
        misfits += uint(!fits);
        int shift = i * result_type.y * 8;
        encoded = long_left(encoded, shift & 63);
        words |= shift < 64 ? uvec4(encoded, 0u, 0u) : uvec4(0u, 0u, encoded);
    }
    cell = audit ? uvec4(misfits, 0u, 0u, 0u) : words;
}
