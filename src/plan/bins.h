/* The bins of a histogram, as numpy.histogram draws them, and how a shader finds a value's bin.
 *
 * A shader compares keys: 32 bits that order as the values do. A signed integer has its top bit
 * flipped; so has a positive f32, and a negative one has all its bits flipped. */
#ifndef PLAN_BINS_H
#define PLAN_BINS_H

#include "base/shape.h"

struct bins {
    int count;
    double low, high;
    fragma_type type; /* Of the array. */
};

/* Edge 0 to `count`. Those of f16 and f32 data are rounded to that type, as in NumPy. */
double bins_edge(const struct bins *bins, int index);

/* A run of bins. With x as the float itself, or as an integer's key less `first_key`, a value's
 * bin is within `margin` of (x - origin) * scale. Where that leaves doubt, a search from the lower
 * end tries strides from `first_stride` down to 1. */
struct band {
    uint32_t first_key, last_key; /* The values that count. None if the first is the greater. */
    uint32_t last_bin;            /* The last that a value can fall in. */
    uint32_t first_stride;
    float origin, scale, margin;
    uint32_t unused;
};

/* For a type of up to 32 bits. Plans `count` bins from bin `first`, and gives the least key of
 * each. */
struct band bins_band(const struct bins *bins, int first, int count, uint32_t *thresholds);

#endif
