// Reads the two arrays in their common units. A value is a high and a low part, which between them
// hold any 32-bit integer exactly.
#define FG_DISTRUST_PRECISE
#include <fragma/compensated.glsl>
#include <fragma/unroll.glsl>
#include <fragma/words.glsl>

uniform A_SAMPLER a;
uniform B_SAMPLER b;

// For U8 and U16, what 1.0 stands for and what that is then divided by, which is 1 unless SCALES.
// Otherwise 0.
uniform vec2 a_unit, b_unit;

struct Value {
    vec4 high, low;
};

Value value_of(vec4 texel, vec2 unit)
{
#if SCALES
    uvec4 levels = uvec4(ivec4(texel * unit.x + 0.5));
    vec4 scaled = fg_unorm_to_float(levels, unit.y > 255.0 ? 16 : 8);
    return Value(unit.x > 0.0 ? scaled : texel, vec4(0.0));
#else
    return Value(unit.x > 0.0 ? floor(texel * unit.x + 0.5) : texel, vec4(0.0));
#endif
}

Value value_of(ivec4 texel, vec2 unit)
{
    return Value(vec4(texel & ~255), vec4(texel & 255));
}

Value value_of(uvec4 texel, vec2 unit)
{
    return Value(vec4(texel & ~255u), vec4(texel & 255u));
}

Value a_at(ivec2 position)
{
    return value_of(fg_at(a, position), a_unit);
}

Value b_at(ivec2 position)
{
    return value_of(fg_at(b, position), b_unit);
}

vec4 subtract(Value x, Value y)
{
    return BOTH_FLOAT != 0 ? x.high - y.high : FG_OPAQUE(x.high - y.high) + (x.low - y.low);
}
