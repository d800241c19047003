// What math.glsl's functions need to know of doubles. f32.glsl has the contracts.

void fg_split_words(dvec4 x, out uvec4 low, out uvec4 high)
{
    uvec2 a = unpackDouble2x32(x.x), b = unpackDouble2x32(x.y);
    uvec2 c = unpackDouble2x32(x.z), d = unpackDouble2x32(x.w);
    low = uvec4(a.x, b.x, c.x, d.x);
    high = uvec4(a.y, b.y, c.y, d.y);
}

dvec4 fg_join_words(uvec4 low, uvec4 high)
{
    return dvec4(packDouble2x32(uvec2(low.x, high.x)), packDouble2x32(uvec2(low.y, high.y)),
                 packDouble2x32(uvec2(low.z, high.z)), packDouble2x32(uvec2(low.w, high.w)));
}

ivec4 fg_top_word(dvec4 x)
{
    uvec4 low, high;
    fg_split_words(x, low, high);
    return ivec4(high);
}

dvec4 fg_with_top_word(dvec4 x, ivec4 word)
{
    uvec4 low, high;
    fg_split_words(x, low, high);
    return fg_join_words(low, uvec4(word));
}

dvec4 fg_leading_part(dvec4 x)
{
    uvec4 low, high;
    fg_split_words(x, low, high);
    return fg_join_words(low & 0xf8000000u, high);
}

dvec4 fg_step_bits(dvec4 x, ivec4 change)
{
    uvec4 low, high;
    fg_split_words(x, low, high);
    uvec4 sum = low + uvec4(change);
    return fg_join_words(sum, high + uvec4(change >> 31) + uvec4(lessThan(sum, low)));
}

ivec4 fg_compare_bits(dvec4 x, dvec4 y)
{
    uvec4 x_low, x_high, y_low, y_high;
    fg_split_words(x, x_low, x_high);
    fg_split_words(y, y_low, y_high);
    ivec4 by_low = ivec4(greaterThan(x_low, y_low)) - ivec4(lessThan(x_low, y_low));
    return sign(2 * sign(ivec4(x_high - y_high)) + by_low);
}

// The top word without its sign, made odd where the low word is not zero.
ivec4 fg_magnitude_word(dvec4 x)
{
    uvec4 low, high;
    fg_split_words(x, low, high);
    return (ivec4(high | min(low, 1u)) ^ fg_held_zero) & 0x7fffffff;
}

bvec4 fg_isnan(dvec4 x)
{
    return greaterThan(fg_magnitude_word(x), ivec4(0x7ff00000));
}

bvec4 fg_isinf(dvec4 x)
{
    return equal(fg_magnitude_word(x), ivec4(0x7ff00000));
}

// Words of the first 1,216 binary places of 2^-52 / (2 pi).
uvec4 fg_turn_digits(ivec4 at)
{
    const uint digits[38] = uint[38](
        0x00000000u, 0x0000028bu, 0xe60db939u, 0x1054a7f0u, 0x9d5f47d4u, 0xd377036du, 0x8a5664f1u,
        0x0e4107f9u, 0x458eaf7au, 0xef1586dcu, 0x91b8e909u, 0x374b8019u, 0x24bba827u, 0x464873f8u,
        0x77ac72c4u, 0xa69cfba2u, 0x08d7d4bau, 0xed1213a6u, 0x71c09ad1u, 0x7df904e6u, 0x4758e60du,
        0x4ce7d272u, 0x117e2ef7u, 0xe4a0ec7fu, 0xe25fff78u, 0x16603fbcu, 0xbc462d68u, 0x29b47db4u,
        0xd9fb3c9fu, 0x2c26dd3du, 0x18fd9a79u, 0x7fa8b5d4u, 0x9eeb1fafu, 0x97c5ecf4u, 0x1ce7de29u,
        0x4a4ba9afu, 0xed7ec47eu, 0x35742158u);
    return uvec4(digits[at.x], digits[at.y], digits[at.z], digits[at.w]);
}

// One digit of a product in base 2^32, as a signed number, so that no two digits cancel. The
// significand is `low` and `high`, and the other factor's digits from this place on are a, b and c.
ivec4 fg_product_digit(uvec4 low, uvec4 high, uvec4 a, uvec4 b, uvec4 c, inout dvec4 carry)
{
    uvec4 from_low, from_high, unused;
    umulExtended(low, b, from_low, unused);
    umulExtended(high, c, from_high, unused);
    dvec4 sum = carry + dvec4(low * a) + dvec4(from_low) + dvec4(high * b) + dvec4(from_high);
    carry = floor(sum * (1.0lf / 4294967296.0lf) + 0.5lf);
    return ivec4(sum - carry * 4294967296.0lf);
}

ivec4 fg_turns(dvec4 angle, out dvec4 rest)
{
    uvec4 low, high;
    fg_split_words(angle, low, high);
    ivec4 exponent = (ivec4(high >> 20) - 1023) & 1023, at = exponent >> 5, shift = exponent & 31;
    high = (high & 0xfffffu) | 0x100000u;
    uvec4 a = fg_turn_digits(at), b = fg_turn_digits(at + 1), c = fg_turn_digits(at + 2);
    uvec4 d = fg_turn_digits(at + 3), e = fg_turn_digits(at + 4), f = fg_turn_digits(at + 5);
    a = fg_funnel(a, b, shift);
    b = fg_funnel(b, c, shift);
    c = fg_funnel(c, d, shift);
    d = fg_funnel(d, e, shift);
    e = fg_funnel(e, f, shift);
    f = fg_funnel(f, fg_turn_digits(at + 6), shift);
    dvec4 carry = dvec4(0.0);
    rest = dvec4(fg_product_digit(low, high, d, e, f, carry)) * (1.0lf / 4294967296.0lf);
    rest = (rest + dvec4(fg_product_digit(low, high, c, d, e, carry))) * (1.0lf / 4294967296.0lf);
    rest = (rest + dvec4(fg_product_digit(low, high, b, c, d, carry))) * (1.0lf / 4294967296.0lf);
    return fg_product_digit(low, high, a, b, c, carry);
}

// (exp(r) - 1 - r) / r^2, for r from -0.35 to 0.35
dvec4 fg_exp_series(dvec4 r)
{
    dvec4 sum = r * 2.0915433598076003e-09lf + 2.5106262550879078e-08lf;
    sum = sum * r + 2.755727183153613e-07lf;
    sum = sum * r + 2.755725286336732e-06lf;
    sum = sum * r + 2.480158732699005e-05lf;
    sum = sum * r + 0.00019841269876840357lf;
    sum = sum * r + 0.0013888888888883332lf;
    sum = sum * r + 0.008333333333325551lf;
    sum = sum * r + 0.04166666666666667lf;
    sum = sum * r + 0.1666666666666667lf;
    return sum * r + 0.5lf;
}

// (2 atanh(r) - 2 r - 2 r^3 / 3) / r^5, for s from 0 to 0.0295
dvec4 fg_log_series(dvec4 s)
{
    dvec4 sum = s * 0.12916088513173332lf + 0.1328575731452747lf;
    sum = sum * s + 0.15385580823628317lf;
    sum = sum * s + 0.18181808164729227lf;
    sum = sum * s + 0.2222222227161022lf;
    sum = sum * s + 0.2857142857133739lf;
    return sum * s + 0.4000000000000003lf;
}

// (sin(r) - r) / r^3, for s from 0 to 1
dvec4 fg_sin_series(dvec4 s)
{
    dvec4 sum = s * -7.549371704181243e-13lf + 1.6057701922579786e-10lf;
    sum = sum * s - 2.5052099244914114e-08lf;
    sum = sum * s + 2.755731919201122e-06lf;
    sum = sum * s - 0.00019841269841216566lf;
    sum = sum * s + 0.0083333333333333lf;
    return sum * s - 0.16666666666666666lf;
}

// (cos(r) - 1) / r^2, for s from 0 to 1
dvec4 fg_cos_series(dvec4 s)
{
    dvec4 sum = s * 4.7173894321989566e-14lf - 1.1469738737883868e-11lf;
    sum = sum * s + 2.087674847675659e-09lf;
    sum = sum * s - 2.755731918411258e-07lf;
    sum = sum * s + 2.480158730148584e-05lf;
    sum = sum * s - 0.0013888888888888761lf;
    sum = sum * s + 0.041666666666666664lf;
    return sum * s - 0.5lf;
}

// (asin(r) - r) / r^3, for s from 0 to 0.25
dvec4 fg_asin_series(dvec4 s)
{
    dvec4 sum = s * 0.028169218060881414lf - 0.010749050339697808lf;
    sum = sum * s + 0.01603551434914882lf;
    sum = sum * s + 0.0078029494773533175lf;
    sum = sum * s + 0.011875494382636922lf;
    sum = sum * s + 0.013929652902326633lf;
    sum = sum * s + 0.017355259955786323lf;
    sum = sum * s + 0.02237204763174451lf;
    sum = sum * s + 0.03038194736709848lf;
    sum = sum * s + 0.044642857103423646lf;
    sum = sum * s + 0.07500000000020764lf;
    return sum * s + 0.1666666666666665lf;
}

// (atan(r) - r) / r^3, for s from 0 to 1
dvec4 fg_atan_series(dvec4 s)
{
    dvec4 sum = s * 1.806195461861215e-05lf - 0.00019996189377901382lf;
    sum = sum * s + 0.0010496035084968515lf;
    sum = sum * s - 0.0034958859739163094lf;
    sum = sum * s + 0.008368931178450162lf;
    sum = sum * s - 0.015535152475414177lf;
    sum = sum * s + 0.023696731580048622lf;
    sum = sum * s - 0.031277189066996385lf;
    sum = sum * s + 0.03749486812535247lf;
    sum = sum * s - 0.04260356632601652lf;
    sum = sum * s + 0.04737749579527779lf;
    sum = sum * s - 0.052579733342841106lf;
    sum = sum * s + 0.05881506877793656lf;
    sum = sum * s - 0.06666564699289104lf;
    sum = sum * s + 0.07692298971033217lf;
    sum = sum * s - 0.09090908590891934lf;
    sum = sum * s + 0.11111111093490827lf;
    sum = sum * s - 0.14285714285384132lf;
    sum = sum * s + 0.1999999999999753lf;
    return sum * s - 0.3333333333333333lf;
}
