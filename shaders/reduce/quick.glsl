// Sums in the device's own floating point, of the type NUMBER. They are fast and mostly right, and
// tell when they are not, so that the series can be summed again in reals.
//
// BYTES      the size of the values
// SOFTWARE   1 on a CPU, where doubles cost no more than floats
#include <fragma/compensated.glsl>
#include <fragma/reduce/value.glsl>

#define HAS_DOUBLES (FG_ES == 0 && __VERSION__ >= 400)
// Whether a number can hold a value at all.
#define QUICK (BYTES < 8 || HAS_DOUBLES)
// Whether it has so many bits to spare that sums need no compensation.
#define ROOMY (BYTES < 8 && HAS_DOUBLES && SOFTWARE == 1)

#if HAS_DOUBLES && (BYTES == 8 || ROOMY)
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

// For a float, or with ROOMY any value.
NUMBER number_of_value(uvec2 value, ivec2 type)
{
    if (type.x != FLOAT)
        return type.x == SIGNED ? NUMBER(int(value.y)) : NUMBER(value.y);
    return BYTES == 8 ? number_of(value) : NUMBER(uintBitsToFloat(value.y));
}

uvec4 real_of_number(NUMBER number)
{
    return real_of_value(value_of(number), NUMBER_TYPE);
}

// Where no value reaches this magnitude, the denormals that drivers flush could matter.
const int TINY = BYTES == 8 ? 128 << 20 : 64 << 23;

struct quick_sum {
    NUMBER high, low;
    int largest; // What quick_note() has seen.
};

const quick_sum QUICK_ZERO = quick_sum(NUMBER(0), NUMBER(0), 0);

// Takes the magnitude_of() a term, in the type of the values. With ROOMY it only matters whether
// the largest is tiny, which the OR of all tells sooner.
void quick_note(inout quick_sum sum, int magnitude)
{
#if ROOMY
    sum.largest |= magnitude;
#else
    sum.largest = max(sum.largest, magnitude);
#endif
}

void quick_add(inout quick_sum sum, NUMBER term)
{
#if ROOMY
    sum.high += term;
#else
    fg_accumulate(sum.high, sum.low, term);
#endif
}

// Call this at least every 16 terms. It keeps `low` small, and with it the error: n terms err by
// n * 2^-44 of their magnitudes at most, in floats.
void quick_settle(inout quick_sum sum)
{
#if !ROOMY
    sum.high = fg_two_sum(sum.high, sum.low, sum.low);
#endif
}

bool quick_is_tiny(quick_sum sum)
{
    return sum.largest > 0 && sum.largest < TINY;
}

// Fails on tiny terms, on what may be an overflow, and where the compiler has interfered.
bool quick_total(quick_sum sum, out uvec4 total)
{
    total = real_of_number(sum.high);
#if !ROOMY
    total = real_add(total, real_of_number(sum.low));
    if (!real_is_finite(total))
        return false;
#endif
    return !quick_is_tiny(sum) && numbers_work();
}
