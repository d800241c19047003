// Comparisons, extremes and rounding.

bvec4 fg_unordered(FG_REAL x, FG_REAL y)
{
    return fg_either(fg_isnan(x), fg_isnan(y));
}

bvec4 fg_equal(FG_REAL x, FG_REAL y)
{
    return fg_both(equal(x, y), not(fg_unordered(x, y)));
}
FG_RELATION(fg_equal)

bvec4 fg_not_equal(FG_REAL x, FG_REAL y)
{
    return not(fg_equal(x, y));
}
FG_RELATION(fg_not_equal)

bvec4 fg_less(FG_REAL x, FG_REAL y)
{
    return fg_both(lessThan(x, y), not(fg_unordered(x, y)));
}
FG_RELATION(fg_less)

bvec4 fg_less_equal(FG_REAL x, FG_REAL y)
{
    return fg_both(lessThanEqual(x, y), not(fg_unordered(x, y)));
}
FG_RELATION(fg_less_equal)

bvec4 fg_greater(FG_REAL x, FG_REAL y)
{
    return fg_less(y, x);
}
FG_RELATION(fg_greater)

bvec4 fg_greater_equal(FG_REAL x, FG_REAL y)
{
    return fg_less_equal(y, x);
}
FG_RELATION(fg_greater_equal)

FG_REAL fg_minimum(FG_REAL x, FG_REAL y)
{
    return fg_pass_nan(fg_pass_nan(min(x, y), y), x);
}
FG_BINARY(fg_minimum)

FG_REAL fg_maximum(FG_REAL x, FG_REAL y)
{
    return fg_pass_nan(fg_pass_nan(max(x, y), y), x);
}
FG_BINARY(fg_maximum)

FG_REAL fg_fmin(FG_REAL x, FG_REAL y)
{
    return mix(mix(min(x, y), x, fg_isnan(y)), y, fg_isnan(x));
}
FG_BINARY(fg_fmin)

FG_REAL fg_fmax(FG_REAL x, FG_REAL y)
{
    return mix(mix(max(x, y), x, fg_isnan(y)), y, fg_isnan(x));
}
FG_BINARY(fg_fmax)

FG_REAL fg_sign(FG_REAL x)
{
    return fg_pass_nan(mix(fg_copysign(FG_REAL(1.0), x), FG_REAL(0.0), fg_iszero(x)), x);
}
FG_UNARY(fg_sign)

FG_REAL fg_heaviside(FG_REAL x, FG_REAL at_zero)
{
    return fg_pass_nan(mix(FG_REAL(not(fg_signbit(x))), at_zero, fg_iszero(x)), x);
}
FG_BINARY(fg_heaviside)

// Works on the bits, so denormals count here.
FG_REAL fg_nextafter(FG_REAL x, FG_REAL y)
{
    FG_REAL inward = fg_step_bits(x, ivec4(-1)), outward = fg_step_bits(x, ivec4(1));
    ivec4 order = fg_compare_bits(fg_abs(y), fg_abs(x));
    bvec4 opposite = notEqual(fg_signbit(x), fg_signbit(y));
    bvec4 zero = equal(fg_compare_bits(fg_abs(x), FG_REAL(0.0)), ivec4(0));
    FG_REAL result = mix(outward, inward, fg_either(opposite, lessThan(order, ivec4(0))));
    result = mix(result, fg_copysign(outward, y), zero);
    result = mix(result, y, fg_both(equal(order, ivec4(0)), fg_either(zero, not(opposite))));
    return fg_pass_nan(fg_pass_nan(result, y), x);
}
FG_BINARY(fg_nextafter)

// Gives a rounded x its sign, also where it is zero, and keeps what has no fraction:
// Mesa's roundEven() moves odd doubles above 2^52.
FG_REAL fg_rounded(FG_REAL whole, FG_REAL x)
{
    const int all_whole = (FG_EXPONENT_BIAS + FG_FRACTION_BITS) << FG_EXPONENT_SHIFT;
    return mix(x, fg_copysign(whole, x), lessThan(fg_top_word(x) & 0x7fffffff, ivec4(all_whole)));
}

FG_REAL fg_floor(FG_REAL x)
{
    return fg_rounded(floor(fg_flush(x)), x);
}
FG_UNARY(fg_floor)

FG_REAL fg_ceil(FG_REAL x)
{
    return fg_rounded(ceil(fg_flush(x)), x);
}
FG_UNARY(fg_ceil)

FG_REAL fg_trunc(FG_REAL x)
{
    return fg_rounded(floor(fg_abs(x)), x);
}
FG_UNARY(fg_trunc)

FG_REAL fg_round(FG_REAL x)
{
    return fg_rounded(roundEven(x), x);
}
FG_UNARY(fg_round)
