// The functions for the type FG_REAL. Each file here is read once for each precision.
//
// No function branches on a value, since a CPU pays for both sides. Special cases are selected at
// the end, by tests of bits: drivers' comparisons, min and max do as they like with NaN.

// These add a function's overloads for fewer than four numbers. Drivers drop the unused lanes.
#define FG_WIDEN(name, R1, R2, R3)                                                                 \
    R1 name(FG_REAL_1 x) { return name(FG_REAL(x)).x; }                                            \
    R2 name(FG_REAL_2 x) { return name(x.xyxy).xy; }                                               \
    R3 name(FG_REAL_3 x) { return name(x.xyzz).xyz; }
#define FG_WIDEN_BOTH(name, R1, R2, R3)                                                            \
    R1 name(FG_REAL_1 x, FG_REAL_1 y) { return name(FG_REAL(x), FG_REAL(y)).x; }                   \
    R2 name(FG_REAL_2 x, FG_REAL_2 y) { return name(x.xyxy, y.xyxy).xy; }                          \
    R3 name(FG_REAL_3 x, FG_REAL_3 y) { return name(x.xyzz, y.xyzz).xyz; }
#define FG_UNARY(name) FG_WIDEN(name, FG_REAL_1, FG_REAL_2, FG_REAL_3)
#define FG_BINARY(name) FG_WIDEN_BOTH(name, FG_REAL_1, FG_REAL_2, FG_REAL_3)
#define FG_PROPERTY(name) FG_WIDEN(name, bool, bvec2, bvec3)
#define FG_RELATION(name) FG_WIDEN_BOTH(name, bool, bvec2, bvec3)

#include <fragma/math/bits.glsl>
#include <fragma/math/order.glsl>
#include <fragma/math/arithmetic.glsl>
#include <fragma/math/exponential.glsl>
#include <fragma/math/trigonometric.glsl>

// The prelude has these for floats.
#if FG_EXPONENT_BIAS > 127
FG_PROPERTY(fg_isnan)
FG_PROPERTY(fg_isinf)
#endif

#undef FG_REAL
#undef FG_REAL_1
#undef FG_REAL_2
#undef FG_REAL_3
#undef FG_NUMBER
#undef FG_EXPONENT_SHIFT
#undef FG_EXPONENT_BIAS
#undef FG_FRACTION_BITS
#undef FG_EXACT
