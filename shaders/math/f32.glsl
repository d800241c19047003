// What math.glsl's functions need to know of floats.

bvec4 fg_either(bvec4 a, bvec4 b)
{
    return notEqual(ivec4(a) | ivec4(b), ivec4(0));
}

bvec4 fg_both(bvec4 a, bvec4 b)
{
    return notEqual(ivec4(a) & ivec4(b), ivec4(0));
}

// The 32 bits that hold the sign and the exponent.
ivec4 fg_top_word(vec4 x)
{
    return floatBitsToInt(x);
}

vec4 fg_with_top_word(vec4 x, ivec4 word)
{
    return intBitsToFloat(word);
}

// The leading 12 bits, so that products of such parts are exact.
vec4 fg_leading_part(vec4 x)
{
    return intBitsToFloat(floatBitsToInt(x) & -4096);
}

// Adds 1 or -1 to the bits.
vec4 fg_step_bits(vec4 x, ivec4 change)
{
    return intBitsToFloat(floatBitsToInt(x) + change);
}

// -1, 0 or 1 as x is below, at or above y. Neither has its sign bit set.
ivec4 fg_compare_bits(vec4 x, vec4 y)
{
    return sign(floatBitsToInt(x) - floatBitsToInt(y));
}

// The 32 bits that start `shift` bits into the first word.
uvec4 fg_funnel(uvec4 first, uvec4 second, ivec4 shift)
{
    return (first << shift) | ((second >> 1) >> (31 - shift));
}

uvec4 fg_choose_bits(uvec4 otherwise, uvec4 chosen, uvec4 mask)
{
    return otherwise ^ ((otherwise ^ chosen) & mask);
}

// The angle's fraction of a whole turn, in units of 2^-32: an integer, and a rest within 1/2. The
// angle is at least 1. As Payne and Hanek showed, the significand need only be multiplied by a
// window of the digits of 1 / (2 pi): those before it give whole turns.
ivec4 fg_turns(vec4 angle, out vec4 rest)
{
    // The first 224 binary places of 2^-23 / (2 pi).
    const uint digits[7] = uint[7](
        0x00000051u, 0x7cc1b727u, 0x220a94feu, 0x13abe8fau, 0x9a6ee06du, 0xb14acc9eu, 0x21c820ffu);
    ivec4 bits = floatBitsToInt(angle), exponent = (bits >> 23) - 127;
    uvec4 far = uvec4((exponent << 25) >> 31), odd = uvec4((exponent << 26) >> 31);
    uvec4 a = fg_choose_bits(uvec4(digits[0]), uvec4(digits[2]), far);
    uvec4 b = fg_choose_bits(uvec4(digits[1]), uvec4(digits[3]), far);
    uvec4 c = fg_choose_bits(uvec4(digits[2]), uvec4(digits[4]), far);
    uvec4 d = fg_choose_bits(uvec4(digits[3]), uvec4(digits[5]), far);
    uvec4 e = fg_choose_bits(uvec4(digits[4]), uvec4(digits[6]), far);
    a = fg_choose_bits(a, b, odd);
    b = fg_choose_bits(b, c, odd);
    c = fg_choose_bits(c, d, odd);
    d = fg_choose_bits(d, e, odd);
    ivec4 shift = exponent & 31;
    uvec4 first = fg_funnel(a, b, shift), second = fg_funnel(b, c, shift);
    uvec4 third = fg_funnel(c, d, shift);

    // GLSL 3.30 has no high half of a product. Floats come within 1/100 of it, and the low half
    // then tells the integer.
    ivec4 significand = (bits & 0x7fffff) | 0x800000;
    uvec4 factor = uvec4(significand), upper = factor * (second >> 24);
    vec4 scaled = vec4(significand) * (1.0 / 4294967296.0);
    ivec4 low = ivec4(factor * second) + ivec4(scaled * vec4(ivec4(third >> 1)) * 2.0);
    rest = vec4(low) * (1.0 / 4294967296.0);
    vec4 lower = vec4(ivec4(upper & 255u)) * (1.0 / 256.0) +
                 scaled * vec4(ivec4(second & 0xffffffu));
    return ivec4(factor * first + (upper >> 8)) + ivec4(lower - rest + 0.5);
}

// Each polynomial interpolates its function at the Chebyshev nodes of the interval, as mpmath's
// chebyfit() does. s is the square of r.

// (exp(r) - 1 - r) / r^2, for r from -0.35 to 0.35
vec4 fg_exp_series(vec4 r)
{
    vec4 sum = r * 0.0001989197 + 0.0013934532;
    sum = sum * r + 0.0083333105;
    sum = sum * r + 0.041666456;
    sum = sum * r + 0.16666667;
    return sum * r + 0.5;
}

// (2 atanh(r) - 2 r - 2 r^3 / 3) / r^5, for s from 0 to 0.0295
vec4 fg_log_series(vec4 s)
{
    vec4 sum = s * 0.23049964 + 0.28562197;
    return sum * s + 0.40000015;
}

// (sin(r) - r) / r^3, for s from 0 to 1
vec4 fg_sin_series(vec4 s)
{
    vec4 sum = s * 2.7060669e-06 - 0.00019838175;
    sum = sum * s + 0.008333327;
    return sum * s - 0.16666667;
}

// (cos(r) - 1) / r^2, for s from 0 to 1
vec4 fg_cos_series(vec4 s)
{
    vec4 sum = s * 2.4256145e-05 - 0.0013885491;
    sum = sum * s + 0.041666597;
    return sum * s - 0.5;
}

// (asin(r) - r) / r^3, for s from 0 to 0.25
vec4 fg_asin_series(vec4 s)
{
    vec4 sum = s * 0.033690847 + 0.017149238;
    sum = sum * s + 0.031100662;
    sum = sum * s + 0.044599403;
    sum = sum * s + 0.07500094;
    return sum * s + 0.16666666;
}

// (atan(r) - r) / r^3, for s from 0 to 1
vec4 fg_atan_series(vec4 s)
{
    vec4 sum = s * -0.0023869972 + 0.013507771;
    sum = sum * s - 0.03587154;
    sum = sum * s + 0.06250169;
    sum = sum * s - 0.0865688;
    sum = sum * s + 0.110337645;
    sum = sum * s - 0.14278568;
    sum = sum * s + 0.1999974;
    return sum * s - 0.3333333;
}
