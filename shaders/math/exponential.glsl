// Exponentials, logarithms, powers and hyperbolic functions.

#define FG_LN2 FG_NUMBER(0.6931471805599453094)
#define FG_LOG2_E FG_NUMBER(1.4426950408889634074)
// ln 2 in two parts. The first has 15 bits, so that its product with any exponent is exact.
#define FG_LN2_HIGH FG_NUMBER(0.693145751953125)
#define FG_LN2_LOW FG_NUMBER(1.4286068203094172321e-6)
// Beyond this every exponential is zero or infinite.
#define FG_EXP_LIMIT (FG_NUMBER(0.9) * FG_REAL_1(FG_EXPONENT_BIAS))

// exp(high + low) is 2^exponent * (1 + result + tail), with a result within 0.35.
FG_REAL fg_exp_parts(FG_REAL high, FG_REAL low, out FG_REAL tail, out ivec4 exponent)
{
    FG_REAL x = clamp(high, -FG_EXP_LIMIT, FG_EXP_LIMIT), whole = roundEven(x * FG_LOG2_E);
    FG_EXACT(coarse, x - whole * FG_LN2_HIGH);
    FG_EXACT(fine, low - whole * FG_LN2_LOW);
    FG_REAL lost, r = fg_ordered_sum(coarse, fine, lost);
    tail = lost + r * (lost + r * fg_exp_series(r));
    exponent = ivec4(whole);
    return r;
}

// 2^doublings * exp(high + low), so nearly rounded once that exact results come out exactly.
FG_REAL fg_exp_pair(FG_REAL high, FG_REAL low, int doublings)
{
    ivec4 exponent;
    FG_REAL tail, lost, r = fg_exp_parts(high, low, tail, exponent);
    FG_REAL sum = fg_ordered_sum(FG_REAL(1.0), r, lost);
    FG_EXACT(rest, lost + tail);
    return fg_scale(sum + rest, exponent + doublings);
}

FG_REAL fg_exp(FG_REAL x)
{
    ivec4 exponent;
    FG_REAL tail, r = fg_exp_parts(x, FG_REAL(0.0), tail, exponent);
    FG_EXACT(excess, r + tail);
    return fg_pass_nan(fg_scale(1.0 + excess, exponent), x);
}
FG_UNARY(fg_exp)

FG_REAL fg_exp2(FG_REAL x)
{
    FG_REAL bounded = clamp(x, -1.5 * FG_EXP_LIMIT, 1.5 * FG_EXP_LIMIT), whole = roundEven(bounded);
    FG_EXACT(fraction, bounded - whole);
    FG_REAL r = fraction * FG_LN2;
    FG_EXACT(excess, r + r * r * fg_exp_series(r));
    return fg_pass_nan(fg_scale(1.0 + excess, ivec4(whole)), x);
}
FG_UNARY(fg_exp2)

FG_REAL fg_expm1(FG_REAL x)
{
    ivec4 exponent;
    FG_REAL tail, r = fg_exp_parts(max(x, -40.0), FG_REAL(0.0), tail, exponent);
    FG_EXACT(offset, 1.0 - FG_POWER_OF_TWO(-min(exponent, 100)));
    FG_EXACT(sum, offset + r);
    return fg_pass_nan(fg_copysign(fg_scale(sum + tail, exponent), x), x);
}
FG_UNARY(fg_expm1)

// |x| is 2^exponent * (1 + result), with a result from -0.3 to 0.42.
FG_REAL fg_log_parts(FG_REAL x, out FG_REAL exponent)
{
    ivec4 power;
    FG_EXACT(excess, fg_significand(x, 0.70710678, power) - 1.0);
    exponent = FG_REAL(power);
    return excess;
}

// log(1 + f) - f. The logarithm is 2 atanh(r) for r = f / (2 + f), and 2 r is f - r f, so the
// error of the division hardly counts.
FG_REAL fg_log_tail(FG_REAL f)
{
    FG_REAL r = f / (2.0 + f), s = r * r;
    FG_EXACT(tail, r * (s * (FG_NUMBER(2.0) / 3.0 + s * fg_log_series(s)) - f));
    return tail;
}

// log(|x| * 2^doublings) + small
FG_REAL fg_log_plus(FG_REAL x, FG_REAL doublings, FG_REAL small)
{
    FG_REAL exponent, f = fg_log_parts(x, exponent);
    FG_EXACT(twos, exponent + doublings);
    FG_EXACT(fine, fg_log_tail(f) + (twos * FG_LN2_LOW + small));
    FG_EXACT(coarse, twos * FG_LN2_HIGH + f);
    return coarse + fine;
}

// log|x| as a sum of two numbers, with about ten more bits than one has.
FG_REAL fg_log_pair(FG_REAL x, out FG_REAL low)
{
    FG_REAL exponent, f = fg_log_parts(x, exponent);
    FG_REAL divisor_low, divisor = fg_ordered_sum(FG_REAL(2.0), f, divisor_low);
    FG_REAL inverse = 1.0 / divisor;
    FG_EXACT(r, f * inverse);
    FG_REAL r_low = (fg_residual(f, r, divisor) - r * divisor_low) * inverse;
    // 2 r + 2/3 r^3 + ..., where 2/3 is split like ln 2.
    FG_REAL s_low, s = fg_exact_product(r, r, s_low);
    FG_REAL cube_low, cube = fg_exact_product(s, r, cube_low), leading = fg_leading_part(cube);
    FG_EXACT(trailing, cube - leading);
    FG_EXACT(term, leading * FG_NUMBER(0.66650390625));
    FG_EXACT(rest, (trailing + (cube_low + s_low * r)) * (FG_NUMBER(2.0) / 3.0) +
                       leading * FG_NUMBER(1.6276041666666666667e-4) + cube * s * fg_log_series(s) +
                       r_low * (2.0 + 2.0 * s));
    FG_REAL first, second, sum = fg_ordered_sum(2.0 * r, term, first);
    FG_EXACT(coarse, exponent * FG_LN2_HIGH);
    sum = fg_ordered_sum(coarse, sum, second);
    FG_EXACT(fine, rest + first + second + exponent * FG_LN2_LOW);
    return fg_ordered_sum(sum, fine, low);
}

// Adds the special cases of a logarithm of x.
FG_REAL fg_logarithm(FG_REAL result, FG_REAL x)
{
    result = mix(mix(x, result, fg_isfinite(x)), FG_NAN, fg_signbit(x));
    return mix(result, fg_negative(FG_INFINITY), fg_iszero(x));
}

FG_REAL fg_log(FG_REAL x)
{
    return fg_logarithm(fg_log_plus(x, FG_REAL(0.0), FG_REAL(0.0)), x);
}
FG_UNARY(fg_log)

FG_REAL fg_log2(FG_REAL x)
{
    FG_REAL exponent, f = fg_log_parts(x, exponent);
    FG_EXACT(fine, f * FG_NUMBER(0.4426950408889634074) + fg_log_tail(f) * FG_LOG2_E);
    FG_EXACT(coarse, exponent + f);
    return fg_logarithm(coarse + fine, x);
}
FG_UNARY(fg_log2)

// Takes the long way, so that powers of ten give whole numbers.
FG_REAL fg_log10(FG_REAL x)
{
    FG_REAL low, high = fg_log_pair(x, low), leading = fg_leading_part(high);
    FG_EXACT(trailing, high - leading);
    FG_EXACT(fine, (trailing + low) * FG_NUMBER(0.43429448190325182765) -
                       leading * FG_NUMBER(3.1689971748172348871e-5));
    FG_EXACT(coarse, leading * FG_NUMBER(0.434326171875));
    return fg_logarithm(coarse + fine, x);
}
FG_UNARY(fg_log10)

// log((1 + x) * 2^doublings), for a finite x above -1.
FG_REAL fg_log_one_plus(FG_REAL x, FG_REAL doublings)
{
    FG_REAL lost, sum = fg_ordered_sum(FG_REAL(1.0), x, lost);
    return fg_log_plus(sum, doublings, lost / min(sum, 1e30));
}

FG_REAL fg_log1p(FG_REAL x)
{
    FG_EXACT(sum, 1.0 + x);
    return fg_pass_nan(fg_logarithm(fg_copysign(fg_log_one_plus(x, FG_REAL(0.0)), x), sum), x);
}
FG_UNARY(fg_log1p)

FG_REAL fg_logaddexp(FG_REAL x, FG_REAL y)
{
    FG_REAL larger = max(x, y), smaller = min(x, y);
    bvec4 ordered = greaterThan(fg_abs(smaller), fg_abs(larger));
    FG_REAL low, high = fg_ordered_sum(mix(-larger, smaller, ordered),
                                       mix(smaller, -larger, ordered), low);
    low = mix(FG_REAL(0.0), low, fg_greater(high, FG_REAL(-FG_EXP_LIMIT)));
    FG_REAL result = larger + fg_log_one_plus(fg_exp_pair(high, low, 0), FG_REAL(0.0));
    return fg_pass_nan(fg_pass_nan(mix(larger, result, fg_isfinite(larger)), y), x);
}
FG_BINARY(fg_logaddexp)

FG_REAL fg_pow(FG_REAL x, FG_REAL y)
{
    // A power that large is even, and gives zero or infinity of anything but 1.
    FG_REAL power = clamp(y, -1e20, 1e20);
    FG_REAL log_low, log_high = fg_log_pair(x, log_low);
    FG_REAL low, high = fg_exact_product(log_high, power, low);
    bvec4 extreme = fg_either(fg_iszero(x), fg_isinf(x));
    ivec4 direction = fg_top_word(log_high) ^ fg_top_word(y);
    high = mix(high, fg_flip(FG_REAL(FG_EXP_LIMIT), direction), extreme);
    FG_REAL result = fg_exp_pair(high, clamp(low + log_low * power, -0.001, 0.001), 0);
    bvec4 whole = equal(floor(power), power);
    bvec4 odd = fg_both(whole, notEqual(floor(0.5 * power), 0.5 * power));
    result = mix(result, fg_copysign(result, x), odd);
    bvec4 imaginary = fg_both(fg_signbit(x), not(fg_either(whole, extreme)));
    result = mix(result, FG_NAN, fg_either(imaginary, fg_unordered(x, y)));
    return mix(result, FG_REAL(1.0), fg_either(fg_iszero(y), fg_equal(x, FG_REAL(1.0))));
}
FG_BINARY(fg_pow)

FG_REAL fg_sinh(FG_REAL x)
{
    FG_REAL a = fg_abs(x), excess = fg_expm1(a);
    FG_EXACT(sum, excess + 1.0);
    FG_REAL small = excess - 0.5 * excess * fg_quotient(excess, sum);
    FG_REAL large = fg_exp_pair(a, FG_REAL(0.0), -1);
    large -= 0.25 / min(large, 1e30);
    return fg_pass_nan(fg_copysign(mix(large, small, lessThan(a, FG_REAL(1.0))), x), x);
}
FG_UNARY(fg_sinh)

FG_REAL fg_cosh(FG_REAL x)
{
    FG_REAL rising = fg_exp_pair(fg_abs(x), FG_REAL(0.0), -1);
    return fg_pass_nan(rising + fg_quotient(FG_REAL(0.25), min(rising, 1e30)), x);
}
FG_UNARY(fg_cosh)

FG_REAL fg_tanh(FG_REAL x)
{
    FG_REAL excess = fg_expm1(2.0 * min(fg_abs(x), 20.0));
    FG_EXACT(sum, excess + 2.0);
    return fg_pass_nan(fg_copysign(fg_quotient(excess, sum), x), x);
}
FG_UNARY(fg_tanh)

// Above this, asinh(x) and acosh(x) are log(2 x).
#define FG_HYPERBOLIC_LIMIT FG_REAL(1e18)

FG_REAL fg_asinh(FG_REAL x)
{
    FG_REAL a = fg_abs(x), square = a * a;
    bvec4 large = greaterThan(a, FG_HYPERBOLIC_LIMIT);
    FG_EXACT(sum, 1.0 + fg_root(1.0 + square));
    FG_EXACT(excess, mix(a + square / sum, a, large));
    return mix(x, fg_copysign(fg_log_one_plus(excess, FG_REAL(large)), x), fg_isfinite(x));
}
FG_UNARY(fg_asinh)

FG_REAL fg_acosh(FG_REAL x)
{
    FG_EXACT(above, x - 1.0);
    bvec4 large = greaterThan(x, FG_HYPERBOLIC_LIMIT);
    FG_EXACT(square, 2.0 * above + above * above);
    FG_EXACT(excess, mix(above + fg_sqrt(square), x, large));
    FG_REAL result = mix(x, fg_log_one_plus(excess, FG_REAL(large)), fg_isfinite(x));
    return mix(result, FG_NAN, fg_less(x, FG_REAL(1.0)));
}
FG_UNARY(fg_acosh)

FG_REAL fg_atanh(FG_REAL x)
{
    FG_REAL a = fg_abs(x);
    FG_EXACT(below, 1.0 - a);
    FG_EXACT(excess, 2.0 * (a + fg_quotient(a * a, below)));
    FG_REAL result = 0.5 * fg_log_one_plus(excess, FG_REAL(0.0));
    result = mix(result, FG_INFINITY, fg_iszero(below));
    return mix(FG_NAN, fg_copysign(result, x), fg_less_equal(a, FG_REAL(1.0)));
}
FG_UNARY(fg_atanh)
