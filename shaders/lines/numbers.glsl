// What scans and windows combine along a line of items, each of LANES values in QUADS quads.
// COMBINER says what the two words of a number mean. Zero is always the number that changes
// nothing, and a 64-bit store holds numbers as they are.
#include <fragma/compensated.glsl>
#include <fragma/lines/items.glsl>

// As enum combiner.
#define KEYS 0
#define FLOATS 1
#define PAIRS 2
#define LONGS 3

struct Quad {
    uvec4 first, second;
};

const Quad NOTHING = Quad(uvec4(0u), uvec4(0u));

uniform int length_of_source;

out uvec4 target[TARGET_CELLS];

// An item's place in its store. Each fragment works on one line, or one item's width of lines.
#if VERTICAL
#define FRAGMENT fg_pos().y
#define PLACE_OF(index) ivec2(fg_pos().x, index)
#else
#define FRAGMENT fg_pos().x
#define PLACE_OF(index) ivec2(index, fg_pos().y)
#endif

#define INSIDE(index, count) (uint(index) < uint(count))

// The numbers of four values of the fetched item.
#define DECODE(type, index)                                                                        \
    decode(type, Quad(QUAD_AT(type, index, 1, 0), QUAD_AT(type, index, 1, 1)))

#if COMBINER == KEYS

// All ones for a minimum, which is the maximum in reverse order.
uniform uint reverse;

// Subtracting this makes the lower infinity 0, and wraps the NaNs below it to the very top.
#define LEAST_KEY(type) (type == F32 ? 0x7fffffu : type == F16 ? 0x3ffu : 0u)

Quad decode(int type, Quad bits)
{
    uvec4 keys = (bits.first ^ ORDERING_BITS(type, bits.first) ^ reverse) - LEAST_KEY(type);
    return Quad(keys & MASK_OF(type), uvec4(0u));
}

void add(inout Quad sum, Quad other)
{
    sum.first = max(sum.first, other.first);
}

Quad encode(Quad quad)
{
    uvec4 ordered = (quad.first + LEAST_KEY(TARGET_TYPE)) ^ reverse;
    return Quad(ordered ^ ORDERING_BITS(TARGET_TYPE, ~ordered), uvec4(0u));
}

#elif COMBINER == LONGS

Quad decode(int type, Quad bits)
{
    if (HAS_EIGHT_BYTES(type))
        return bits;
    uvec4 low = EXTEND(type, bits.first);
    return Quad(low, IS_SIGNED(type) ? uvec4(ivec4(low) >> 31) : uvec4(0u));
}

void add(inout Quad sum, Quad other)
{
    sum.first += other.first;
    sum.second += other.second + uvec4(lessThan(sum.first, other.first));
}

#define encode(quad) quad

#else

// The first word is a plain float sum, which carries NaN and infinities as usual. For PAIRS, the
// second is what that has lost to rounding.
#define HIGH(quad) uintBitsToFloat((quad).first)
#define LOW(quad) uintBitsToFloat((quad).second)
#define PAIR(high, low) Quad(floatBitsToUint(high), floatBitsToUint(low))

Quad pair_of_integers(uvec4 bits, bool is_signed)
{
    vec4 low, top = vec4(is_signed ? ivec4(bits) >> 16 : ivec4(bits >> 16));
    vec4 high = fg_two_sum(top * 65536.0, vec4(ivec4(bits & 0xffffu)), low);
    return PAIR(high, low);
}

// Totals are F32 or have 64 bits, so any other type is the source's.
Quad decode(int type, Quad bits)
{
    if (type == F32 || HAS_EIGHT_BYTES(type))
        return Quad(bits.first, type == F32 ? uvec4(0u) : bits.second);
#if SOURCE_TYPE == F16
    return Quad(widen_halves(bits.first), uvec4(0u));
#elif SOURCE_TYPE == I32 || SOURCE_TYPE == U32
    return pair_of_integers(bits.first, SOURCE_TYPE == I32);
#else
    return PAIR(vec4(ivec4(EXTEND(SOURCE_TYPE, bits.first))), vec4(0.0));
#endif
}

void add(inout Quad sum, Quad other)
{
#if COMBINER == FLOATS
    sum.first = floatBitsToUint(HIGH(sum) + HIGH(other));
#else
    vec4 error, high = fg_two_sum(HIGH(sum), HIGH(other), error);
    sum = PAIR(high, LOW(sum) + (LOW(other) + error));
#endif
}

Quad encode(Quad quad)
{
#if COMBINER == FLOATS
    return IS_FLOAT(TARGET_TYPE) ? quad : Quad(uvec4(ivec4(HIGH(quad))), uvec4(0u));
#elif HAS_EIGHT_BYTES(TARGET_TYPE) || IS_FLOAT(TARGET_TYPE)
    // The low part of an infinity is NaN.
    uvec4 finite = uvec4(ivec4((quad.second & 0x7fffffffu) - 0x7f800000u) >> 31);
    vec4 low, high = fg_two_sum(HIGH(quad), uintBitsToFloat(quad.second & finite), low);
    quad = PAIR(high, low);
#if TARGET_TYPE == F16
    FG_UNROLL(k, 4, quad.first[k] = fg_float_to_half(high[k]))
#endif
    return quad;
#else
    // Halves go up, also where a product has left them a trace too low.
    vec4 whole = floor(HIGH(quad)), top = floor(whole / 65536.0);
    vec4 rest = floor(FG_OPAQUE(HIGH(quad) - whole) + LOW(quad) + 0.50000012);
    return Quad(uvec4((ivec4(top) << 16) + ivec4(whole - top * 65536.0) + ivec4(rest)), uvec4(0u));
#endif
}

#endif

Quad only_if(bool wanted, Quad quad)
{
    uint mask = wanted ? 0xffffffffu : 0u;
    return Quad(quad.first & mask, quad.second & mask);
}

#define PUT_WORD(offset, bits)                                                                     \
    target[(offset) / 16 % TARGET_CELLS][(offset) / 4 & 3] |= (bits) << ((offset) % 4 * 8);

#if HAS_EIGHT_BYTES(TARGET_TYPE)
#define PUT_VALUE(offset, quad, k)                                                                 \
    PUT_WORD(offset, quad.first[k]) PUT_WORD(offset + 4, quad.second[k])
#else
#define PUT_VALUE(offset, quad, k) PUT_WORD(offset, quad.first[k] & MASK_OF(TARGET_TYPE))
#endif

// Writes quad q of one of the fragment's items into the target, which starts as zeros.
#define PUT(item, q, quad)                                                                         \
    {                                                                                              \
        Quad bits = encode(quad);                                                                  \
        const int offset = item * TARGET_STRIDE + 4 * q * SIZE_OF(TARGET_TYPE);                    \
        FG_UNROLL(k, QUAD_LANES, PUT_VALUE(offset + k * SIZE_OF(TARGET_TYPE), bits, k))            \
    }
