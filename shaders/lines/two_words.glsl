// The numbers of numbers.glsl that have two words: 64-bit integers, keys, doubles and compensated
// sums.
struct Quad {
    uvec4 first, second;
};

const Quad NOTHING = Quad(uvec4(0u), uvec4(0u));

#define FIRST_WORDS(quad) quad.first
#define WHOLE_AT(offset) Quad(QUAD_AT(4, offset, 8), QUAD_AT(4, offset + 4, 8))
#define COARSE_AT(q) from_whole(COARSE_TYPE, WHOLE_AT(32 * q))

Quad only_if(bool wanted, Quad quad)
{
    uint mask = 0u - uint(wanted);
    return Quad(quad.first & mask, quad.second & mask);
}

Quad add_longs(Quad a, Quad b)
{
    uvec4 low = a.first + b.first;
    return Quad(low, a.second + b.second + uvec4(lessThan(low, b.first)));
}

uvec4 longs_less(Quad a, Quad b)
{
    return uvec4(lessThan(a.second, b.second)) |
           uvec4(equal(a.second, b.second)) & uvec4(lessThan(a.first, b.first));
}

// A power of two that scales a source of floats, so that its sums cannot overflow.
uniform float gain;

#if COMBINER == GREATEST || COMBINER == LEAST || COMBINER == DOUBLES

#include <fragma/lines/wide.glsl>

#elif COMBINER == LONGS

#define from_whole(type, quad) quad

Quad from_source(uvec4 bits)
{
    return Quad(EXTEND(SOURCE_TYPE, bits),
                IS_SIGNED(SOURCE_TYPE) ? uvec4(ivec4(bits) >> 31) : uvec4(0u));
}

#define add(sum, other) sum = add_longs(sum, other)
#define encode(quad) quad

#else

// The first word is a plain float sum, which carries NaN and infinities as usual. The second is
// what that has lost to rounding.
#define HIGH(quad) uintBitsToFloat((quad).first)
#define LOW(quad) uintBitsToFloat((quad).second)
#define PAIR(high, low) Quad(floatBitsToUint(high), floatBitsToUint(low))

// The low part of an infinity is NaN, and is left out.
vec4 finite_low(Quad quad)
{
    uvec4 finite = uvec4(ivec4((quad.second & 0x7fffffffu) - 0x7f800000u) >> 31);
    return uintBitsToFloat(quad.second & finite);
}

Quad pair_of_integers(uvec4 bits, bool is_signed)
{
    vec4 low, top = vec4(is_signed ? ivec4(bits) >> 16 : ivec4(bits >> 16));
    vec4 high = fg_two_sum(top * 65536.0, vec4(ivec4(bits & 0xffffu)), low);
    return PAIR(high, low);
}

#define from_whole(type, quad) quad

Quad from_source(uvec4 bits)
{
    bits = EXTEND(SOURCE_TYPE, bits);
#if SOURCE_TYPE == F32
    return PAIR(uintBitsToFloat(bits) * gain, vec4(0.0));
#elif SOURCE_TYPE == F16
    return PAIR(uintBitsToFloat(widen_halves(bits)) * gain, vec4(0.0));
#elif SOURCE_TYPE == I32 || SOURCE_TYPE == U32
    return pair_of_integers(bits, SOURCE_TYPE == I32);
#else
    return PAIR(vec4(ivec4(bits)), vec4(0.0));
#endif
}

void add(inout Quad sum, Quad other)
{
    vec4 error, high = fg_two_sum(HIGH(sum), HIGH(other), error);
    sum = PAIR(high, LOW(sum) + (LOW(other) + error));
}

Quad encode(Quad quad)
{
#if HAS_EIGHT_BYTES(TARGET_TYPE)
    vec4 low, high = fg_two_sum(HIGH(quad), finite_low(quad), low);
    return PAIR(high, low);
#elif IS_FLOAT(TARGET_TYPE)
    vec4 rounded = HIGH(quad) + finite_low(quad);
    quad.first = floatBitsToUint(rounded);
#if TARGET_TYPE == F16
    FG_UNROLL(k, QUAD_LANES, quad.first[k] = fg_float_to_half(rounded[k]))
#endif
    return quad;
#else
    // Halves go up, also where a product has left them a trace too low.
    vec4 whole = floor(HIGH(quad)), top = floor(whole / 65536.0);
    vec4 rest = floor(FG_OPAQUE(HIGH(quad) - whole) + LOW(quad) + 0.50000012);
    uvec4 bits = uvec4((ivec4(top) << 16) + ivec4(whole - top * 65536.0) + ivec4(rest));
    return Quad(bits & 0xffffffffu >> SPARE_BITS(TARGET_TYPE), uvec4(0u));
#endif
}

#endif
