// Values of any array type, by their bits. A type is ivec2(kind, bytes). A value is a uvec2: the
// two words of a 64-bit type, or else zero and a 32-bit integer or float.
#ifndef FG_REDUCE_VALUE_GLSL
#define FG_REDUCE_VALUE_GLSL

#include <fragma/reduce/real.glsl>
#include <fragma/words.glsl>

#define FLOAT 0
#define SIGNED 1
#define UNSIGNED 2

// From the lowest bits of a word, for a type of up to four bytes.
uvec2 value_in_word(uint word, ivec2 type)
{
    int spare = 32 - 8 * type.y;
    if (type == ivec2(FLOAT, 2))
        return uvec2(0u, floatBitsToUint(fg_half_to_float(word & 0xffffu)));
    return uvec2(0u, type.x == SIGNED ? uint(int(word << spare) >> spare) : word << spare >> spare);
}

uvec2 value_in_cell(uvec4 cell, int offset, ivec2 type)
{
    uvec2 pair = (offset & 8) != 0 ? cell.zw : cell.xy;
    if (type.y == 8)
        return pair;
    uint word = (offset & 4) != 0 ? pair.y : pair.x;
    return value_in_word(type.y == 4 ? word : word >> (offset & 3) * 8, type);
}

// In the order of floats' magnitudes, and zero only for zero.
int magnitude_of(uvec2 value)
{
    return int(value.y & 0x7fffffffu | uint(value.x != 0u));
}

// Above zero for NaN, zero for an infinity, and below for every other value.
int beyond_finite(uvec2 value, ivec2 type)
{
    return type.x != FLOAT ? -1 : magnitude_of(value) - (type.y == 8 ? 0x7ff00000 : 0x7f800000);
}

bool value_is_nan(uvec2 value, ivec2 type)
{
    return beyond_finite(value, type) > 0;
}

// Keys, as signed integers, are in the order of their values, with -0 equal to 0. Their
// complements are in the opposite order.
uvec2 key_of(uvec2 value, ivec2 type)
{
    uvec2 magnitude = value & uvec2(0xffffffffu, 0x7fffffffu);
    uvec2 negated = long_negate(magnitude);
    if (type.x == FLOAT)
        return int(value.y) < 0 ? negated : magnitude;
    return type.x == SIGNED ? value : value ^ uvec2(0u, 0x80000000u);
}

const uvec2 LAST_KEY = uvec2(0xffffffffu, 0x7fffffffu);

// NaN wins every search, or loses it when skipped.
uvec2 search_key(uvec2 value, ivec2 type, bool highest, bool skip_nan)
{
    uvec2 key = key_of(value, type) ^ 0u - uint(highest);
    uvec2 nan_key = skip_nan ? LAST_KEY : ~LAST_KEY;
    return value_is_nan(value, type) ? nan_key : key;
}

bool key_less(uvec2 a, uvec2 b, ivec2 type)
{
    bool low = a.x < b.x, high = int(a.y) < int(b.y), tie = a.y == b.y;
    return type.y == 8 && tie ? low : high;
}

uvec4 real_of_value(uvec2 value, ivec2 type)
{
    uint flags = type.x == UNSIGNED ? 0u : value.y >> 31;
    uvec2 magnitude = flags != 0u ? long_negate(value) : value;
    int exponent = type.y == 8 ? 0 : -32;
    if (type.x == FLOAT) {
        int fraction_bits = type.y == 8 ? 20 : 23; // Those in the high word.
        uint biased = (value.y & 0x7fffffffu) >> fraction_bits, unit = 1u << fraction_bits;
        magnitude = uvec2(value.x, value.y & unit - 1u | (biased != 0u ? unit : 0u));
        exponent = max(int(biased), 1) - (type.y == 8 ? 1023 : 127) - fraction_bits - 32;
        int beyond = beyond_finite(value, type);
        flags |= beyond > 0 ? REAL_NAN : beyond == 0 ? infinity_of_sign(flags) : 0u;
    }
    return real_make(magnitude, exponent, flags);
}

uvec4 real_of_float(float number)
{
    return real_of_value(uvec2(0u, floatBitsToUint(number)), ivec2(FLOAT, 4));
}

// Integer arrays keep their sums as integers, and the others as reals.
uvec4 real_of_sum(uvec4 record, ivec2 type)
{
    return type.x == FLOAT ? record : real_of_integer(record);
}

// A count of zero stands for one.
uvec4 real_mean(uvec4 sum_record, uvec2 count, ivec2 type)
{
    count.x |= uint(count == uvec2(0u));
    return real_divide(real_of_sum(sum_record, type), real_of_long(count));
}

#endif
