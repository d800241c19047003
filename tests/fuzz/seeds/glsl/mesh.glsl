#define FG_VARYINGS B_i ivec2 0 0 1 w float 2 3 2
in B { flat ivec2 i; } b;
layout(location = 2) noperspective in float v[2];
out vec2 o[2];
void main() { o[1] = vec2(b.i) * v[0]; gl_FragData[1].x = gl_FragDepth; }
