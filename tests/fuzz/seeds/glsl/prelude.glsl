#include <fragma/words.glsl>
#define TYPE uvec4
#define COUNT (2*N)
#define READ(t, p) fg_at((t), p)
#define CAT(a,b) a##b
const int N = 2;
uniform usampler2D src; uniform sampler2D b, c;
#pragma fragma reach(src, 1+2)
#pragma fragma border(b, wrap)
uniform Params { float k; vec2 q[2]; };
layout(std140) uniform P2 { float z; } p2;
layout(location=0) out TYPE result[COUNT];
out float f;
float g = float(fg_pos().x), h;
vec4 blur(sampler2D b) { return texture(b, vec2(0)); }
void main() { float sample = 1.0; vec4 b = fg_sample(b, gl_FragCoord.xy) + fg_gather(b, vec2(0), 1) + blur(c);
 for (int i = 0; i < COUNT; i++) result[i] = READ(CAT(s,rc), fg_pos() + fg_extent(src));
 if (fg_isnan(k)) discard; else f = b.x + g + sample + p2.z; }
