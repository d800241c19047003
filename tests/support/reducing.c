#include "support/reducing.h"

#include "reference/reduce.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static double draw_integer(double unit, fragma_type type, enum flavour flavour)
{
    const bool is_signed = type_in_shader(type) == FRAGMA_I32 || type == FRAGMA_I64;
    const double level = floor(unit * unit * 3);
    const double top = ldexp(1, 8 * (int)MIN(fragma_type_size(type), 4) - is_signed) - 1;
    if (flavour == ONE_MAGNITUDE && fragma_type_size(type) < 8)
        return top - level;
    if (flavour == SOME_INF && fragma_type_size(type) < 8)
        return is_signed ? level - top : level;
    return is_signed ? level - 1 : level;
}

static double draw(uint64_t *seed, fragma_type type, enum flavour flavour, int exponent)
{
    const double unit = random_unit(seed);
    if (flavour == FAR_FROM_ZERO)
        return (fragma_type_size(type) == 1 ? 100 : 10000) + unit * 3.46;
    if (!type_is_float(type))
        return draw_integer(unit, type, flavour);
    if (flavour == FEW_LEVELS)
        return floor(unit * 3);
    if (flavour == ONE_MAGNITUDE)
        return ldexp(unit - 0.3, exponent);
    if (random_between(seed, 0, 200) == 0)
        return flavour == SOME_NAN ? NAN : unit < 0.3 ? -INFINITY : INFINITY;
    return unit - 0.5;
}

struct sample sample_flavoured(uint64_t *seed, struct shape shape, enum flavour flavour)
{
    const size_t size = fragma_type_size(shape.type), count = shape_bytes(shape) / size;
    const struct sample sample = {shape, count, malloc(count * size),
                                  malloc(count * sizeof(double))};
    assert_true(sample.data && sample.values);
    /* The ends of each type's range, denormals included, are where sums go wrong. */
    const int top = size == 8 ? 1000 : size == 4 ? 128 : 16;
    const int exponent =
        random_between(seed, 0, 2) ? random_between(seed, -top - 15, -top / 8) : top;
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = random_bits(seed);
        memcpy((char *)sample.data + i * size, &bits, size);
        if (flavour != ANY_BITS || !(fabs(value_get(sample.data, shape.type, i)) < 1e300))
            value_set(sample.data, shape.type, i, draw(seed, shape.type, flavour, exponent));
        sample.values[i] = value_get(sample.data, shape.type, i);
    }
    return sample;
}

static double expected(const struct reference_stats *wanted, uint32_t statistic, fragma_type type,
                       double *tolerance)
{
    const double share = fragma_type_size(type) == 8 ? ldexp(1, -50)
                         : type_is_float(type)       ? 1e-9
                                                     : 0;
    const double values[] = {wanted->sum,
                             wanted->mean,
                             wanted->min,
                             wanted->max,
                             wanted->var,
                             wanted->std,
                             (double)wanted->argmin,
                             (double)wanted->argmax,
                             (double)wanted->count,
                             (double)wanted->nans,
                             (double)wanted->infs};
    const double value = values[ilogb(statistic)];
    *tolerance = 0;
    if (statistic == FRAGMA_STAT_SUM)
        *tolerance = share * wanted->sum_of_magnitudes;
    if (statistic == FRAGMA_STAT_MEAN)
        *tolerance = (share + DBL_EPSILON) * wanted->mean_magnitude;
    if (statistic & (FRAGMA_STAT_VAR | FRAGMA_STAT_STD))
        *tolerance = (fragma_type_size(type) == 8 ? 1e-12 : 1e-6) * value;
    return value;
}

void check_stats(const fragma_stats *stats, struct sample sample, bool skip_nan)
{
    const struct shape shape = sample.shape;
    assert_int_equal(stats->channels, shape.channels);
    for (int c = 0; c < shape.channels; c++) {
        const struct reference_stats wanted =
            reference_reduce(sample.values + c, (size_t)shape.width * (size_t)shape.height,
                             (size_t)shape.channels, skip_nan);
        const int32_t *low = stats->argmin[c], *high = stats->argmax[c];
        const double got[] = {stats->sum[c],
                              stats->mean[c],
                              stats->min[c],
                              stats->max[c],
                              stats->var[c],
                              stats->std[c],
                              MAX(low[1] * shape.width + low[0], -1),
                              MAX(high[1] * shape.width + high[0], -1),
                              (double)stats->count[c],
                              (double)stats->nans[c],
                              (double)stats->infs[c]};
        for (size_t i = 0; i < COUNT_OF(got); i++) {
            double tolerance;
            const double value = expected(&wanted, 1U << i, shape.type, &tolerance);
            assert_near(got[i], stats->statistics >> i & 1 ? value : 0, tolerance);
        }
    }
}

void check_axis(fragma_array *array, struct sample sample, const fragma_reduce_desc *desc)
{
    const size_t width = (size_t)sample.shape.width, height = (size_t)sample.shape.height;
    const size_t channels = (size_t)sample.shape.channels;
    const bool rows = desc->axis == FRAGMA_COLLAPSE_X, columns = desc->axis == FRAGMA_COLLAPSE_Y;
    const size_t results = rows ? height : columns ? width : 1;
    fragma_array *result;
    fragma_array_info info = {.size = sizeof info};
    assert_ok(fragma_reduce_to_array(array, desc, &result));
    assert_ok(fragma_array_get_info(result, &info));
    assert_int_equal(info.width, columns ? width : 1);
    assert_int_equal(info.height, rows ? height : 1);
    if (!desc->type && desc->statistics & (FRAGMA_STAT_ARGMIN | FRAGMA_STAT_ARGMAX))
        assert_int_equal(info.type, FRAGMA_I64);
    double *got = read_values(result);
    for (size_t i = 0; i < results * channels; i++) {
        const double *first = sample.values + i / channels * channels * (rows ? width : 1);
        const struct reference_stats wanted =
            reference_reduce(first + i % channels, width * height / results,
                             channels * (columns ? width : 1), desc->skip_nan);
        double tolerance;
        const double value = expected(&wanted, desc->statistics, sample.shape.type, &tolerance);
        assert_near(got[i], value, tolerance);
    }
    free(got);
    fragma_array_destroy(result);
}
