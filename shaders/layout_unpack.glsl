// Rows as they lie in memory to pixels. 64-bit values become floats. Wants TYPE_name, the SIZE of a
// value, CHANNELS and VECTOR.
#include <fragma/words.glsl>

uniform usampler2D source;
#pragma fragma border(source, none)

out VECTOR result;

const int BYTES = SIZE * CHANNELS;

// The two cells that the pixel may lie in, and its first byte there.
uvec4 first, second;
int start;

uint word(int offset)
{
    int index = (start + offset) >> 2;
    return index < 4 ? first[index & 3] : second[index & 3];
}

#if defined(TYPE_f64)
// Rounds to nearest, ties to even. What f32 holds only as a denormal becomes zero.
float narrow(uint low, uint high)
{
    uint sign = high & 0x80000000u, top = high & 0xFFFFFu;
    int exponent = int(high >> 20 & 0x7FFu) - 1023 + 127;
    if (exponent == 1151 && (top | low) != 0u)
        return uintBitsToFloat(0x7FC00000u);
    if (exponent <= 0 || exponent >= 255)
        return uintBitsToFloat(exponent <= 0 ? sign : sign | 0x7F800000u);
    uint bits = uint(exponent) << 23 | top << 3 | low >> 29;
    return uintBitsToFloat(sign | bits + uint((low & 0x1FFFFFFFu) + (bits & 1u) > 0x10000000u));
}
#elif SIZE == 8
float narrow(uint low, uint high)
{
#ifdef TYPE_i64
    if (high >= 0x80000000u)
        return -(float(~high + uint(low == 0u)) * 4294967296.0 + float(0u - low));
#endif
    return float(high) * 4294967296.0 + float(low);
}
#endif

VECTOR value(int channel)
{
    int offset = channel * SIZE;
    uint bits = word(offset) >> uint(8 * ((start + offset) & 3));
#if SIZE == 8
    return VECTOR(narrow(bits, word(offset + 4)));
#elif defined(TYPE_u8)
    return fg_unpack_unorm8(bits);
#elif defined(TYPE_i8)
    return fg_unpack_i8(bits);
#elif defined(TYPE_u16)
    return fg_unpack_unorm16(bits).xxxx;
#elif defined(TYPE_i16)
    return fg_unpack_i16(bits).xxxx;
#elif defined(TYPE_f16)
    return fg_unpack_f16(bits).xxxx;
#elif defined(TYPE_f32)
    return VECTOR(uintBitsToFloat(bits));
#else
    return VECTOR(bits);
#endif
}

void main()
{
    // No product passes an int.
    ivec2 position = fg_pos();
    int offset = (position.x & 15) * BYTES;
    ivec2 cell = ivec2((position.x >> 4) * BYTES + (offset >> 4), position.y);
    start = offset & 15;
    first = second = fg_at(source, cell);
    if (16 % BYTES != 0)
        second = fg_at(source, cell + ivec2(start + BYTES > 16, 0));
    result = VECTOR(0, 0, 0, 1);
    for (int channel = 0; channel < CHANNELS; channel++)
        result[channel] = value(channel).x;
}
