/* The functions of math.glsl for double, dvec2, dvec3 and dvec4, which need GLSL 4.00. */
#ifndef FG_MATH_DOUBLE_GLSL
#define FG_MATH_DOUBLE_GLSL

#if FG_ES || __VERSION__ < 400
#error <fragma/math_double.glsl> needs the doubles of GLSL 4.00
#endif

#include <fragma/math.glsl>
#include <fragma/math/f64.glsl>

#define FG_REAL dvec4
#define FG_REAL_1 double
#define FG_REAL_2 dvec2
#define FG_REAL_3 dvec3
#define FG_NUMBER(digits) digits##lf
#define FG_EXPONENT_SHIFT 20
#define FG_EXPONENT_BIAS 1023
#define FG_FRACTION_BITS 52
#define FG_EXACT(name, value) precise dvec4 name = value

#include <fragma/math/functions.glsl>

#endif
