// Division, remainders and roots. A driver's quotient or root may be off by several ULP, and wrong
// near the ends of the range. So they are taken of significands, and corrected by their residuals.

// Shortens a correction a little, so that it never moves a result that was correctly rounded.
#define FG_NEARLY_ONE 0.999999

// a / b, for numbers far from the ends of the range.
FG_REAL fg_quotient(FG_REAL a, FG_REAL b)
{
    FG_EXACT(guess, a / b);
    FG_EXACT(correction, fg_residual(a, guess, b) * FG_NEARLY_ONE / b);
    return guess + correction;
}

FG_REAL fg_true_divide(FG_REAL x, FG_REAL y)
{
    const int limit = 2 * FG_EXPONENT_BIAS - 2;
    ivec4 above, below;
    FG_REAL a = fg_significand(x, 1.0, above), b = fg_significand(y, 1.0, below);
    FG_REAL result = fg_scale(fg_quotient(a, b), clamp(above - below, -limit, limit));
    bvec4 vanishes = fg_either(fg_iszero(x), fg_isinf(y));
    bvec4 explodes = fg_either(fg_isinf(x), fg_iszero(y));
    result = mix(mix(result, FG_REAL(0.0), vanishes), FG_INFINITY, explodes);
    result = fg_flip(result, fg_top_word(x) ^ fg_top_word(y));
    return mix(result, FG_NAN, fg_either(fg_both(vanishes, explodes), fg_unordered(x, y)));
}
FG_BINARY(fg_true_divide)

FG_REAL fg_reciprocal(FG_REAL x)
{
    return fg_true_divide(FG_REAL(1.0), x);
}
FG_UNARY(fg_reciprocal)

#define FG_DIGIT_BITS ((FG_FRACTION_BITS - 3) / 2)

// Long division, with digits so short that every step is exact. One round is usual.
FG_REAL fg_fmod(FG_REAL x, FG_REAL y)
{
    ivec4 above, below;
    FG_REAL rest = fg_significand(x, 1.0, above), divisor = fg_significand(y, 1.0, below);
    FG_REAL high = fg_leading_part(divisor), inverse = 1.0 / divisor;
    FG_EXACT(low, divisor - high);
    bvec4 invalid = fg_either(fg_either(not(fg_isfinite(x)), fg_iszero(y)), fg_isnan(y));
    ivec4 places = max(above - below, 0) * ivec4(not(invalid));
    for (int i = 0; i < 2 * FG_EXPONENT_BIAS / FG_DIGIT_BITS + 1; i++) {
        ivec4 taken = min(places, FG_DIGIT_BITS);
        FG_EXACT(shifted, rest * FG_POWER_OF_TWO(taken));
        FG_REAL digit = roundEven(shifted * inverse);
        FG_EXACT(partial, shifted - digit * high);
        FG_EXACT(whole, partial - digit * low);
        rest = whole;
        places -= taken;
        if (places == ivec4(0))
            break;
    }
    rest = mix(rest, rest + divisor, lessThan(rest, FG_REAL(0.0)));
    FG_REAL result = fg_copysign(fg_scale(rest, below), x);
    return mix(mix(result, fg_flush(x), lessThan(above, below)), FG_NAN, invalid);
}
FG_BINARY(fg_fmod)

// Whether what fg_fmod() left lies on the other side of zero from the divisor.
bvec4 fg_overshoots(FG_REAL rest, FG_REAL y)
{
    return fg_both(not(fg_iszero(rest)), notEqual(fg_signbit(rest), fg_signbit(y)));
}

FG_REAL fg_remainder(FG_REAL x, FG_REAL y)
{
    FG_REAL rest = fg_fmod(x, y);
    return fg_pass_nan(fg_copysign(mix(rest, rest + y, fg_overshoots(rest, y)), y), rest);
}
FG_BINARY(fg_remainder)

FG_REAL fg_floor_divide(FG_REAL x, FG_REAL y)
{
    FG_REAL rest = fg_fmod(x, y);
    FG_EXACT(multiple, mix(x - rest, x, fg_iszero(y)));
    FG_REAL quotient = fg_true_divide(multiple, y);
    FG_REAL whole = quotient - FG_REAL(fg_overshoots(rest, y));
    // The subtraction above may have rounded. A tie goes down, as in Python.
    FG_REAL lower = floor(whole);
    whole = lower + FG_REAL(greaterThan(whole - lower, FG_REAL(0.5)));
    whole = fg_flip(fg_abs(whole), fg_top_word(x) ^ fg_top_word(y));
    return mix(quotient, whole, fg_isfinite(quotient));
}
FG_BINARY(fg_floor_divide)

// The square root of a positive number far from the ends of the range.
FG_REAL fg_root(FG_REAL x)
{
    FG_EXACT(guess, sqrt(x));
    FG_EXACT(correction, fg_residual(x, guess, guess) * (0.5 * FG_NEARLY_ONE) / guess);
    return guess + correction;
}

FG_REAL fg_sqrt(FG_REAL x)
{
    ivec4 halved = ((fg_top_word(x) >> FG_EXPONENT_SHIFT) - FG_EXPONENT_BIAS) >> 1;
    ivec4 word = fg_top_word(x) - (halved << (FG_EXPONENT_SHIFT + 1));
    FG_REAL root = fg_root(fg_with_top_word(x, word));
    root = fg_with_top_word(root, fg_top_word(root) + (halved << FG_EXPONENT_SHIFT));
    root = mix(mix(x, root, fg_isfinite(x)), FG_NAN, fg_signbit(x));
    return mix(root, fg_flush(x), fg_iszero(x));
}
FG_UNARY(fg_sqrt)

FG_REAL fg_cbrt(FG_REAL x)
{
    ivec4 exponent;
    FG_REAL cube = fg_significand(x, 1.0, exponent);
    ivec4 third = ivec4(floor((vec4(exponent) + 0.5) * (1.0 / 3.0)));
    cube *= FG_POWER_OF_TWO(exponent - 3 * third);
    // Two of Newton's steps, from the driver's estimate.
    FG_REAL root = FG_REAL(exp2(log2(vec4(cube)) * (1.0 / 3.0)));
    FG_EXACT(guess, root + (cube / (root * root) - root) * (FG_NUMBER(1.0) / 3.0));
    FG_REAL error, square = fg_exact_product(guess, guess, error);
    root = guess + (fg_residual(cube, square, guess) - error * guess) / (3.0 * square);
    root = fg_copysign(root * FG_POWER_OF_TWO(third), x);
    return mix(fg_flush(x), root, fg_both(fg_isfinite(x), not(fg_iszero(x))));
}
FG_UNARY(fg_cbrt)

FG_REAL fg_hypot(FG_REAL x, FG_REAL y)
{
    FG_REAL larger = max(fg_abs(x), fg_abs(y)), smaller = min(fg_abs(x), fg_abs(y));
    ivec4 exponent;
    FG_REAL a = fg_significand(larger, 1.0, exponent), b = fg_scale(fg_flush(smaller), -exponent);
    FG_REAL result = fg_scale(fg_root(a * a + b * b), exponent);
    result = mix(mix(result, FG_REAL(0.0), fg_iszero(larger)), FG_NAN, fg_unordered(x, y));
    return mix(result, FG_INFINITY, fg_either(fg_isinf(x), fg_isinf(y)));
}
FG_BINARY(fg_hypot)
