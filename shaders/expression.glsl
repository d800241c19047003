// Goes before the main() that src/dialects/expression.c writes.
#include <fragma/color.glsl>

// The output is renamed only afterwards, so that an input may have the same name.
#define FG_OUTPUT result

#ifdef FG_FIND_TYPE
// Tells an expression's type without running it: the linker keeps only the uniform of the overload
// that the compiler chose. Truth values count as floats.
#define FG_KIND(TYPE)                                                                              \
    uniform float fg_is_##TYPE;                                                                    \
    float fg_kind(TYPE value) { return fg_is_##TYPE; }
FG_KIND(float) FG_KIND(vec2) FG_KIND(vec3) FG_KIND(vec4)
FG_KIND(int) FG_KIND(ivec2) FG_KIND(ivec3) FG_KIND(ivec4)
FG_KIND(uint) FG_KIND(uvec2) FG_KIND(uvec3) FG_KIND(uvec4)
float fg_kind(bool value) { return fg_is_float; }
float fg_kind(bvec2 value) { return fg_is_vec2; }
float fg_kind(bvec3 value) { return fg_is_vec3; }
float fg_kind(bvec4 value) { return fg_is_vec4; }
uniform float fg_is_matrix;
#define FG_MATRIX(TYPE) float fg_kind(TYPE value) { return fg_is_matrix; }
FG_MATRIX(mat2) FG_MATRIX(mat2x3) FG_MATRIX(mat2x4)
FG_MATRIX(mat3x2) FG_MATRIX(mat3) FG_MATRIX(mat3x4)
FG_MATRIX(mat4x2) FG_MATRIX(mat4x3) FG_MATRIX(mat4)
#endif
