// The texture functions of GLSL 1.20 and GLSL ES 1.00. They are functions rather than macros since
// such shaders often call a sampler `texture`. Inputs have one level, so no level is chosen.

vec4 fg_texture2D(sampler2D s, vec2 at) { return textureLod(s, at, 0.0); }
vec4 fg_texture2D(sampler2D s, vec2 at, float bias) { return fg_texture2D(s, at); }
vec4 fg_texture2DLod(sampler2D s, vec2 at, float level) { return fg_texture2D(s, at); }
vec4 fg_texture2DGrad(sampler2D s, vec2 at, vec2 dx, vec2 dy) { return fg_texture2D(s, at); }
vec4 fg_texture2DProj(sampler2D s, vec3 at) { return fg_texture2D(s, at.xy / at.z); }
vec4 fg_texture2DProj(sampler2D s, vec4 at) { return fg_texture2D(s, at.xy / at.w); }
vec4 fg_texture2DProj(sampler2D s, vec3 at, float bias) { return fg_texture2DProj(s, at); }
vec4 fg_texture2DProj(sampler2D s, vec4 at, float bias) { return fg_texture2DProj(s, at); }
vec4 fg_texture2DProjLod(sampler2D s, vec3 at, float level) { return fg_texture2DProj(s, at); }
vec4 fg_texture2DProjLod(sampler2D s, vec4 at, float level) { return fg_texture2DProj(s, at); }
