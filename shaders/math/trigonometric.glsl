// Circular functions and their inverses.

#define FG_HALF_PI FG_NUMBER(1.5707963267948966192)

// The sine and cosine of what is left of |x| after a number of quarter turns, which it returns.
ivec4 fg_reduce_angle(FG_REAL x, out FG_REAL sine, out FG_REAL cosine)
{
    FG_REAL angle = fg_abs(x), fraction;
    ivec4 turns = fg_turns(angle, fraction), units = (turns << 2) >> 2;
    // pi / 2 in two parts, of which the first gives an exact product.
    FG_REAL leading = fg_leading_part(FG_REAL(units));
    FG_EXACT(trailing, FG_REAL(units - ivec4(leading)) + fraction);
    FG_EXACT(fine, leading * FG_NUMBER(4.8382679489661923132e-4) + trailing * FG_HALF_PI);
    FG_EXACT(sum, leading * FG_NUMBER(1.5703125) + fine);
    bvec4 small = lessThan(angle, FG_REAL(1.0));
    FG_REAL r = mix(sum * (1.0 / 1073741824.0), angle, small), s = r * r;
    FG_EXACT(bend, r * s * fg_sin_series(s));
    sine = r + bend;
    cosine = 1.0 + s * fg_cos_series(s);
    return ((turns - units) >> 30) & (ivec4(small) - 1);
}

// The sine of an angle that is a number of quarter turns further on.
FG_REAL fg_turn_sine(FG_REAL sine, FG_REAL cosine, ivec4 quarters)
{
    return fg_flip(mix(sine, cosine, notEqual(quarters & 1, ivec4(0))), quarters << 30);
}

FG_REAL fg_sin(FG_REAL x)
{
    FG_REAL sine, cosine;
    ivec4 quarters = fg_reduce_angle(x, sine, cosine);
    FG_REAL result = fg_flip(fg_turn_sine(sine, cosine, quarters), fg_top_word(x));
    return mix(FG_NAN, result, fg_isfinite(x));
}
FG_UNARY(fg_sin)

FG_REAL fg_cos(FG_REAL x)
{
    FG_REAL sine, cosine;
    ivec4 quarters = fg_reduce_angle(x, sine, cosine);
    return mix(FG_NAN, fg_turn_sine(sine, cosine, quarters + 1), fg_isfinite(x));
}
FG_UNARY(fg_cos)

FG_REAL fg_tan(FG_REAL x)
{
    FG_REAL sine, cosine;
    ivec4 quarters = fg_reduce_angle(x, sine, cosine);
    FG_REAL ratio = fg_quotient(fg_turn_sine(sine, cosine, quarters & 1),
                                fg_turn_sine(sine, cosine, (quarters & 1) + 1));
    return mix(FG_NAN, fg_flip(ratio, fg_top_word(x)), fg_isfinite(x));
}
FG_UNARY(fg_tan)

// asin|x| where that is at most 1/2, and else acos|x|, which is twice asin(sqrt((1 - |x|) / 2)).
FG_REAL fg_small_arc(FG_REAL x, out bvec4 steep)
{
    FG_REAL a = fg_abs(x);
    steep = greaterThan(a, FG_REAL(0.5));
    FG_EXACT(s, mix(a * a, 0.5 - 0.5 * a, steep));
    FG_REAL r = mix(a, 2.0 * fg_sqrt(s), steep);
    FG_EXACT(bend, r * s * fg_asin_series(s));
    FG_EXACT(arc, r + bend);
    return arc;
}

FG_REAL fg_asin(FG_REAL x)
{
    bvec4 steep;
    FG_REAL arc = fg_small_arc(x, steep);
    FG_REAL result = fg_copysign(mix(arc, FG_HALF_PI - arc, steep), x);
    return mix(FG_NAN, result, fg_less_equal(fg_abs(x), FG_REAL(1.0)));
}
FG_UNARY(fg_asin)

FG_REAL fg_acos(FG_REAL x)
{
    bvec4 steep;
    FG_REAL arc = fg_small_arc(x, steep);
    FG_REAL result = mix(FG_HALF_PI - fg_copysign(arc, x),
                         mix(arc, 2.0 * FG_HALF_PI - arc, fg_signbit(x)), steep);
    return mix(FG_NAN, result, fg_less_equal(fg_abs(x), FG_REAL(1.0)));
}
FG_UNARY(fg_acos)

// atan(r), for r from 0 to 1.
FG_REAL fg_octant_angle(FG_REAL r)
{
    FG_REAL s = r * r;
    FG_EXACT(bend, r * s * fg_atan_series(s));
    FG_EXACT(angle, r + bend);
    return angle;
}

FG_REAL fg_atan(FG_REAL x)
{
    FG_REAL a = min(fg_abs(x), 1e30);
    bvec4 steep = greaterThan(a, FG_REAL(1.0));
    FG_REAL angle = fg_octant_angle(mix(a, fg_quotient(FG_REAL(1.0), a), steep));
    return fg_pass_nan(fg_copysign(mix(angle, FG_HALF_PI - angle, steep), x), x);
}
FG_UNARY(fg_atan)

FG_REAL fg_atan2(FG_REAL y, FG_REAL x)
{
    FG_REAL across = fg_flush(fg_abs(x)), up = fg_flush(fg_abs(y));
    FG_REAL smaller = min(across, up), ratio = fg_true_divide(smaller, max(across, up));
    ratio = mix(mix(ratio, FG_REAL(0.0), fg_iszero(smaller)), FG_REAL(1.0), fg_isinf(smaller));
    FG_REAL angle = fg_octant_angle(ratio);
    angle = mix(mix(angle, 2.0 * FG_HALF_PI - angle, fg_signbit(x)),
                FG_HALF_PI - fg_copysign(angle, x), greaterThan(up, across));
    return mix(fg_copysign(angle, y), FG_NAN, fg_unordered(x, y));
}
FG_BINARY(fg_atan2)
