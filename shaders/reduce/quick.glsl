// Compensated sums in the device's own floating point. They are fast and mostly right, and tell
// when they are not, so that the series can be summed again in reals.
//
// BYTES   the size of the values. Those of 8 bytes need doubles: QUICK is 0 where there are none.
#include <fragma/compensated.glsl>
#include <fragma/reduce/value.glsl>

#define QUICK (BYTES < 8 || (FG_ES == 0 && __VERSION__ >= 400))

#if BYTES == 8 && QUICK
#define NUMBER double
FG_DEFINE_SUMS(double)

const ivec2 NUMBER_TYPE = ivec2(FLOAT, 8);
const int NUMBER_DIGITS = 53, NUMBER_BIAS = 1023, NUMBER_EXPONENT_SHIFT = 20;

double number_of(uvec2 value)
{
    return packDouble2x32(value);
}

uvec2 value_of(double number)
{
    return unpackDouble2x32(number);
}

double number_of_long(uvec2 magnitude)
{
    return double(magnitude.y) * 4294967296.0 + double(magnitude.x);
}

// Also false on a driver whose doubles are floats in disguise.
bool numbers_work()
{
    double error, one = number_of(uvec2(1 + fg_held_zero, 0x3ff00000));
    double sum = fg_two_sum(number_of(uvec2(fg_held_zero, 0x3c000000)), one, error);
    return uvec4(value_of(sum), value_of(error)) == uvec4(1, 0x3ff00000, 0, 0x3c000000);
}
#else
#define NUMBER float

const ivec2 NUMBER_TYPE = ivec2(FLOAT, 4);
const int NUMBER_DIGITS = 24, NUMBER_BIAS = 127, NUMBER_EXPONENT_SHIFT = 23;

float number_of(uvec2 value)
{
    return uintBitsToFloat(value.y);
}

uvec2 value_of(float number)
{
    return uvec2(0u, floatBitsToUint(number));
}

float number_of_long(uvec2 magnitude)
{
    return float(magnitude.x);
}

bool numbers_work()
{
    return fg_compensation_works();
}
#endif

// What magnitude_of() gives for 2 to the power of `exponent`, or zero if that is too small.
int magnitude_of_power(int exponent)
{
    return clamp(exponent + NUMBER_BIAS, 0, 2 * NUMBER_BIAS) << NUMBER_EXPONENT_SHIFT;
}

// Where no term reaches this, the denormals that drivers flush could matter.
#define TINY magnitude_of_power(4 * NUMBER_DIGITS - NUMBER_BIAS - 32)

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

struct quick_sum {
    NUMBER high, low;
    int largest; // The largest magnitude_of() a term.
};

const quick_sum QUICK_ZERO = quick_sum(NUMBER(0), NUMBER(0), 0);

// Call this at least every 16 terms. It keeps `low` small, and with it the error: n terms err by
// n * 2^-44 of their magnitudes at most, in floats.
void quick_settle(inout quick_sum sum)
{
    sum.high = fg_two_sum(sum.high, sum.low, sum.low);
}

// Fails on overflow and infinity, on tiny terms, and where the compiler has interfered.
bool quick_total(quick_sum sum, out uvec4 total)
{
    total = real_add(real_of_value(value_of(sum.high), NUMBER_TYPE),
                     real_of_value(value_of(sum.low), NUMBER_TYPE));
    return real_is_finite(total) && (sum.largest >= TINY || sum.largest == 0) && numbers_work();
}
