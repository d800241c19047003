// The values of a stencil, four neighbours at a time. Sums work on floats. The other kinds work on
// keys, which are signed integers in the order of the values, with NaN at the end that wins.
//
// KIND             an enum stencil_kind
// SOURCE, TARGET   the types of the arrays
#include <fragma/types.glsl>
#include <fragma/words.glsl>

#define SUM 0
#define LEAST 1
#define GREATEST 2
#define RANK 3

#define BYTES(type) (type == U8 || type == I8 ? 1 : type == U16 || type == I16 ? 2 : type >= F64 ? 8 : 4)
#define WIDE (SOURCE >= F64)
#define LOWEST_INT (-0x7fffffff - 1)
#define NAN_KEY (KIND == LEAST ? LOWEST_INT : 0x7fffffff)

// What one fetch gives.
#if WIDE
struct Cells {
    uvec4 first, second;
};
#else
#define Cells uvec4
#endif

#if KIND != SUM && WIDE
struct Quad {
    ivec4 high;
    uvec4 low;
};
#define JOIN(a, b, from_a, from_b) Quad(ivec4(a.high.from_a, b.high.from_b), uvec4(a.low.from_a, b.low.from_b))

ivec4 is_below(Quad a, Quad b)
{
    return ivec4(lessThan(a.high, b.high)) | ivec4(equal(a.high, b.high)) & ivec4(lessThan(a.low, b.low));
}

// `chosen` has 0 or 1 for each element.
Quad pick(ivec4 chosen, Quad a, Quad b)
{
    return Quad(b.high ^ (a.high ^ b.high) & -chosen, b.low ^ (a.low ^ b.low) & uvec4(-chosen));
}

Quad lesser(Quad a, Quad b) { return pick(is_below(a, b), a, b); }
Quad greater(Quad a, Quad b) { return pick(is_below(a, b), b, a); }
#define LESSER lesser
#define GREATER greater
#define KEYS(high, low) Quad(ivec4(high), uvec4(low))

// Its own inverse.
Quad flip(Quad x)
{
#if SOURCE == F64
    return Quad(x.high ^ x.high >> 31 & 0x7fffffff, x.low ^ uvec4(x.high >> 31));
#else
    return Quad(x.high ^ (SOURCE == U64 ? LOWEST_INT : 0), x.low);
#endif
}

Quad of_bits(Cells bits)
{
    return Quad(ivec4(bits.first.yw, bits.second.yw), uvec4(bits.first.xz, bits.second.xz));
}

Cells bits_of(Quad x)
{
    uvec4 high = uvec4(x.high);
    return Cells(uvec4(x.low.x, high.x, x.low.y, high.y), uvec4(x.low.z, high.z, x.low.w, high.w));
}

Quad unpack(Cells cells, int quad)
{
    Quad x = of_bits(cells);
#if SOURCE == F64
    ivec4 is_nan = is_below(KEYS(0x7ff00000, 0), Quad(x.high & 0x7fffffff, x.low));
    return pick(is_nan, KEYS(NAN_KEY, 0), flip(x));
#else
    return flip(x);
#endif
}

Cells finished(Quad x) { return bits_of(flip(x)); }

#else
#define JOIN(a, b, from_a, from_b) Quad(a.from_a, b.from_b)

#if WIDE
#define Quad dvec4

Quad of_bits(Cells bits)
{
    return Quad(packDouble2x32(bits.first.xy), packDouble2x32(bits.first.zw),
                packDouble2x32(bits.second.xy), packDouble2x32(bits.second.zw));
}

Cells bits_of(Quad x)
{
    return Cells(uvec4(unpackDouble2x32(x.x), unpackDouble2x32(x.y)),
                 uvec4(unpackDouble2x32(x.z), unpackDouble2x32(x.w)));
}

#define unpack(cells, quad) of_bits(cells)
#define finished bits_of

#else
#if SOURCE == U8
#define INTEGERS(cells, quad) ivec4(fg_unpack_u8(cells[quad]))
#elif SOURCE == I8
#define INTEGERS(cells, quad) fg_unpack_i8(cells[quad])
#elif SOURCE == U16
#define INTEGERS(cells, quad) ivec4(fg_unpack_u16(cells[2 * quad]), fg_unpack_u16(cells[2 * quad + 1]))
#elif SOURCE == I16
#define INTEGERS(cells, quad) ivec4(fg_unpack_i16(cells[2 * quad]), fg_unpack_i16(cells[2 * quad + 1]))
#else
#define INTEGERS(cells, quad) ivec4(cells)
#endif

#if KIND == SUM
#define Quad vec4
#define of_bits uintBitsToFloat
#define bits_of floatBitsToUint
#if SOURCE == F32
#define unpack(cells, quad) of_bits(cells)
#else
#define unpack(cells, quad) vec4(INTEGERS(cells, quad))
#endif

Cells finished(Quad x)
{
#if TARGET == F32
    return bits_of(x);
#else
    const float levels = BYTES(TARGET) == 1 ? 256.0 : 65536.0;
    const float low = TARGET == I8 || TARGET == I16 ? -0.5 * levels : 0.0;
    return uvec4(ivec4(roundEven(clamp(x, low, low + levels - 1.0))));
#endif
}

#else
#define Quad ivec4
#define of_bits ivec4
#define bits_of uvec4
#define LESSER min
#define GREATER max
#define KEYS(high, low) ivec4(high)

ivec4 is_below(Quad a, Quad b) { return ivec4(lessThan(a, b)); }
Quad pick(ivec4 chosen, Quad a, Quad b) { return b ^ (a ^ b) & -chosen; }

// Its own inverse.
Quad flip(Quad x)
{
    return SOURCE == F32 ? x ^ x >> 31 & 0x7fffffff : SOURCE == U32 ? x ^ LOWEST_INT : x;
}

Quad to_keys(ivec4 x)
{
#if SOURCE == F32
    return pick(is_below(ivec4(0x7f800000), x & 0x7fffffff), ivec4(NAN_KEY), flip(x));
#else
    return flip(x);
#endif
}

#define unpack(cells, quad) to_keys(INTEGERS(cells, quad))
Cells finished(Quad x) { return uvec4(flip(x)); }
#endif
#endif
#endif

// The quad that starts so many elements into the first of two.
#define SHIFT_1(a, b) JOIN(a, b, yzw, x)
#define SHIFT_2(a, b) JOIN(a, b, zw, xy)
#define SHIFT_3(a, b) JOIN(a, b, w, xyz)
