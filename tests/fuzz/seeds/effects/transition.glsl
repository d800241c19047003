uniform float a; // = -0.5
uniform vec2 b /* = vec2(1.0, (2.0)) */, c; // = vec2(0.0)
#define N \
    2
vec4 transition(vec2 uv) { return getToColor(uv); }
