// Shadertoy's variables, and texture functions with y up. In the shader, each NAME has been renamed
// to fg_toy_NAME.

uniform float iTime; // At step 0.
uniform float iTimeDelta;
uniform int iFrame; // At step 0.
uniform vec4 iMouse;
uniform vec4 iDate;

const float fg_toy_iSampleRate = 44100.0;
vec3 fg_toy_iChannelResolution[4] = vec3[4](vec3(0.0), vec3(0.0), vec3(0.0), vec3(0.0));
vec3 fg_toy_iResolution;
float fg_toy_iTime, fg_toy_iGlobalTime, fg_toy_iTimeDelta, fg_toy_iFrameRate;
float fg_toy_iChannelTime[4];
int fg_toy_iFrame;
vec4 fg_toy_iMouse, fg_toy_iDate, fg_toy_color = vec4(0.0);

void fg_toy_start()
{
    fg_own_gl_FragCoord.y = float(fg_target_size.y - fg_position.y) - 0.5;
    fg_toy_iResolution = vec3(fg_target_size, 1.0);
    fg_toy_iMouse = iMouse;
    fg_toy_iDate = iDate;
    fg_toy_iFrame = iFrame + fg_step_number;
    fg_toy_iTimeDelta = iTimeDelta != 0.0 ? iTimeDelta : 1.0 / 60.0;
    fg_toy_iFrameRate = 1.0 / fg_toy_iTimeDelta;
    float now = iTime + float(fg_step_number) * fg_toy_iTimeDelta;
    fg_toy_iTime = fg_toy_iGlobalTime = now;
    fg_toy_iChannelTime = float[4](now, now, now, now);
}

float fg_toy_dFdy(float value) { return -dFdy(value); }
vec2 fg_toy_dFdy(vec2 value) { return -dFdy(value); }
vec3 fg_toy_dFdy(vec3 value) { return -dFdy(value); }
vec4 fg_toy_dFdy(vec4 value) { return -dFdy(value); }

vec4 fg_toy_texture(sampler2D s, vec2 at) { return textureLod(s, vec2(at.x, 1.0 - at.y), 0.0); }
vec4 fg_toy_texture(sampler2D s, vec2 at, float bias) { return fg_toy_texture(s, at); }
vec4 fg_toy_textureLod(sampler2D s, vec2 at, float level) { return fg_toy_texture(s, at); }
vec4 fg_toy_textureGrad(sampler2D s, vec2 at, vec2 dx, vec2 dy) { return fg_toy_texture(s, at); }
vec4 fg_toy_textureProj(sampler2D s, vec3 at) { return fg_toy_texture(s, at.xy / at.z); }
vec4 fg_toy_textureProj(sampler2D s, vec4 at) { return fg_toy_texture(s, at.xy / at.w); }

vec4 fg_toy_textureOffset(sampler2D s, vec2 at, ivec2 offset)
{
    return fg_toy_texture(s, at + vec2(offset) / vec2(textureSize(s, 0)));
}

vec4 fg_toy_textureLodOffset(sampler2D s, vec2 at, float level, ivec2 offset)
{
    return fg_toy_textureOffset(s, at, offset);
}

vec4 fg_toy_texelFetch(sampler2D s, ivec2 at, int level)
{
    ivec2 extent = textureSize(s, 0);
    at.y = extent.y - 1 - at.y;
    return fg_inside(at, extent) ? texelFetch(s, at, 0) : vec4(0.0);
}

vec4 fg_toy_texelFetchOffset(sampler2D s, ivec2 at, int level, ivec2 offset)
{
    return fg_toy_texelFetch(s, at + offset, level);
}
