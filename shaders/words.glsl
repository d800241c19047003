// Small numbers in 32-bit words, the first in the lowest bits. Needs no packing extension, and
// gives the same bits on every driver.
#ifndef FG_WORDS_GLSL
#define FG_WORDS_GLSL

// Integers in their own units. Packing keeps the low bits of each value.

uvec4 fg_unpack_u8(uint word)
{
    return (uvec4(word) >> uvec4(0u, 8u, 16u, 24u)) & 0xffu;
}

uvec2 fg_unpack_u16(uint word)
{
    return uvec2(word & 0xffffu, word >> 16);
}

ivec4 fg_unpack_i8(uint word)
{
    return ivec4(uvec4(word) << uvec4(24u, 16u, 8u, 0u)) >> 24;
}

ivec2 fg_unpack_i16(uint word)
{
    return ivec2(uvec2(word << 16, word)) >> 16;
}

uint fg_pack_u8(uvec4 values)
{
    return (values.x & 0xffu) | (values.y & 0xffu) << 8 | (values.z & 0xffu) << 16 | values.w << 24;
}

uint fg_pack_u16(uvec2 values)
{
    return (values.x & 0xffffu) | values.y << 16;
}

uint fg_pack_i8(ivec4 values)
{
    return fg_pack_u8(uvec4(values));
}

uint fg_pack_i16(ivec2 values)
{
    return fg_pack_u16(uvec2(values));
}

// u8 and u16 as 0 to 1. Packing clamps, and rounds to nearest. Conversions go through int, for
// which CPUs have an instruction.

vec4 fg_unpack_unorm8(uint word)
{
    return vec4(ivec4(fg_unpack_u8(word))) / 255.0;
}

vec2 fg_unpack_unorm16(uint word)
{
    return vec2(ivec2(fg_unpack_u16(word))) / 65535.0;
}

uint fg_pack_unorm8(vec4 values)
{
    return fg_pack_i8(ivec4(clamp(values, 0.0, 1.0) * 255.0 + 0.5));
}

uint fg_pack_unorm16(vec2 values)
{
    return fg_pack_i16(ivec2(clamp(values, 0.0, 1.0) * 65535.0 + 0.5));
}

// Levels of 8 or 16 bits as 0 to 1, correctly rounded. A driver's division is not: it may multiply
// by a reciprocal. In binary the quotient is the level's own bits, repeated for ever.
vec4 fg_unorm_to_float(uvec4 levels, int bits)
{
    uvec4 repeated = levels * (bits == 8 ? 0x01010101u : 0x00010001u);
    uvec4 zeros = uint(126 + bits) - (floatBitsToUint(vec4(ivec4(levels | 1u))) >> 23);
    uvec4 digits = repeated << zeros | repeated >> 1 >> (31u - zeros);
    uvec4 rounded = (125u - zeros << 23) + ((digits >> 7) + 1u >> 1);
    return uintBitsToFloat(rounded * min(levels, 1u));
}

// Halves, exactly: denormals, infinities and NaN included. Packing rounds to nearest, ties to even.

float fg_half_to_float(uint bits)
{
    uint size = bits & 0x7fffu;
    uint normal = (size << 13) + (size >= 0x7c00u ? 0x70000000u : 0x38000000u);
    uint denormal = floatBitsToUint(float(int(size)) * (1.0 / 16777216.0));
    return uintBitsToFloat((size < 0x400u ? denormal : normal) | (bits & 0x8000u) << 16);
}

uint fg_float_to_half(float value)
{
    uint bits = floatBitsToUint(value);
    uint size = bits & 0x7fffffffu;
    bool denormal = size < 0x38800000u;
    uint wide = denormal ? (size & 0x7fffffu) | 0x800000u : size - 0x38000000u;
    uint shift = denormal ? min(126u - (size >> 23), 25u) : 13u;
    uint rounded = (wide + (1u << (shift - 1u)) - 1u + ((wide >> shift) & 1u)) >> shift;
    return (size > 0x7f800000u ? 0x7e00u : min(rounded, 0x7c00u)) | ((bits >> 16) & 0x8000u);
}

vec2 fg_unpack_f16(uint word)
{
    return vec2(fg_half_to_float(word), fg_half_to_float(word >> 16));
}

uint fg_pack_f16(vec2 values)
{
    return fg_float_to_half(values.x) | fg_float_to_half(values.y) << 16;
}

#endif
