#include <fragma/mesh/vertex.glsl>
const int N = 2;
attribute vec3 pos;
layout(location = 1) in vec3 a, unused;
out gl_PerVertex { vec4 gl_Position; };
out B { flat ivec2 i; mat2 m; } b;
layout(location = N) out float w[N];
struct S { float x; } s;
float t = 1.0, u[2];
void main() { gl_Position = vec4(pos + a, t); }
