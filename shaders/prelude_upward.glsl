// For shaders whose y axis points up, while row 0 is the top of a picture. In the shader, each NAME
// has been renamed to fg_up_NAME.

void fg_up_start()
{
    fg_own_gl_FragCoord.y = float(fg_size().y - fg_pos().y) - 0.5;
}

vec2 fg_turned(vec2 at) { return vec2(at.x, 1.0 - at.y); }

#if !FG_COMPUTE
float fg_up_dFdy(float value) { return -dFdy(value); }
vec2 fg_up_dFdy(vec2 value) { return -dFdy(value); }
vec3 fg_up_dFdy(vec3 value) { return -dFdy(value); }
vec4 fg_up_dFdy(vec4 value) { return -dFdy(value); }
vec4 fg_up_texture(sampler2D s, vec2 at, float bias) { return texture(s, fg_turned(at), bias); }
#endif

vec4 fg_up_texture(sampler2D s, vec2 at) { return texture(s, fg_turned(at)); }
vec4 fg_up_textureLod(sampler2D s, vec2 at, float lod) { return textureLod(s, fg_turned(at), lod); }
vec4 fg_up_textureProj(sampler2D s, vec3 at) { return fg_up_texture(s, at.xy / at.z); }
vec4 fg_up_textureProj(sampler2D s, vec4 at) { return fg_up_texture(s, at.xy / at.w); }

vec4 fg_up_textureGrad(sampler2D s, vec2 at, vec2 dx, vec2 dy)
{
    return textureGrad(s, fg_turned(at), dx, dy);
}

vec4 fg_up_textureOffset(sampler2D s, vec2 at, ivec2 offset)
{
    return fg_up_texture(s, at + vec2(offset) / vec2(textureSize(s, 0)));
}

vec4 fg_up_textureLodOffset(sampler2D s, vec2 at, float level, ivec2 offset)
{
    vec2 extent = vec2(fg_level_size(textureSize(s, 0), int(level + 0.5)));
    return fg_up_textureLod(s, at + vec2(offset) / extent, level);
}

vec4 fg_up_texelFetch(sampler2D s, ivec2 at, int level)
{
    ivec2 extent = fg_level_size(textureSize(s, 0), level);
    at.y = extent.y - 1 - at.y;
    return fg_inside(at, extent) ? texelFetch(s, at, level) : vec4(0.0);
}

vec4 fg_up_texelFetchOffset(sampler2D s, ivec2 at, int level, ivec2 offset)
{
    return fg_up_texelFetch(s, at + offset, level);
}
