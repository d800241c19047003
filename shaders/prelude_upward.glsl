// For shaders whose y axis points up, while row 0 is the top of a picture. In the shader, each NAME
// has been renamed to fg_up_NAME.

void fg_up_start()
{
    fg_own_gl_FragCoord.y = float(fg_target_size.y - fg_position.y) - 0.5;
}

float fg_up_dFdy(float value) { return -dFdy(value); }
vec2 fg_up_dFdy(vec2 value) { return -dFdy(value); }
vec3 fg_up_dFdy(vec3 value) { return -dFdy(value); }
vec4 fg_up_dFdy(vec4 value) { return -dFdy(value); }

vec4 fg_up_texture(sampler2D s, vec2 at) { return textureLod(s, vec2(at.x, 1.0 - at.y), 0.0); }
vec4 fg_up_texture(sampler2D s, vec2 at, float bias) { return fg_up_texture(s, at); }
vec4 fg_up_textureLod(sampler2D s, vec2 at, float level) { return fg_up_texture(s, at); }
vec4 fg_up_textureGrad(sampler2D s, vec2 at, vec2 dx, vec2 dy) { return fg_up_texture(s, at); }
vec4 fg_up_textureProj(sampler2D s, vec3 at) { return fg_up_texture(s, at.xy / at.z); }
vec4 fg_up_textureProj(sampler2D s, vec4 at) { return fg_up_texture(s, at.xy / at.w); }

vec4 fg_up_textureOffset(sampler2D s, vec2 at, ivec2 offset)
{
    return fg_up_texture(s, at + vec2(offset) / vec2(textureSize(s, 0)));
}

vec4 fg_up_textureLodOffset(sampler2D s, vec2 at, float level, ivec2 offset)
{
    return fg_up_textureOffset(s, at, offset);
}

vec4 fg_up_texelFetch(sampler2D s, ivec2 at, int level)
{
    ivec2 extent = textureSize(s, 0);
    at.y = extent.y - 1 - at.y;
    return fg_inside(at, extent) ? texelFetch(s, at, 0) : vec4(0.0);
}

vec4 fg_up_texelFetchOffset(sampler2D s, ivec2 at, int level, ivec2 offset)
{
    return fg_up_texelFetch(s, at + offset, level);
}
