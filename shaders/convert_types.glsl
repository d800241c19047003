// Reading and writing an element of any type. SOURCE and TARGET are values of fragma_type.
#include <fragma/types.glsl>
#include <fragma/words.glsl>

// Values of fragma_alpha.
#define STRAIGHT 1
#define PREMULTIPLIED 2

#if SOURCE == U32
#define SOURCE_SAMPLER usampler2D
#elif SOURCE >= I32
#define SOURCE_SAMPLER isampler2D
#else
#define SOURCE_SAMPLER sampler2D
#endif

// The target's range in its own units, of which TARGET_UNIT make the shader's 1.
#if TARGET == U8 || TARGET == U16
#define TARGET_VECTOR vec4
#define TARGET_UNIT (TARGET == U8 ? 255.0 : 65535.0)
#define TARGET_LOW 0.0
#define TARGET_HIGH TARGET_UNIT
#elif TARGET == F16 || TARGET == F32
#define TARGET_VECTOR vec4
#define TARGET_UNIT 1.0
#elif TARGET == U32
#define TARGET_VECTOR uvec4
#define TARGET_UNIT 1.0
#define TARGET_LOW 0.0
#define TARGET_HIGH 4294967296.0
#else
#define TARGET_VECTOR ivec4
#define TARGET_UNIT 1.0
#define TARGET_LOW (TARGET == I8 ? -128.0 : TARGET == I16 ? -32768.0 : -2147483648.0)
#define TARGET_HIGH (TARGET == I8 ? 127.0 : TARGET == I16 ? 32767.0 : 2147483648.0)
#endif

// Finite values too large for a half become the largest one.
vec4 within_half_range(vec4 values)
{
    bvec4 finite = lessThan(floatBitsToUint(values) & 0x7fffffffu, uvec4(0x7f800000u));
    return mix(values, clamp(values, -65504.0, 65504.0), finite);
}

#if TARGET == F32

vec4 to_target(vec4 values)
{
    return values;
}

#elif TARGET == F16

// Drivers may truncate as they store a half, so they are given one that is already rounded.
vec4 to_target(vec4 values)
{
    values = within_half_range(values);
    return vec4(fg_unpack_f16(fg_pack_f16(values.xy)), fg_unpack_f16(fg_pack_f16(values.zw)));
}

#else

// Rounded, with halves going up. Adding 0.5 first would itself round above 2^23.
vec4 nearest_levels(vec4 values)
{
    vec4 levels = values * TARGET_UNIT;
    vec4 below = floor(levels);
    return mix(below, below + 1.0, greaterThanEqual(levels - below, vec4(0.5)));
}

// Rounds and clamps. NaN gives 0.
TARGET_VECTOR to_target(vec4 values)
{
    vec4 levels = mix(nearest_levels(values), vec4(0.0), fg_isnan(values));
    levels = clamp(levels, TARGET_LOW, TARGET_HIGH);
#if TARGET == U8 || TARGET == U16
    return levels / TARGET_UNIT;
#elif TARGET == I8 || TARGET == I16
    return ivec4(levels);
#else
    // No float is the largest 32-bit integer: what lies above the one before gets the rest added.
    const float last = TARGET == U32 ? 4294967040.0 : 2147483520.0;
    vec4 rest = step(TARGET_HIGH, levels) * (TARGET == U32 ? 255.0 : 127.0);
    return TARGET_VECTOR(min(levels, last)) + TARGET_VECTOR(rest);
#endif
}

#endif
