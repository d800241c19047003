#if __VERSION__ <= 120 /* Old */
varying vec2 a, _b[2];
#else
flat out int c;
#endif
#define PI 3.14
struct s { float a; } d;
void main() { isf_vertShaderInit(); gl_Position.x *= d.a; }
