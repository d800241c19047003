// Converts one element, up to the rounding and clamping that its new type needs.
#include <fragma/color.glsl>
#include <fragma/convert_types.glsl>

// Values of fragma_curve.
#define LINEAR_TO_SRGB 1
#define SRGB_TO_LINEAR 2

uniform SOURCE_SAMPLER source;
uniform vec3 background;

// Between u8 or u16 and the other integers, numbers keep their value.
#if SOURCE >= I32 || WHOLE
const vec2 scales = vec2(1.0 / TARGET_UNIT, 1.0);
#elif TARGET >= I32 && SOURCE <= U16
const vec2 scales = vec2(1.0, SOURCE == U8 ? 255.0 : 65535.0);
#else
const vec2 scales = vec2(1.0);
#endif

// Swizzles from any element to four channels, and back. A fetch gives a missing fourth channel as 1.
#if SOURCE_CHANNELS == 1
#define WIDE rrra
#elif SOURCE_CHANNELS == 2
#define WIDE rrrg
#else
#define WIDE rgba
#endif
#if TARGET_CHANNELS == 1
#define NARROW rrrr
#elif TARGET_CHANNELS == 2
#define NARROW raaa
#elif TARGET_CHANNELS == 3
#define NARROW rgbb
#else
#define NARROW rgba
#endif

#define TO_GREY (SOURCE_CHANNELS > 2 && TARGET_CHANNELS <= 2)
#define NEEDS_STRAIGHT (SOURCE_ALPHA != TARGET_ALPHA || CURVE != 0)

vec4 read_element(ivec2 position)
{
    vec4 element = vec4(fg_at(source, position).WIDE) * scales.x;
#if SOURCE <= U16 && TARGET == F32
    const int bits = SOURCE == U8 ? 8 : 16;
    element = fg_unorm_to_float(uvec4(ivec4(element * float((1 << bits) - 1) + 0.5)), bits);
#endif
    return SOURCE_CHANNELS % 2 == 1 ? vec4(element.rgb, 1.0) : element;
}

vec4 apply_curve(vec4 element)
{
#if CURVE == LINEAR_TO_SRGB
    vec4 curved = vec4(fg_linear_to_srgb(element.rgb), fg_linear_to_srgb(element.a));
#elif CURVE == SRGB_TO_LINEAR
    vec4 curved = vec4(fg_srgb_to_linear(element.rgb), fg_srgb_to_linear(element.a));
#else
    vec4 curved = element;
#endif
    return SOURCE_ALPHA != 0 || SOURCE_CHANNELS % 2 == 1 ? vec4(curved.rgb, element.a) : curved;
}

vec4 convert_element(vec4 element)
{
#if SOURCE_ALPHA == PREMULTIPLIED && NEEDS_STRAIGHT
    element.rgb = element.a <= 0.0 ? vec3(0.0) : element.rgb / element.a;
#endif
    element = apply_curve(element);
#if FLATTEN
    float cover = clamp(element.a, 0.0, 1.0);
    element.rgb = element.rgb * cover + background * (1.0 - cover);
#endif
#if TO_GREY || (FLATTEN && TARGET_CHANNELS == 1)
    // Rec. 709, in a form that leaves a grey exactly as it is.
    bool grey = element.r == element.g && element.g == element.b;
    element.r = grey ? element.r : dot(element.rgb, vec3(0.2126, 0.7152, 0.0722));
#endif
#if TARGET_ALPHA == PREMULTIPLIED && NEEDS_STRAIGHT
    element.rgb *= element.a;
#endif
    return element.NARROW * scales.y;
}

// Between 32-bit integers, what needs no arithmetic does not pass through a float.
#define IS_WORD(type) (type == I32 || type == U32)
#define HAS_PREMULTIPLIED (SOURCE_ALPHA == PREMULTIPLIED || TARGET_ALPHA == PREMULTIPLIED)
#define HAS_ARITHMETIC (CURVE != 0 || FLATTEN || TO_GREY || HAS_PREMULTIPLIED)
#define EXACT (IS_WORD(SOURCE) && IS_WORD(TARGET) && !HAS_ARITHMETIC)

#if EXACT
TARGET_VECTOR read_exactly(ivec2 position, out bool clipped)
{
    uvec4 words = uvec4(fg_at(source, position).WIDE.NARROW);
    uvec4 beyond = SOURCE == TARGET ? uvec4(0u) : words >> 31;
    clipped = beyond != uvec4(0u);
    return TARGET_VECTOR(words * (1u - beyond) + beyond * (TARGET == I32 ? 0x7fffffffu : 0u));
}
#endif
