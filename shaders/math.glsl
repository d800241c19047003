/* Mathematical functions of float, vec2, vec3 and vec4 that are accurate on every driver, over the
 * whole range, with the special cases of IEEE 754. docs/math.md lists them with their errors.
 * Denormal arguments count as zeros, and denormal results may become zeros.
 *
 * The functions are written once, in math/, for this file and for math_double.glsl. Each gives them
 * a type of four numbers, its layout, its polynomials and the reduction of angles. Only the
 * functions that a shader calls reach the driver. */
#ifndef FG_MATH_GLSL
#define FG_MATH_GLSL

#include <fragma/math/f32.glsl>

#define FG_REAL vec4
#define FG_REAL_1 float
#define FG_REAL_2 vec2
#define FG_REAL_3 vec3
#define FG_NUMBER(digits) digits
#define FG_EXPONENT_SHIFT 23
#define FG_EXPONENT_BIAS 127
#define FG_FRACTION_BITS 23
// Declares a value that is rounded as written: no compiler sees through a zero that is only known
// as the shader runs.
#define FG_EXACT(name, value) vec4 name = intBitsToFloat(floatBitsToInt(value) ^ fg_held_zero)

#include <fragma/math/functions.glsl>

#endif
