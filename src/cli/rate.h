/* Frame rates. */
#ifndef CLI_RATE_H
#define CLI_RATE_H

#include "cli/common.h"

/* Frames a second. Zeros are unknown. */
struct rate {
    int32_t numerator, denominator;
};

/* A fraction of positive numbers, in its lowest terms. */
struct rate rate_of(int32_t numerator, int32_t denominator);

/* The rate to three decimals; unknown where that is zero or too large. */
struct rate rate_near(double frames);

/* Reads "30", "29.97" or "30000/1001" into a struct rate, and fails as those of values.h do. */
fragma_status parse_rate(const char *word, void *rate);

#endif
