#version 330 core
#pragma once
#pragma optimize(off)
#define FG_REACH 2
#define FG_OUTPUT picture
#define TWICE(x) ((x) + \
                  (x)) /* A comment. */
#define NAME "fragma/color.glsl"
#include NAME
#if defined(GL_ES) && !(1 << 2 >= 0x3u) || TWICE(3) % 4 ? 1 : -~0 / 2
#line 7 "other \"name\".glsl"
#elif defined GL_ARB_gpu_shader5
#error no
#else
#undef NAME
#endif
struct light { vec3 at; } sun = light(vec3(1));
uniform mat2 turn = mat2(1.5e-1), more[2] = mat2[](mat2(-1, 2, 3, 4), mat2(true));
uniform sampler2D buffer;
#pragma fragma filter(buffer, linear)
in vec2 uv;
invariant out vec3 color;
void main() { color = textureLod(buffer, uv, float(__LINE__ + __FILE__)).rgb; } // The end.
