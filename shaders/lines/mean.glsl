// The products that turn the sums of window.glsl into means.

// Items that were cut from either end of the window, all of them beyond the line.
uniform ivec2 excess;

uniform int divisor;
uniform vec2 reciprocal; // Of the divisor, as a pair. For floats, also of the gain and of 2.

#if COMBINER == INTS

#define repeated(quad, count) (quad) * uint(count)

// The remainder is exact, and mends the rounding.
uvec4 quotient(uvec4 sum)
{
    ivec4 mean = ivec4(floor(vec4(ivec4(sum)) * reciprocal.x));
    return uvec4(mean - ((divisor - 1 >> 1) - (ivec4(sum) - mean * divisor) >> 31));
}

#elif COMBINER == PAIRS

Quad multiply(Quad a, Quad b)
{
    vec4 low, high = fg_two_product(HIGH(a), HIGH(b), low);
    return PAIR(high, low + (HIGH(a) * LOW(b) + LOW(a) * HIGH(b)));
}

Quad repeated(Quad quad, int count)
{
    return only_if(count > 0, multiply(quad, pair_of_integers(uvec4(count), true)));
}

// Floats are rounded at half their size, since the high part alone might overflow.
Quad quotient(Quad sum)
{
    Quad mean = multiply(sum, PAIR(reciprocal.xxxx, reciprocal.yyyy));
#if IS_FLOAT(TARGET_TYPE)
    mean = PAIR((HIGH(mean) + finite_low(mean)) * 2.0, vec4(0.0));
#endif
    return mean;
}

#elif COMBINER == DOUBLES

uniform uvec4 wide_reciprocal; // Of the divisor and the gain, as a real.
uniform uvec2 double_reciprocal; // The same as an f64.

Quad repeated(Quad quad, int count)
{
    uvec4 times = real_of_long(uvec2(count, 0));
    SET_LANES(quad, k, f64_of_real(real_multiply(real_of_f64(LANE(quad, k)), times)))
    return only_if(count > 0, quad);
}

// Rounding must not carry a mean of finite numbers over to infinity.
uvec2 mean_of(uvec2 sum)
{
#if NATIVE_DOUBLES
    uvec2 mean = NATIVE(sum, *, double_reciprocal);
#else
    uvec2 mean = f64_of_real(real_multiply(real_of_f64(sum), wide_reciprocal));
#endif
    bvec2 finite = lessThan(ivec2(beyond_finite(sum, F64_TYPE), beyond_finite(mean, F64_TYPE)),
                            ivec2(0));
    return long_subtract(mean, uvec2(uint(finite.x != finite.y), 0u));
}

Quad quotient(Quad sum)
{
    SET_LANES(sum, k, mean_of(LANE(sum, k)))
    return sum;
}

#endif

#if DIVIDES
#define divide(sum) quotient(sum)
#else
#define divide(sum) sum
#endif
