/* Statistics by the textbook, in long double. */
#ifndef REFERENCE_REDUCE_H
#define REFERENCE_REDUCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct reference_stats {
    double sum, mean, min, max, var, std;
    double sum_of_magnitudes, mean_magnitude;
    int64_t argmin, argmax; /* -1 where every value was skipped. */
    uint64_t count, nans, infs;
};

/* Of `count` values that lie `step` apart. */
struct reference_stats reference_reduce(const double *values, size_t count, size_t step,
                                        bool skip_nan);

#endif
