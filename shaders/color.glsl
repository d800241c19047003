// The sRGB transfer function, both ways. Values below 0 follow the straight toe and values above 1
// the power curve, so the two directions undo each other everywhere. A vec4 keeps its alpha.
#ifndef FG_COLOR_GLSL
#define FG_COLOR_GLSL

float fg_srgb_to_linear(float value)
{
    return value > 0.04045 ? pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
}

float fg_linear_to_srgb(float value)
{
    return value > 0.0031308 ? 1.055 * pow(value, 1.0 / 2.4) - 0.055 : value * 12.92;
}

vec2 fg_srgb_to_linear(vec2 color)
{
    return vec2(fg_srgb_to_linear(color.x), fg_srgb_to_linear(color.y));
}

vec2 fg_linear_to_srgb(vec2 color)
{
    return vec2(fg_linear_to_srgb(color.x), fg_linear_to_srgb(color.y));
}

vec3 fg_srgb_to_linear(vec3 color)
{
    return vec3(fg_srgb_to_linear(color.rg), fg_srgb_to_linear(color.b));
}

vec3 fg_linear_to_srgb(vec3 color)
{
    return vec3(fg_linear_to_srgb(color.rg), fg_linear_to_srgb(color.b));
}

vec4 fg_srgb_to_linear(vec4 color)
{
    return vec4(fg_srgb_to_linear(color.rgb), color.a);
}

vec4 fg_linear_to_srgb(vec4 color)
{
    return vec4(fg_linear_to_srgb(color.rgb), color.a);
}

#endif
