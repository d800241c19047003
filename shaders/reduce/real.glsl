// Numbers wider than GLSL's own, made of integers so that no driver rounds or flushes them.
//
// The arms of ?: and && are kept to plain values. ANGLE makes a branch of any other, and the time
// that SwiftShader takes to compile a chain of these functions grows exponentially with those.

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

bool long_less(uvec2 a, uvec2 b)
{
    bvec2 less = lessThan(a, b);
    return a.y == b.y ? less.x : less.y;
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

uvec4 real_add(uvec4 a, uvec4 b)
{
    bool less = long_less(a.xy, b.xy), lower = int(a.z) < int(b.z), swap = a.z == b.z ? less : lower;
    uvec4 larger = swap ? b : a, smaller = swap ? a : b;
    uvec2 part = long_right(smaller.xy, int(larger.z - smaller.z));
    bool subtract = ((a.w ^ b.w) & REAL_NEGATIVE) != 0u;
    uvec2 negated = long_negate(part), total = long_add(larger.xy, subtract ? negated : part);
    bool carry = long_less(total, part) && !subtract;
    uvec2 halved = long_right(total, 1) | uvec2(0u, 0x80000000u);
    total = carry ? halved : total;
    uint negative = larger.w & REAL_NEGATIVE * uint(total != uvec2(0u));
    return real_make(total, int(larger.z) + int(carry), negative | (a.w | b.w) & REAL_NAN);
}

// For a finite `b`.
uvec4 real_subtract(uvec4 a, uvec4 b)
{
    return real_add(a, uvec4(b.xyz, b.w ^ REAL_NEGATIVE));
}

// Exact where the product has 64 bits or fewer.
uvec4 real_multiply(uvec4 a, uvec4 b)
{
    uvec2 one = long_product(a.y, b.x), other = long_product(a.x, b.y);
    uvec2 middle = long_add(one, other);
    uvec2 top = long_add(long_product(a.y, b.y), uvec2(middle.y, uint(long_less(middle, one))));
    bool full = top.y >= 0x80000000u, zero = top.y == 0u;
    top = full ? top : long_left(top, 1) | uvec2(middle.x >> 31, 0u);

    uint flags = (a.w ^ b.w) & REAL_NEGATIVE;
    bool nan = zero || (a.w & REAL_NAN) == REAL_NAN || (b.w & REAL_NAN) == REAL_NAN;
    flags |= real_is_finite(a | b) ? 0u : nan ? REAL_NAN : infinity_of_sign(flags);
    return uvec4(top, zero ? uint(ZERO_EXPONENT) : a.z + b.z + 63u + uint(full), flags);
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
