// Signs, exponents and special values, and sums and products with their rounding errors.

#define FG_SIGN_BIT (-0x7fffffff - 1)
#define FG_INFINITE_WORD ((2 * FG_EXPONENT_BIAS + 1) << FG_EXPONENT_SHIFT)
#define FG_FROM_WORD(word) fg_with_top_word(FG_REAL(0.0), ivec4(word))
#define FG_INFINITY FG_FROM_WORD(FG_INFINITE_WORD ^ fg_held_zero)
#define FG_NAN FG_FROM_WORD((FG_INFINITE_WORD | (1 << (FG_EXPONENT_SHIFT - 1))) ^ fg_held_zero)
// 2^exponent, within the range of normal numbers.
#define FG_POWER_OF_TWO(exponent) FG_FROM_WORD(((exponent) + FG_EXPONENT_BIAS) << FG_EXPONENT_SHIFT)

bvec4 fg_signbit(FG_REAL x)
{
    return lessThan(fg_top_word(x), ivec4(0));
}
FG_PROPERTY(fg_signbit)

bvec4 fg_isfinite(FG_REAL x)
{
    return lessThan((fg_top_word(x) ^ fg_held_zero) & 0x7fffffff, ivec4(FG_INFINITE_WORD));
}
FG_PROPERTY(fg_isfinite)

// Zero or denormal.
bvec4 fg_iszero(FG_REAL x)
{
    return equal(fg_top_word(x) & FG_INFINITE_WORD, ivec4(0));
}

FG_REAL fg_abs(FG_REAL x)
{
    return fg_with_top_word(x, fg_top_word(x) & 0x7fffffff);
}
FG_UNARY(fg_abs)

FG_REAL fg_negative(FG_REAL x)
{
    return fg_with_top_word(x, fg_top_word(x) ^ FG_SIGN_BIT);
}
FG_UNARY(fg_negative)

FG_REAL fg_copysign(FG_REAL x, FG_REAL y)
{
    return fg_with_top_word(x, (fg_top_word(x) & 0x7fffffff) | (fg_top_word(y) & FG_SIGN_BIT));
}
FG_BINARY(fg_copysign)

// Negates x where the word's top bit is set.
FG_REAL fg_flip(FG_REAL x, ivec4 word)
{
    return fg_with_top_word(x, fg_top_word(x) ^ (word & FG_SIGN_BIT));
}

// The result, unless x is NaN.
FG_REAL fg_pass_nan(FG_REAL result, FG_REAL x)
{
    return mix(result, x, fg_isnan(x));
}

FG_REAL fg_flush(FG_REAL x)
{
    return mix(x, FG_FROM_WORD(fg_top_word(x) & FG_SIGN_BIT), fg_iszero(x));
}

// The magnitude of x as a number from `least` up to twice that, and its power of two.
FG_REAL fg_significand(FG_REAL x, FG_REAL_1 least, out ivec4 exponent)
{
    ivec4 word = fg_top_word(x) & 0x7fffffff;
    exponent = (word - fg_top_word(FG_REAL(least))) >> FG_EXPONENT_SHIFT;
    return fg_with_top_word(x, word - (exponent << FG_EXPONENT_SHIFT));
}

// x * 2^exponent, for an exponent of up to twice the type's range.
FG_REAL fg_scale(FG_REAL x, ivec4 exponent)
{
    ivec4 part = exponent >> 1;
    FG_EXACT(halfway, x * FG_POWER_OF_TWO(part));
    return halfway * FG_POWER_OF_TWO(exponent - part);
}

// a + b is the result plus the error, if a is zero or has no smaller an exponent than b.
FG_REAL fg_ordered_sum(FG_REAL a, FG_REAL b, out FG_REAL error)
{
    FG_EXACT(sum, a + b);
    FG_EXACT(added, sum - a);
    FG_EXACT(lost, b - added);
    error = lost;
    return sum;
}

// a * b is the result plus the error, by Dekker's method: fma() need not be fused.
FG_REAL fg_exact_product(FG_REAL a, FG_REAL b, out FG_REAL error)
{
    FG_REAL a_high = fg_leading_part(a), b_high = fg_leading_part(b);
    FG_EXACT(a_low, a - a_high);
    FG_EXACT(b_low, b - b_high);
    FG_EXACT(product, a * b);
    FG_EXACT(first, a_high * b_high - product);
    FG_EXACT(second, a_high * b_low + first);
    FG_EXACT(third, a_low * b_high + second);
    error = a_low * b_low + third;
    return product;
}

// total - a * b, where the two nearly cancel.
FG_REAL fg_residual(FG_REAL total, FG_REAL a, FG_REAL b)
{
    FG_REAL error, product = fg_exact_product(a, b, error);
    FG_EXACT(difference, total - product);
    return difference - error;
}
