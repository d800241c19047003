// The spread of a series: the sum of the squared distances of its values from their mean.
#include <fragma/reduce/survey.glsl>

#if SMALL_INTEGERS
// The count times the spread is count * squares - sum^2, in which 64 bits lose nothing.
uvec4 spread_of(survey found, uvec4 sum)
{
    uint count = uint(series_count), total = uint(abs(found.digit_sums.z));
    uvec2 scaled = long_product(found.squares.x, count) + uvec2(0u, found.squares.y * count);
    uvec2 difference = long_add(scaled, long_negate(long_product(total, total)));
    return real_divide(real_of_long(difference), real_of_long(uvec2(count, 0u)));
}
#else
#if ROOMY
// The origin is one of the values, so the subtraction cancels 12 of the 53 bits at most.
bool quick_spread(survey found, uvec4 mean, out uvec4 spread)
{
    double count = double(max(series_count - found.nans, 1));
    double excess = found.distances * found.distances / count;
    spread = real_of_number(found.squared_distances - excess);
    return real_is_finite(spread) && !quick_is_tiny(found.sum) && numbers_work();
}
#elif QUICK
// What magnitude_of() gives for 2 to the power of `exponent`, or zero if that is too small.
int magnitude_of_power(int exponent)
{
    return clamp(exponent + NUMBER_BIAS, 0, 2 * NUMBER_BIAS) << NUMBER_EXPONENT_SHIFT;
}

// A real as the sum of two numbers, which are zero if it is tiny.
void split_real(uvec4 real, out NUMBER high, out NUMBER low)
{
    const int SPARE = 64 - NUMBER_DIGITS, REST = SPARE < NUMBER_DIGITS ? SPARE : NUMBER_DIGITS;
    NUMBER scale = number_of(uvec2(0u, uint(magnitude_of_power(int(real.z) + 63)) | real.w << 31));
    NUMBER unit = number_of(uvec2(0, magnitude_of_power(1 - NUMBER_DIGITS)));
    uvec2 rest = long_right(long_left(real.xy, NUMBER_DIGITS), 64 - REST);
    high = number_of_long(long_right(real.xy, SPARE)) * unit * scale;
    low = number_of_long(rest) * (unit / float(1 << REST)) * scale;
}

NUMBER mean_high, mean_low;

// Each step is exact where the next one cancels. An integer goes in two parts of one sign, each of
// which a number holds.
NUMBER deviation(uvec2 value)
{
#if KIND == FLOAT
    FG_PRECISE NUMBER difference = FG_KEEP(number_of(value) - mean_high) - mean_low;
    return skipping && value_is_nan(value, TYPE) ? NUMBER(0) : difference;
#else
    bool negative = KIND == SIGNED && int(value.y) < 0;
    uvec2 magnitude = long_right(negative ? long_negate(value) : value, 64 - 8 * BYTES);
    uvec2 rest = magnitude & uvec2(0x7ffu, 0u);
    NUMBER side = NUMBER(negative ? -1.0 : 1.0);
    FG_PRECISE NUMBER most = FG_KEEP(side * number_of_long(magnitude - rest) - mean_high);
    FG_PRECISE NUMBER difference = FG_KEEP(most + side * NUMBER(int(rest.x))) - mean_low;
    return difference;
#endif
}

// Squares cannot cancel, so a plain sum of a few loses little.
#define ADD_SQUARE(value, index) (one = deviation(value), few += one * one)

// Reads the series again, from the cache, so that squares are taken about its own mean.
bool quick_spread(survey found, uvec4 mean, out uvec4 spread)
{
    split_real(mean, mean_high, mean_low);
    NUMBER high = NUMBER(0), low = NUMBER(0), few = NUMBER(0), one;
    SWEEP(ADD_SQUARE, (fg_accumulate(high, low, few), few = NUMBER(0)))
    spread = real_of_number(high + low + few);
    // Squares that underflow matter only to a spread below 2^LEAST. Where a value is large enough
    // to be further than that from any other, such a spread is a true zero.
    const int LEAST = 2 * NUMBER_DIGITS - NUMBER_BIAS - 4;
    bool tiny = magnitude_of(value_of(high + few)) < magnitude_of_power(LEAST) &&
                found.sum.largest > 0 &&
                found.sum.largest < magnitude_of_power(LEAST / 2 + NUMBER_DIGITS + 2);
    return real_is_finite(spread) && !tiny && numbers_work();
}
#endif

uvec4 spread_of(survey found, uvec4 sum)
{
    uvec4 mean = real_mean(sum, uvec2(series_count - found.nans, 0), TYPE), spread = REAL_ZERO;
    bool done = !real_is_finite(mean);
#if QUICK
    done = quick_spread(found, mean, spread) || done;
    spread = done ? spread : REAL_ZERO;
#endif
    for (int index = done ? series_count : 0; index < series_count; index++) {
        uvec4 difference = real_subtract(real_of_value(value_at(index), TYPE), mean);
        difference = real_is_finite(difference) ? difference : REAL_ZERO;
        spread = real_add(spread, real_multiply(difference, difference));
    }
    return spread;
}
#endif
