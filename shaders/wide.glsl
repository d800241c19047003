// Numbers wider than GLSL's own, made of integers so that no driver rounds or flushes them:
//
//   long_     integers of 64 bits, in a uvec2
//   integer_  signed integers of 128 bits, in a uvec4
//   real_     floats with 64 bits of precision that never overflow, in a uvec4
//   value_    the values of any array type, by their bits, and keys that order as they do
//   f64_      IEEE 754 doubles, by their bits, correctly rounded
//
// The arms of ?: and && are kept to plain values. ANGLE makes a branch of any other, and the time
// that SwiftShader takes to compile a chain of these functions grows exponentially with those.
#ifndef FG_WIDE_GLSL
#define FG_WIDE_GLSL

#include <fragma/words.glsl>

// Unsigned integers of 64 bits: x is the low word.

uvec2 long_add(uvec2 a, uvec2 b)
{
    uint low = a.x + b.x;
    return uvec2(low, a.y + b.y + uint(low < a.x));
}

uvec2 long_negate(uvec2 a)
{
    return uvec2(0u - a.x, 0u - a.y - uint(a.x != 0u));
}

uvec2 long_subtract(uvec2 a, uvec2 b)
{
    return uvec2(a.x - b.x, a.y - b.y - uint(a.x < b.x));
}

bool long_less(uvec2 a, uvec2 b)
{
    bvec2 less = lessThan(a, b);
    return a.y == b.y ? less.x : less.y;
}

bool long_less_signed(uvec2 a, uvec2 b)
{
    return long_less(a ^ uvec2(0u, 0x80000000u), b ^ uvec2(0u, 0x80000000u));
}

// Shifts take any count from 0 up.
uvec2 long_left(uvec2 a, int count)
{
    uvec2 moved = uvec2(0u, count < 64 ? a.x : 0u);
    a = count < 32 ? a : moved;
    count &= 31;
    return uvec2(a.x << count, a.y << count | a.x >> 1 >> (31 - count));
}

uvec2 long_right(uvec2 a, int count)
{
    uvec2 moved = uvec2(count < 64 ? a.y : 0u, 0u);
    a = count < 32 ? a : moved;
    count &= 31;
    return uvec2(a.x >> count | a.y << 1 << (31 - count), a.y >> count);
}

uvec2 long_product(uint a, uint b)
{
    uvec4 parts = uvec2(a & 0xffffu, a >> 16).xyxy * uvec2(b & 0xffffu, b >> 16).xxyy;
    uint middle = parts.y + (parts.x >> 16) + (parts.z & 0xffffu);
    return uvec2(a * b, parts.w + (parts.z >> 16) + (middle >> 16));
}

// The low 64 bits of the product, which are the same for signed numbers.
uvec2 long_multiply(uvec2 a, uvec2 b)
{
    return long_product(a.x, b.x) + uvec2(0u, a.x * b.y + a.y * b.x);
}

// For a `b` above zero. Spends 64 loop iterations.
uvec2 long_divide(uvec2 a, uvec2 b, out uvec2 rest)
{
    rest = uvec2(0u);
    for (int i = 0; i < 64; i++) {
        bool carry = rest.y >= 0x80000000u;
        rest = long_left(rest, 1) | uvec2(a.y >> 31, 0u);
        bool less = long_less(rest, b), fits = carry || !less;
        rest = long_subtract(rest, fits ? b : uvec2(0u));
        a = long_left(a, 1) | uvec2(uint(fits), 0u);
    }
    return a;
}

// The place of the highest set bit. With the bit below it cleared, conversion cannot round up.
int highest_bit(uint word)
{
    int top = floatBitsToInt(float(int((word & ~(word >> 1)) >> 1))) >> 23;
    return max(top - 126, 0);
}

// A real is xy * 2^z, with the top bit of xy set unless it is zero. w holds these flags, and
// src/ops/reduce_stats.c reads the same form.
const uint REAL_NEGATIVE = 1u, REAL_PLUS_INFINITY = 2u, REAL_MINUS_INFINITY = 4u;
const uint REAL_NAN = REAL_PLUS_INFINITY | REAL_MINUS_INFINITY;
const int ZERO_EXPONENT = -65536;
const uvec4 REAL_ZERO = uvec4(0u, 0u, uint(ZERO_EXPONENT), 0u);

uvec4 real_make(uvec2 magnitude, int exponent, uint flags)
{
    bool small = magnitude.y == 0u;
    int shift = (small ? 63 : 31) - highest_bit(small ? magnitude.x : magnitude.y);
    exponent = magnitude == uvec2(0u) ? ZERO_EXPONENT : exponent - shift;
    return uvec4(long_left(magnitude, shift), uint(exponent), flags);
}

uvec4 real_of_long(uvec2 magnitude)
{
    return real_make(magnitude, 0, 0u);
}

bool real_is_finite(uvec4 a)
{
    return (a.w & REAL_NAN) == 0u;
}

uint infinity_of_sign(uint flags)
{
    return REAL_PLUS_INFINITY << (flags & REAL_NEGATIVE);
}

uvec4 real_negate(uvec4 a)
{
    uint infinities = a.w << 1 & REAL_MINUS_INFINITY | a.w >> 1 & REAL_PLUS_INFINITY;
    return uvec4(a.xyz, ~a.w & REAL_NEGATIVE | infinities);
}

// Compares the magnitudes of finite numbers.
bool real_is_smaller(uvec4 a, uvec4 b)
{
    bool less = long_less(a.xy, b.xy), lower = int(a.z) < int(b.z);
    return a.z == b.z ? less : lower;
}

// For finite numbers. -0 equals 0.
bool real_less(uvec4 a, uvec4 b)
{
    bool a_negative = (a.w & REAL_NEGATIVE) != 0u, b_negative = (b.w & REAL_NEGATIVE) != 0u;
    bool smaller = real_is_smaller(a, b), larger = real_is_smaller(b, a);
    bool nonzero = (a.y | b.y) != 0u, by_size = a_negative ? larger : smaller;
    bool by_sign = a_negative && nonzero;
    return a_negative == b_negative ? by_size : by_sign;
}

// With `sticky`, the last bit is set where bits were dropped, so that rounding again is right.
uvec4 real_add(uvec4 a, uvec4 b, bool sticky)
{
    bool swap = real_is_smaller(a, b);
    uvec4 larger = swap ? b : a, smaller = swap ? a : b;
    int shift = int(larger.z - smaller.z);
    uvec2 part = long_right(smaller.xy, shift);
    part.x |= uint(long_left(smaller.xy, max(64 - shift, 0)) != uvec2(0u)) & uint(sticky);
    bool subtract = ((a.w ^ b.w) & REAL_NEGATIVE) != 0u;
    uvec2 negated = long_negate(part), total = long_add(larger.xy, subtract ? negated : part);
    bool carry = long_less(total, part) && !subtract;
    uvec2 halved = long_right(total, 1) | uvec2(total.x & uint(sticky), 0x80000000u);
    total = carry ? halved : total;
    uint negative = larger.w & REAL_NEGATIVE * uint(total != uvec2(0u));
    return real_make(total, int(larger.z) + int(carry), negative | (a.w | b.w) & REAL_NAN);
}

uvec4 real_add(uvec4 a, uvec4 b)
{
    return real_add(a, b, false);
}

// For a finite `b`.
uvec4 real_subtract(uvec4 a, uvec4 b)
{
    return real_add(a, uvec4(b.xyz, b.w ^ REAL_NEGATIVE));
}

// Exact where the product has 64 bits or fewer. `sticky` is as for a sum.
uvec4 real_multiply(uvec4 a, uvec4 b, bool sticky)
{
    uvec2 bottom = long_product(a.x, b.x) * uint(sticky);
    uvec2 one = long_add(long_product(a.y, b.x), uvec2(bottom.y, 0u));
    uvec2 middle = long_add(one, long_product(a.x, b.y));
    uvec2 top = long_add(long_product(a.y, b.y), uvec2(middle.y, uint(long_less(middle, one))));
    bool full = top.y >= 0x80000000u, zero = top.y == 0u;
    top = full ? top : long_left(top, 1) | uvec2(middle.x >> 31, 0u);
    top.x |= uint((middle.x << uint(!full) | bottom.x) != 0u) & uint(sticky);

    uint flags = (a.w ^ b.w) & REAL_NEGATIVE;
    bool nan = zero || (a.w & REAL_NAN) == REAL_NAN || (b.w & REAL_NAN) == REAL_NAN;
    flags |= real_is_finite(a | b) ? 0u : nan ? REAL_NAN : infinity_of_sign(flags);
    return uvec4(top, zero ? uint(ZERO_EXPONENT) : a.z + b.z + 63u + uint(full), flags);
}

uvec4 real_multiply(uvec4 a, uvec4 b)
{
    return real_multiply(a, b, false);
}

// For a finite, positive `b`. Spends 64 loop iterations. The last bit is set where a remainder is
// left, so that rounding the quotient again is right.
uvec4 real_divide(uvec4 a, uvec4 b)
{
    bool carry = long_less(a.xy, b.xy);
    uint exponent = a.y == 0u ? uint(ZERO_EXPONENT) : a.z - b.z - 63u - uint(carry);
    uvec2 rest = carry ? long_left(a.xy, 1) : a.xy, quotient = uvec2(0u);
    uvec2 minus_b = long_negate(b.xy);
    for (int i = 0; i < 64; i++) {
        bool fits = carry || !long_less(rest, b.xy);
        rest = fits ? long_add(rest, minus_b) : rest;
        quotient = long_left(quotient, 1) | uvec2(uint(fits), 0u);
        carry = rest.y >= 0x80000000u;
        rest = long_left(rest, 1);
    }
    quotient.x |= uint(carry || rest != uvec2(0u));
    return uvec4(a.y == 0u ? uvec2(0u) : quotient, exponent, a.w);
}

// The magnitude of a / b, to the precision of a float, where that lies from 2^-64 to 2^64.
float real_ratio(uvec4 a, uvec4 b)
{
    return float(a.y) / float(b.y) * intBitsToFloat(127 + clamp(int(a.z - b.z), -64, 64) << 23);
}

// The greatest integer that is not above a finite number.
uvec4 real_floor(uvec4 a)
{
    int shift = max(-int(a.z), 0);
    uvec2 whole = long_right(a.xy, shift);
    uint down = uint(long_left(whole, shift) != a.xy) & a.w & REAL_NEGATIVE;
    return real_make(long_add(whole, uvec2(down, 0u)), int(a.z) + shift, a.w);
}

// Signed integers of 128 bits: x is the lowest word.

uvec4 integer_add(uvec4 a, uvec4 b)
{
    uvec2 low = long_add(a.xy, b.xy);
    return uvec4(low, long_add(long_add(a.zw, b.zw), uvec2(uint(long_less(low, a.xy)), 0u)));
}

uvec4 real_of_integer(uvec4 a)
{
    uint negative = a.w >> 31;
    a = negative != 0u ? integer_add(~a, uvec4(1u, 0u, 0u, 0u)) : a;
    int excess = a.w != 0u ? 33 + highest_bit(a.w) : a.z != 0u ? 1 + highest_bit(a.z) : 0;
    return real_make(long_right(a.xy, excess) | long_left(a.zw, 64 - excess), excess, negative);
}

// Values of any array type, by their bits. A type is ivec2(kind, bytes). A value is a uvec2: the
// two words of a 64-bit type, or else zero and a 32-bit integer or float.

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

// From a channel of a texel, which holds u8 and u16 as 0 to 1.
uvec2 value_in_texel(uvec4 texel, int channel, ivec2 type)
{
    uvec2 pair = (channel & 2) != 0 ? texel.zw : texel.xy;
    return uvec2(0u, (channel & 1) != 0 ? pair.y : pair.x);
}

uvec2 value_in_texel(ivec4 texel, int channel, ivec2 type)
{
    return value_in_texel(uvec4(texel), channel, type);
}

uvec2 value_in_texel(vec4 texel, int channel, ivec2 type)
{
    uint bits = value_in_texel(floatBitsToUint(texel), channel, type).y;
    uint level = uint(int(uintBitsToFloat(bits) * (type.y == 1 ? 255.0 : 65535.0) + 0.5));
    return uvec2(0u, type.x == FLOAT ? bits : level);
}

// The cell of a row that holds a channel of element `x`, and its offset there. A whole row's bytes
// may not fit an int.
ivec2 value_place(int x, int channel, int channels, int bytes)
{
    int offset = ((x & 15) * channels + channel) * bytes;
    return ivec2((x >> 4) * channels * bytes + (offset >> 4), offset & 15);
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

// To nearest, and ties to even.
uvec2 round_right(uvec2 a, int count)
{
    uvec2 kept = long_right(a, count);
    uvec2 dropped = count > 64 ? uvec2(0u) : long_left(a, 64 - count);
    bool up = long_less(uvec2(0u, 0x80000000u), dropped | uvec2(kept.x & 1u, 0u));
    return long_add(kept, uvec2(uint(up), 0u));
}

// These two give the bits of a number as memory holds them, from the lowest bit of x on.
uvec2 encode_float(uvec4 a, int bytes)
{
    int bits = bytes * 8, fraction_bits = bits == 64 ? 52 : bits == 32 ? 23 : 10;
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

uvec2 encode_integer(uvec4 a, ivec2 type, out bool fits)
{
    uvec2 magnitude = round_right(a.xy, max(-int(a.z), 0));
    bool negative = (a.w & REAL_NEGATIVE) != 0u && magnitude != uvec2(0u);
    uvec2 encoded = negative ? long_negate(magnitude) : magnitude;
    int value_bits = type.y * 8 - int(type.x == SIGNED);
    fits = real_is_finite(a) && int(a.z) <= 0 && (type.x == SIGNED || !negative) &&
           long_right(negative ? ~encoded : encoded, value_bits) == uvec2(0u);
    return encoded & long_right(uvec2(0xffffffffu), 64 - type.y * 8);
}

// A cell of zeros with such bits from this byte on.
uvec4 cell_with(uvec2 bits, int offset)
{
    uvec2 moved = long_left(bits, offset * 8 & 63);
    uvec4 low = uvec4(moved, 0u, 0u), high = uvec4(0u, 0u, moved);
    return offset < 8 ? low : high;
}

// Doubles. A NaN comes out as the quiet one, without its sign or payload.

const ivec2 F64_TYPE = ivec2(FLOAT, 8);

uvec4 real_of_f64(uvec2 a)
{
    return real_of_value(a, F64_TYPE);
}

uvec2 f64_of_real(uvec4 a)
{
    return encode_float(a, 8);
}

// The digits of a magnitude, with the leading one of a normal number at bit 61.
uvec2 f64_digits(uvec2 size)
{
    return long_left(uvec2(size.x, size.y & 0xfffffu | min(size.y & 0x7ff00000u, 0x100000u)), 9);
}

// Scans and windows hold many of these, and by way of reals it is twice as long.
uvec2 f64_add(uvec2 a, uvec2 b)
{
    const uvec2 SIZE = uvec2(0xffffffffu, 0x7fffffffu), INFINITE = uvec2(0u, 0x7ff00000u);
    bool swap = long_less(a & SIZE, b & SIZE), opposite = int(a.y ^ b.y) < 0;
    uvec2 large = (swap ? b : a) & SIZE, small = (swap ? a : b) & SIZE;
    int exponent = max(int(large.y >> 20), 1), shift = exponent - max(int(small.y >> 20), 1);
    uvec2 digits = f64_digits(small), part = long_right(digits, shift);
    part.x |= uint(long_left(part, shift) != digits);
    uvec2 negated = long_negate(part);
    uvec2 total = long_add(f64_digits(large), opposite ? negated : part);

    bool low = total.y == 0u, zero = total == uvec2(0u);
    int up = min((low ? 62 : 30) - highest_bit(low ? total.x : total.y), exponent);
    total = long_left(total, up);
    total = long_right(long_add(total, uvec2(0x1ffu + (total.x >> 10 & 1u), 0u)), 10);
    total.y += uint(exponent - up << 20) * uint(!zero);
    total = max(total.y, large.y) >= INFINITE.y ? INFINITE : total;
    uint sign_word = swap ? b.y : a.y, of_zero = a.y & b.y;
    total.y |= (zero ? of_zero : sign_word) & 0x80000000u;
    bool nan = any(bvec2(long_less(INFINITE, large), all(bvec2(opposite, small == INFINITE))));
    return nan ? uvec2(0u, 0x7ff80000u) : total;
}

uvec2 f64_subtract(uvec2 a, uvec2 b)
{
    return f64_add(a, b ^ uvec2(0u, 0x80000000u));
}

uvec2 f64_multiply(uvec2 a, uvec2 b)
{
    return f64_of_real(real_multiply(real_of_f64(a), real_of_f64(b), true));
}

// Spends 64 loop iterations.
uvec2 f64_divide(uvec2 a, uvec2 b)
{
    int a_beyond = beyond_finite(a, F64_TYPE), b_beyond = beyond_finite(b, F64_TYPE);
    bool by_zero = magnitude_of(b) == 0, zeros = (magnitude_of(a) | magnitude_of(b)) == 0;
    bool nan = any(bvec3(max(a_beyond, b_beyond) > 0, (a_beyond | b_beyond) == 0, zeros));
    uvec4 quotient = real_divide(real_of_f64(a), real_of_f64(b));
    uint negative = (a.y ^ b.y) >> 31;
    uint infinity = any(bvec2(a_beyond == 0, by_zero)) ? infinity_of_sign(negative) : 0u;
    quotient = b_beyond == 0 ? REAL_ZERO : quotient;
    return f64_of_real(uvec4(quotient.xyz, nan ? REAL_NAN : negative | infinity));
}

// False if either is NaN.
bool f64_less(uvec2 a, uvec2 b)
{
    bool less = key_less(key_of(a, F64_TYPE), key_of(b, F64_TYPE), F64_TYPE);
    bool ordered = max(beyond_finite(a, F64_TYPE), beyond_finite(b, F64_TYPE)) <= 0;
    return less && ordered;
}

#endif
