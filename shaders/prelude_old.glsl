// The texture functions of GLSL 1.20 and GLSL ES 1.00. They are functions rather than macros since
// such shaders often call a sampler `texture`.

vec4 fg_texture2D(sampler2D s, vec2 at) { return texture(s, at); }
vec4 fg_texture2D(sampler2D s, vec2 at, float bias) { return texture(s, at, bias); }
vec4 fg_texture2DLod(sampler2D s, vec2 at, float level) { return textureLod(s, at, level); }
vec4 fg_texture2DGrad(sampler2D s, vec2 at, vec2 x, vec2 y) { return textureGrad(s, at, x, y); }
vec4 fg_texture2DProj(sampler2D s, vec3 at) { return textureProj(s, at); }
vec4 fg_texture2DProj(sampler2D s, vec4 at) { return textureProj(s, at); }
vec4 fg_texture2DProj(sampler2D s, vec3 at, float bias) { return textureProj(s, at, bias); }
vec4 fg_texture2DProj(sampler2D s, vec4 at, float bias) { return textureProj(s, at, bias); }
vec4 fg_texture2DProjLod(sampler2D s, vec3 at, float level) { return textureProjLod(s, at, level); }
vec4 fg_texture2DProjLod(sampler2D s, vec4 at, float level) { return textureProjLod(s, at, level); }
