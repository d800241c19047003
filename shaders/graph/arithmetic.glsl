// The primitives of src/graph/maps.h, for each type of value. Integers wrap, and give 0 when divided
// by zero. The checked_ forms note an overflow.
//
// DOUBLE_MATH   1 where the pass computes in doubles
// SOFTWARE      1 on a CPU
#ifndef FG_GRAPH_ARITHMETIC_GLSL
#define FG_GRAPH_ARITHMETIC_GLSL

#include <fragma/compensated.glsl>
#include <fragma/graph/values.glsl>
#include <fragma/math.glsl>
#if DOUBLE_MATH
#include <fragma/math_double.glsl>
#endif

const uint FAULT_OVERFLOW = 1u, FAULT_DIVISION_BY_ZERO = 2u, FAULT_NEGATIVE_POWER = 4u,
           FAULT_CAST = 8u, FAULT_ALL_NAN = 16u;
uint faults;

bool require(bool condition, uint fault)
{
    faults |= condition ? 0u : fault;
    return condition;
}

// A CPU divides and takes roots as IEEE 754 says, once `precise` keeps the compiler from interfering.
#if SOFTWARE && FG_HAS_PRECISE
#define QUOTIENT(a, b) a / b
#define ROOT(a) sqrt(a)
#else
#define QUOTIENT(a, b) fg_true_divide(a, b)
#define ROOT(a) fg_sqrt(a)
#endif

// Each step is rounded by itself, as in NumPy, and a compiler cannot assume that x - x is 0.
#define DEFINE_FLOATS(T)                                                                           \
    T map_add(T a, T b) { FG_PRECISE T x = FG_KEEP(a + b); return x; }                             \
    T map_subtract(T a, T b) { FG_PRECISE T x = FG_KEEP(a - FG_KEEP(b)); return x; }               \
    T map_multiply(T a, T b) { FG_PRECISE T x = FG_KEEP(a * b); return x; }                        \
    T map_divide(T a, T b) { FG_PRECISE T x = QUOTIENT(a, b); return x; }                          \
    T map_sqrt(T a) { FG_PRECISE T x = ROOT(a); return x; }                                        \
    T map_floor_divide(T a, T b) { return fg_floor_divide(a, b); }                                 \
    T map_remainder(T a, T b) { return fg_remainder(a, b); }                                       \
    T map_fmod(T a, T b) { return fg_fmod(a, b); }                                                 \
    T map_minimum(T a, T b) { return fg_minimum(a, b); }                                           \
    T map_maximum(T a, T b) { return fg_maximum(a, b); }                                           \
    bool map_less(T a, T b) { return fg_less(a, b); }                                              \
    bool map_less_equal(T a, T b) { return fg_less_equal(a, b); }                                  \
    bool map_equal(T a, T b) { return fg_equal(a, b); }

DEFINE_FLOATS(float)
#if DOUBLE_MATH
DEFINE_FLOATS(double)
#endif

int beyond_finite(Double x)
{
    return beyond_finite(bits_of_double(x) ^ uint(fg_held_zero), F64_TYPE);
}

bool map_isnan(float x) { return fg_isnan(x); }
bool map_isinf(float x) { return fg_isinf(x); }
bool map_isfinite(float x) { return FG_MAGNITUDE(x) < 0x7f800000; }
bool map_signbit(float x) { return floatBitsToInt(x) < 0; }
bool map_isnan(Double x) { return beyond_finite(x) > 0; }
bool map_isinf(Double x) { return beyond_finite(x) == 0; }
bool map_isfinite(Double x) { return beyond_finite(x) < 0; }
bool map_signbit(Double x) { return int(bits_of_double(x).y) < 0; }

// Whether an integer of so many bits, less the sign, holds the whole part. Below zero it is signed.
bool float_fits(float x, int bits)
{
    float limit = intBitsToFloat((127 + abs(bits)) << 23), least = bits < 0 ? -limit : 0.0;
    return all(bvec3(map_isfinite(x), trunc(x) >= least, x < limit));
}

bool float_fits(Double x, int bits)
{
    Real real = to_real(x);
    uvec2 size = long_right(real.xy, max(-int(real.z), 0));
    bool negative = all(bvec2((real.w & REAL_NEGATIVE) != 0u, size != uvec2(0u)));
    uvec2 excess = long_right(long_subtract(size, uvec2(uint(negative), 0u)), abs(bits));
    return all(bvec4(real_is_finite(real), int(real.z) <= 0, excess == uvec2(0u),
                     any(bvec2(bits < 0, !negative))));
}

// The value of arange() and linspace().
Real progression(Long index, Real first, Real stride)
{
    return real_add(first, real_multiply(to_real(index), stride));
}

Real progression(int index, Real first, Real stride)
{
    return progression(to_long(index), first, stride);
}

bool map_and(bool a, bool b) { return a && b; }
bool map_or(bool a, bool b) { return a || b; }
bool map_xor(bool a, bool b) { return a != b; }
bool map_minimum(bool a, bool b) { return a && b; }
bool map_maximum(bool a, bool b) { return a || b; }

int map_add(int a, int b) { return a + b; }
int map_subtract(int a, int b) { return a - b; }
int map_multiply(int a, int b) { return a * b; }
bool map_less(int a, int b) { return a < b; }
int map_left_shift(int a, int b) { return (a << (b & 31)) * int(uint(b) < 32u); }
int map_right_shift(int a, int b) { return a >> int(min(uint(b), 31u)); }

// The quotient cut towards zero.
int truncated_quotient(int a, int b)
{
    int size = int(uint(abs(a)) / max(uint(abs(b)), 1u));
    return size * sign(a) * sign(b);
}

// Each round takes off what floats can be sure of, which is 19 bits of the quotient at least.
Ulong truncated_quotient(Ulong a, Ulong b)
{
    const float SAFE = 1.0 - 1.0 / 1048576.0, WORD = 4294967296.0;
    bool by_zero = b == Ulong(0u);
    b.x |= uint(by_zero);
    float reciprocal = SAFE / (float(b.y) * WORD + float(b.x));
    Ulong quotient = Ulong(0u);
    for (int turn = 0; turn < 4; turn++) {
        float estimate = (float(a.y) * WORD + float(a.x)) * reciprocal;
        float high = floor(estimate * (1.0 / WORD));
        Ulong part = Ulong(uint(estimate - high * WORD), uint(high));
        a = long_subtract(a, long_multiply(part, b));
        quotient = long_add(quotient, part);
    }
    return long_add(quotient, Ulong(uint(!long_less(a, b)), 0u)) * uint(!by_zero);
}

Long truncated_quotient(Long a, Long b)
{
    return with_sign(truncated_quotient(size_of(a), size_of(b)), (a.y ^ b.y) < 0);
}

// A negative count is a large one.
int shift_count(Ulong count)
{
    return int(min(count.x | 64u * uint(count.y != 0u), 64u));
}

bool map_less(Long a, Long b) { return long_less_signed(uvec2(a), uvec2(b)); }
bool map_less(Ulong a, Ulong b) { return long_less(a, b); }
Ulong map_right_shift(Ulong a, Ulong b) { return long_right(a, shift_count(b)); }

Long map_right_shift(Long a, Long b)
{
    return Long(map_right_shift(Ulong(a ^ (a.y >> 31)), Ulong(b))) ^ (a.y >> 31);
}

#define DEFINE_LONGS(T)                                                                            \
    T map_add(T a, T b) { return T(long_add(uvec2(a), uvec2(b))); }                                \
    T map_subtract(T a, T b) { return T(long_subtract(uvec2(a), uvec2(b))); }                      \
    T map_multiply(T a, T b) { return T(long_multiply(uvec2(a), uvec2(b))); }                      \
    T map_left_shift(T a, T b) { return T(long_left(uvec2(a), shift_count(uvec2(b)))); }

DEFINE_LONGS(Long)
DEFINE_LONGS(Ulong)

#define DEFINE_INTEGERS(T, ONE)                                                                    \
    T map_and(T a, T b) { return a & b; }                                                          \
    T map_or(T a, T b) { return a | b; }                                                           \
    T map_xor(T a, T b) { return a ^ b; }                                                          \
    bool map_equal(T a, T b) { return a == b; }                                                    \
    bool map_less_equal(T a, T b) { return !map_less(b, a); }                                      \
    T map_minimum(T a, T b) { return map_less(b, a) ? b : a; }                                     \
    T map_maximum(T a, T b) { return map_less(a, b) ? b : a; }                                     \
    T map_fmod(T a, T b)                                                                           \
    {                                                                                              \
        T rest = map_subtract(a, map_multiply(truncated_quotient(a, b), b));                       \
        return b == T(0) ? b : rest;                                                               \
    }                                                                                              \
    T map_floor_divide(T a, T b)                                                                   \
    {                                                                                              \
        T quotient = truncated_quotient(a, b);                                                     \
        bool above = all(bvec3(map_less(a ^ b, T(0)), map_multiply(quotient, b) != a, b != T(0))); \
        return map_subtract(quotient, above ? ONE : T(0));                                         \
    }                                                                                              \
    T map_remainder(T a, T b)                                                                      \
    {                                                                                              \
        T rest = map_subtract(a, map_multiply(map_floor_divide(a, b), b));                         \
        return b == T(0) ? b : rest;                                                               \
    }                                                                                              \
    T map_power(T base, T exponent)                                                                \
    {                                                                                              \
        T power = ONE;                                                                             \
        for (int turn = 0; turn < 64; turn++) {                                                    \
            power = map_multiply(power, (exponent & ONE) == ONE ? base : ONE);                     \
            base = map_multiply(base, base);                                                       \
            exponent = map_right_shift(exponent, ONE);                                             \
            if (map_less(exponent, ONE))                                                           \
                break;                                                                             \
        }                                                                                          \
        return power;                                                                              \
    }

DEFINE_INTEGERS(int, 1)
DEFINE_INTEGERS(Long, Long(1, 0))
DEFINE_INTEGERS(Ulong, Ulong(1u, 0u))

bool product_overflows(uvec2 a, uvec2 b)
{
    uvec2 middle = long_product(max(a.y, b.y), a.y > b.y ? b.x : a.x);
    uint high = long_product(a.x, b.x).y + middle.x;
    return any(bvec3(min(a.y, b.y) != 0u, middle.y != 0u, high < middle.x));
}

bool size_fits(uvec2 size, bool negative)
{
    return long_less(size, uvec2(uint(negative), 0x80000000u));
}

Long checked_add(Long a, Long b)
{
    Long sum = map_add(a, b);
    require(((a.y ^ sum.y) & (b.y ^ sum.y)) >= 0, FAULT_OVERFLOW);
    return sum;
}

Long checked_subtract(Long a, Long b)
{
    Long difference = map_subtract(a, b);
    require(((a.y ^ b.y) & (a.y ^ difference.y)) >= 0, FAULT_OVERFLOW);
    return difference;
}

Long checked_multiply(Long a, Long b)
{
    bool fits = size_fits(long_multiply(size_of(a), size_of(b)), (a.y ^ b.y) < 0);
    require(all(bvec2(fits, !product_overflows(size_of(a), size_of(b)))), FAULT_OVERFLOW);
    return map_multiply(a, b);
}

Long checked_floor_divide(Long a, Long b)
{
    require(uvec4(a, b) != uvec4(0u, 0x80000000u, ~0u, ~0u), FAULT_OVERFLOW);
    return map_floor_divide(a, b);
}

Long checked_left_shift(Long a, Long b)
{
    Long shifted = map_left_shift(a, b);
    require(map_right_shift(shifted, b) == a, FAULT_OVERFLOW);
    return shifted;
}

Long checked_power(Long base, Long exponent)
{
    const Long ONE = Long(1, 0);
    Long power = ONE;
    for (int turn = 0; turn < 64; turn++) {
        power = checked_multiply(power, (exponent.x & 1) != 0 ? base : ONE);
        exponent = map_right_shift(exponent, ONE);
        if (map_less(exponent, ONE))
            break;
        base = checked_multiply(base, base);
    }
    return power;
}

// Signed integers in the order of the floats, with -0 equal to 0.

int order_key(float x, int nan_key)
{
    int size = FG_MAGNITUDE(x), key = floatBitsToInt(x) < 0 ? -size : size;
    return size > 0x7f800000 ? nan_key : key;
}

Long order_key(Double x, Long nan_key)
{
    Long key = Long(key_of(bits_of_double(x), F64_TYPE));
    return map_isnan(x) ? nan_key : key;
}

float float_of_key(int key)
{
    return intBitsToFloat(abs(key) | key & (1 << 31));
}

Double double_of_key(Long key)
{
    return double_of_bits(size_of(key) | uvec2(0u, uint(key.y) & 0x80000000u));
}

// With the lowest bit of `sign` as its sign.
float with_sign_bit(float x, int sign)
{
    return intBitsToFloat(floatBitsToInt(x) & 0x7fffffff | sign << 31);
}

Double with_sign_bit(Double x, int sign)
{
    uvec2 bits = bits_of_double(x);
    return double_of_bits(uvec2(bits.x, bits.y & 0x7fffffffu | uint(sign) << 31));
}

// The value at a share of the way from a to b, which ends that are infinite or far apart do not spoil.
Real real_between(Real a, Real b, Real share)
{
    Real rest = real_subtract(real_of_float(1.0), share);
    Real mixed = real_add(real_multiply(a, rest, true), real_multiply(b, share, true), true);
    return any(bvec2(share.y == 0u, a == b)) ? a : mixed;
}

// Of a word of 16 bits: how many are set, and the place of the nth of those from the top.

int count_short_bits(int word)
{
    word -= word >> 1 & 0x5555;
    word = (word & 0x3333) + (word >> 2 & 0x3333);
    return (word + (word >> 4) & 0x0f0f) * 0x0101 >> 8 & 0x1f;
}

int bit_from_top(int word, int nth)
{
    int place = 8 * int(count_short_bits(word >> 8) >= nth);
    place += 4 * int(count_short_bits(word >> place + 4) >= nth);
    place += 2 * int(count_short_bits(word >> place + 2) >= nth);
    return place + int(count_short_bits(word >> place + 1) >= nth);
}

// Indices are never negative where they are divided.

int index_quotient(int a, int b) { return fg_divide(a, b).x; }
Long index_quotient(Long a, Long b) { return Long(truncated_quotient(Ulong(a), Ulong(b))); }

// The steps, `most` at the most, that start at `first` and stay below `end`.
int steps_left(int first, int end, int stride, int most)
{
    return clamp(int(uint(max(end - first, 0) + stride - 1) / uint(stride)), 0, most);
}

int steps_left(Long first, Long end, int stride, int most)
{
    Long left = map_minimum(map_subtract(end, first), Long(stride * most, 0));
    return steps_left(0, left.y < 0 ? 0 : left.x, stride, most);
}

#endif
