// The numbers of two_words.glsl that only 64-bit sources have: doubles, and keys.
#if COMBINER == DOUBLES

#include <fragma/wide.glsl>

#define LANE(quad, k) uvec2(quad.first[k], quad.second[k])

// Sets each lane k that is in use. The others would only take time to compile.
#define SET_LANES(quad, k, value)                                                                  \
    FG_UNROLL(k, QUAD_LANES, uvec2 words = value; quad.first[k] = words.x; quad.second[k] = words.y)

#if NATIVE_DOUBLES
#define NATIVE(a, operator, b) unpackDouble2x32(packDouble2x32(a) operator packDouble2x32(b))
#define SUM_OF(a, b) NATIVE(a, +, b)
#else
#define SUM_OF(a, b) f64_add(a, b)
#endif

void add(inout Quad sum, Quad other)
{
    SET_LANES(sum, k, SUM_OF(LANE(sum, k), LANE(other, k)))
}

// Multiplies by the gain. Only a product that is a denormal loses bits.
uvec2 gained(uvec2 value)
{
#if NATIVE_DOUBLES
    // The bits pass through a zero, so that no compiler scales the sum instead of its terms.
    return NATIVE(value, *, unpackDouble2x32(double(gain))) ^ uint(fg_held_zero);
#else
    int shift = 127 - (floatBitsToInt(gain) >> 23), biased = int(value.y >> 20 & 0x7ffu);
    int taken = biased == 0x7ff ? 0 : clamp(biased - 1, 0, shift);
    uvec2 size = uvec2(value.x, (value.y & 0x7fffffffu) - uint(taken << 20));
    return long_right(size, biased == 0x7ff ? 0 : shift - taken) | uvec2(0u, value.y & 0x80000000u);
#endif
}

Quad from_whole(int type, Quad quad)
{
#ifdef GAINS
    if (type == F64)
        SET_LANES(quad, k, gained(LANE(quad, k)))
#endif
    return quad;
}

#define encode(quad) quad

#else

// As in one_word.glsl, with 64 bits.
const uint REVERSE = COMBINER == LEAST ? 0xffffffffu : 0u;

// The same flips turn values into keys and keys into values. `negative` is all ones or zero.
Quad flipped(int type, Quad quad, uvec4 negative)
{
    uvec4 flips = (type == F64 ? negative : uvec4(0u)) ^ REVERSE;
    uvec4 top = type == U64 ? uvec4(0u) : type == I64 ? uvec4(0x80000000u) : ~negative << 31;
    return Quad(quad.first ^ flips, quad.second ^ flips ^ top);
}

Quad from_whole(int type, Quad quad)
{
    Quad keys = flipped(type, quad, uvec4(ivec4(quad.second) >> 31));
    return add_longs(keys, only_if(type == F64, Quad(uvec4(1u), uvec4(0xfff00000u))));
}

void add(inout Quad sum, Quad other)
{
    uvec4 mask = 0u - longs_less(sum, other);
    sum.first ^= (sum.first ^ other.first) & mask;
    sum.second ^= (sum.second ^ other.second) & mask;
}

Quad encode(Quad keys)
{
    keys = add_longs(keys, only_if(TARGET_TYPE == F64, Quad(uvec4(0xffffffffu), uvec4(0xfffffu))));
    return flipped(TARGET_TYPE, keys, uvec4(ivec4(~keys.second ^ REVERSE) >> 31));
}

#endif
