#include "gain.glsl"
uniform sampler2D a;
uniform vec2 shift;
out float o;
void main() { o = gain(fg_sample(a, (vec2(fg_pos()) + 0.5 + shift) / vec2(fg_extent(a))).x); }
