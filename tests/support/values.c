#include "support/testing.h"

#include <math.h>

uint64_t random_bits(uint64_t *state)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    const uint64_t mixed = (*state ^ (*state >> 32)) * 0xd6e8feb86659fd93U;
    return mixed ^ (mixed >> 32);
}

int random_between(uint64_t *state, int low, int high)
{
    return (int)(low + (int64_t)(random_bits(state) % (uint64_t)((int64_t)high - low + 1)));
}

double random_unit(uint64_t *state)
{
    return ldexp((double)(random_bits(state) >> 11), -53);
}

static double from_half(uint16_t bits)
{
    const int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double value = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31)
        value = fraction ? NAN : INFINITY;
    return bits >> 15 ? -value : value;
}

static uint16_t to_half(double value)
{
    const int sign = signbit(value) ? 0x8000 : 0;
    if (!(fabs(value) < 65520))
        return (uint16_t)(sign | (isnan(value) ? 0x7e00 : 0x7c00));
    const int exponent = value == 0 ? -14 : MAX(ilogb(value), -14);
    return (uint16_t)(sign | ((exponent + 14) * 1024 + lrint(ldexp(fabs(value), 10 - exponent))));
}

#define INTEGER_TYPES(X)                                                                           \
    X(FRAGMA_U8, uint8_t)                                                                          \
    X(FRAGMA_U16, uint16_t)                                                                        \
    X(FRAGMA_U32, uint32_t)                                                                        \
    X(FRAGMA_U64, uint64_t)                                                                        \
    X(FRAGMA_I8, int8_t) X(FRAGMA_I16, int16_t) X(FRAGMA_I32, int32_t) X(FRAGMA_I64, int64_t)

double value_get(const void *data, fragma_type type, size_t index)
{
#define GET(name, c_type)                                                                          \
    case name:                                                                                     \
        return (double)((const c_type *)data)[index];
    switch (type) {
        INTEGER_TYPES(GET)
        GET(FRAGMA_F32, float)
        GET(FRAGMA_F64, double)
    default:
        return from_half(((const uint16_t *)data)[index]);
    }
}

void value_set(void *data, fragma_type type, size_t index, double value)
{
#define SET(name, c_type)                                                                          \
    case name:                                                                                     \
        ((c_type *)data)[index] =                                                                  \
            (c_type)(type == FRAGMA_F32 || type == FRAGMA_F64 ? value : rint(value));              \
        break;
    switch (type) {
        INTEGER_TYPES(SET)
        SET(FRAGMA_F32, float)
        SET(FRAGMA_F64, double)
    default:
        ((uint16_t *)data)[index] = to_half(value);
    }
}
