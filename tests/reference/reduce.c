#include "reference/reduce.h"

#include <math.h>

static void search(double value, int64_t index, bool beats, double *best, int64_t *best_index)
{
    if (*best_index < 0 || (!isnan(*best) && (beats || isnan(value)))) {
        *best = value;
        *best_index = index;
    }
}

struct reference_stats reference_reduce(const double *values, size_t count, size_t step,
                                        bool skip_nan)
{
    struct reference_stats stats = {.min = NAN, .max = NAN, .argmin = -1, .argmax = -1};
    long double sum = 0, magnitudes = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = values[i * step];
        stats.nans += isnan(value) != 0;
        stats.infs += isinf(value) != 0;
        if (skip_nan && isnan(value))
            continue;
        stats.count++;
        sum += value;
        magnitudes += fabs(value);
        search(value, (int64_t)i, value < stats.min, &stats.min, &stats.argmin);
        search(value, (int64_t)i, value > stats.max, &stats.max, &stats.argmax);
    }
    const long double divisor = stats.count ? (long double)stats.count : NAN, mean = sum / divisor;
    for (size_t i = 0; i < count; i++)
        if (!skip_nan || !isnan(values[i * step]))
            squares += (values[i * step] - mean) * (values[i * step] - mean);
    stats.sum = (double)sum;
    stats.mean = (double)mean;
    stats.var = (double)(squares / divisor);
    stats.std = (double)sqrtl(squares / divisor);
    stats.sum_of_magnitudes = (double)magnitudes;
    stats.mean_magnitude = (double)(magnitudes / divisor);
    return stats;
}
