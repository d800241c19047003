// What a conversion loses in a block of elements, as bits. With JOIN, the source is such bits.
const uint LOST_RANGE = 1u, LOST_NAN = 2u, LOST_ALPHA = 4u, LOST_COLOUR = 8u;

#ifdef JOIN

uniform usampler2D source;

uint losses(ivec2 position)
{
    return fg_at(source, position).x;
}

#else

#include <fragma/convert_pixel.glsl>

uint losses(ivec2 position)
{
    vec4 element = read_element(position);
    vec4 converted = convert_element(element);
    bool clipped = false, nan = false;
#if EXACT
    read_exactly(position, clipped);
#elif TARGET == F16
    // 65520 is where rounding starts to give infinity.
    clipped = any(greaterThanEqual(mix(abs(converted), vec4(0.0), fg_isinf(converted)), vec4(65520.0)));
#elif TARGET != F32
    vec4 levels = mix(nearest_levels(converted), vec4(0.0), fg_isnan(converted));
    clipped = any(lessThan(levels, vec4(TARGET_LOW))) ||
              any(greaterThanEqual(levels, vec4(TARGET_HIGH + 1.0)));
    nan = any(fg_isnan(converted));
#endif
    // A driver may read the largest u8 or u16 as a little less than 1.
    bool alpha = SOURCE_ALPHA != 0 && TARGET_ALPHA == 0 && element.a < 0.999999;
    bool colour = TO_GREY && (element.r != element.g || element.g != element.b);
    return (clipped ? LOST_RANGE : 0u) | (nan ? LOST_NAN : 0u) | (alpha ? LOST_ALPHA : 0u) |
           (colour ? LOST_COLOUR : 0u);
}

#endif

uniform ivec2 block;
out uint lost;

void main()
{
    lost = 0u;
    for (int y = 0; y < block.y; y++)
        for (int x = 0; x < block.x; x++)
            lost |= losses(fg_pos() * block + ivec2(x, y));
}
