/* Small integer helpers and checked sizes. */
#ifndef BASE_NUMBERS_H
#define BASE_NUMBERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

/* For a count of zero or more and a positive step. */
static inline int divide_up(int count, int step)
{
    return count / step + (count % step != 0);
}

static inline size_t round_up(size_t count, size_t step)
{
    return (count + step - 1) / step * step;
}

/* False where the product does not fit. */
static inline bool multiply_sizes(size_t a, size_t b, size_t *product)
{
    *product = a * b;
    return b == 0 || a <= SIZE_MAX / b;
}

#endif
