// Pixels to 16 bytes of a row as it lies in memory. Wants TYPE_name, the SIZE of a value, CHANNELS,
// SAMPLER and VECTOR.
#include <fragma/words.glsl>

uniform SAMPLER source;

out uvec4 result;

const int VALUES = 16 / SIZE;

// Value `i` of this cell, found so that no product passes an int.
VECTOR value(int i)
{
    ivec2 cell = fg_pos();
    int index = cell.x % CHANNELS * VALUES + i;
    int x = cell.x / CHANNELS * VALUES + index / CHANNELS;
    return VECTOR(fg_at(source, ivec2(x, cell.y))[VALUES % CHANNELS == 0 ? i % CHANNELS
                                                                         : index % CHANNELS]);
}

uint word(int i)
{
#if SIZE == 1
    VECTOR values =
        VECTOR(value(4 * i).x, value(4 * i + 1).x, value(4 * i + 2).x, value(4 * i + 3).x);
#elif SIZE == 2
    VECTOR values = VECTOR(value(2 * i).x, value(2 * i + 1).xxx);
#else
    VECTOR values = value(i);
#endif
#if defined(TYPE_u8)
    return fg_pack_unorm8(values);
#elif defined(TYPE_i8)
    return fg_pack_i8(values);
#elif defined(TYPE_u16)
    return fg_pack_unorm16(values.xy);
#elif defined(TYPE_i16)
    return fg_pack_i16(values.xy);
#elif defined(TYPE_f16)
    return fg_pack_f16(values.xy);
#elif defined(TYPE_f32)
    return floatBitsToUint(values.x);
#else
    return uint(values.x);
#endif
}

void main()
{
    result = uvec4(word(0), word(1), word(2), word(3));
}
