/* Statistics against the reference, over types, shapes, magnitudes and limits. */
#include "support/testing.h"

#include "reference/reduce.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum flavour { ANY_BITS, FEW_LEVELS, FAR_FROM_ZERO, ONE_MAGNITUDE, SOME_NAN, SOME_INF, FLAVOURS };

struct sample {
    struct shape shape;
    void *bytes;
    double *values;
};

static double draw(uint64_t *seed, fragma_type type, enum flavour flavour, int exponent)
{
    const double unit = random_unit(seed);
    if (flavour == FAR_FROM_ZERO)
        return (fragma_type_size(type) == 1 ? 100 : 10000) + unit * 3.46;
    if (flavour == FEW_LEVELS || !type_is_float(type))
        return floor(unit * 3);
    if (flavour == ONE_MAGNITUDE)
        return ldexp(unit - 0.3, exponent);
    if (random_between(seed, 0, 200) == 0)
        return flavour == SOME_NAN ? NAN : unit < 0.3 ? -INFINITY : INFINITY;
    return unit - 0.5;
}

static struct sample make_sample(uint64_t *seed, struct shape shape, enum flavour flavour)
{
    const size_t size = fragma_type_size(shape.type), count = shape_bytes(shape) / size;
    const struct sample sample = {shape, malloc(count * size), malloc(count * sizeof(double))};
    assert_true(sample.bytes && sample.values);
    /* The ends of each type's range, denormals included, are where sums go wrong. */
    const int top = size == 8 ? 1000 : size == 4 ? 128 : 16;
    const int exponent =
        random_between(seed, 0, 1) ? top : random_between(seed, -top - 15, -top / 4);
    for (size_t i = 0; i < count; i++) {
        const uint64_t bits = random_bits(seed);
        memcpy((char *)sample.bytes + i * size, &bits, size);
        if (flavour != ANY_BITS || !(fabs(value_get(sample.bytes, shape.type, i)) < 1e300))
            value_set(sample.bytes, shape.type, i, draw(seed, shape.type, flavour, exponent));
        sample.values[i] = value_get(sample.bytes, shape.type, i);
    }
    return sample;
}

static void free_sample(struct sample sample)
{
    free(sample.bytes);
    free(sample.values);
}

/* Wide, tall or small: each meets other series and merges. */
static struct shape random_shape(uint64_t *seed, int channels, fragma_type type)
{
    const int form = random_between(seed, 0, 2);
    return (struct shape){random_between(seed, 1, form == 0 ? 2500 : 7),
                          random_between(seed, 1, form == 1 ? 700 : 5), channels, type};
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

static void check_stats(const fragma_stats *stats, struct sample sample, bool skip_nan)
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

static fragma_stats stats_of(fragma_context *context, struct shape shape, const void *data,
                             uint32_t statistics, bool skip_nan)
{
    fragma_array *array = make_array(context, shape, data);
    fragma_stats stats = {.size = sizeof stats};
    assert_ok(fragma_reduce(
        array, FRAGMA_DESC(reduce, .statistics = statistics, .skip_nan = skip_nan), &stats));
    fragma_array_destroy(array);
    assert_int_equal(stats.statistics, statistics ? statistics : FRAGMA_STAT_INFS * 2 - 1);
    return stats;
}

static fragma_stats row_stats(void **state, fragma_type type, int count, const void *data)
{
    return stats_of(*state, (struct shape){count, 1, 1, type}, data, 0, false);
}

static void every_type_agrees_with_the_reference(void **state)
{
    /* Channels are 0 for any number that shares one shader. */
    const struct {
        fragma_type type;
        int channels;
        uint32_t statistics;
    } cases[] = {{FRAGMA_U8, 1, 0},  {FRAGMA_U8, 3, 0},
                 {FRAGMA_I8, 4, 0},  {FRAGMA_U16, 1, 0},
                 {FRAGMA_I16, 2, 0}, {FRAGMA_U32, 1, 0},
                 {FRAGMA_I32, 1, 0}, {FRAGMA_F16, 1, 0},
                 {FRAGMA_F32, 1, 0}, {FRAGMA_F32, 0, 0},
                 {FRAGMA_F64, 0, 0}, {FRAGMA_I64, 0, 0},
                 {FRAGMA_U64, 0, 0}, {FRAGMA_F32, 1, FRAGMA_STAT_SUM}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (int round = 0; round < FLAVOURS * (type_is_float(cases[i].type) ? 4 : 1); round++) {
            const int channels =
                cases[i].channels ? cases[i].channels : random_between(&seed, 2, 4);
            const bool skip_nan = !cases[i].statistics && round / FLAVOURS % 2;
            const struct shape shape = random_shape(&seed, channels, cases[i].type);
            const struct sample sample =
                make_sample(&seed, shape, (enum flavour)(round % FLAVOURS));
            const fragma_stats stats =
                stats_of(*state, shape, sample.bytes, cases[i].statistics, skip_nan);
            check_stats(&stats, sample, skip_nan);
            free_sample(sample);
        }
    }
}

static void check_axis(fragma_array *array, struct sample sample, const fragma_reduce_desc *desc)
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

static void axes_agree_with_the_reference(void **state)
{
    uint64_t seed = 2;
    for (int round = 0; round < 18; round++) {
        const bool floats = round % 3 != 0;
        const struct shape shape = random_shape(&seed, 3, floats ? FRAGMA_F32 : FRAGMA_I16);
        const struct sample sample =
            make_sample(&seed, shape, (enum flavour)random_between(&seed, 0, FLAVOURS - 1));
        fragma_array *array = make_array(*state, shape, sample.bytes);
        for (uint32_t statistic = 1; statistic <= FRAGMA_STAT_INFS; statistic *= 2) {
            const bool rounded = floats && statistic & (FRAGMA_STAT_SUM | FRAGMA_STAT_MEAN |
                                                        FRAGMA_STAT_VAR | FRAGMA_STAT_STD);
            check_axis(array, sample,
                       FRAGMA_DESC(reduce, .statistics = statistic, .skip_nan = round % 2,
                                   .axis = (fragma_collapse)random_between(&seed, 0, 2),
                                   .type = rounded ? FRAGMA_F64 : FRAGMA_TYPE_DEFAULT));
        }
        fragma_array_destroy(array);
        free_sample(sample);
    }
}

static void limits_do_not_change_a_bit(void **state)
{
    fragma_context *small = open_context(
        FRAGMA_DESC(context, .max_texture = 16, .max_memory = 64 << 10, .tile_ms = 0.05));
    uint64_t seed = 3;
    for (int round = 0; round < 6; round++) {
        const struct shape shape = {random_between(&seed, 100, 3000), random_between(&seed, 2, 9),
                                    2 + round % 3, FRAGMA_F32};
        const struct sample sample = make_sample(&seed, shape, (enum flavour)round);
        const fragma_stats whole = stats_of(*state, shape, sample.bytes, 0, true);
        const fragma_stats paged = stats_of(small, shape, sample.bytes, 0, true);
        check_stats(&paged, sample, true);
        assert_memory_equal(&whole, &paged, sizeof whole);

        fragma_array *array = make_array(small, shape, sample.bytes);
        check_axis(array, sample,
                   FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_ARGMAX,
                               .axis = round ? FRAGMA_COLLAPSE_X : FRAGMA_COLLAPSE_Y));
        fragma_array_destroy(array);
        free_sample(sample);
    }
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(small, &counters));
    assert_true(counters.pages > 6);
    close_context(small);
}

static void long_rows_are_woven_without_loss(void **state)
{
    uint64_t seed = 4;
    for (int rest = 1; rest < 20; rest += 9) {
        const struct shape shape = {(1 << 18) + rest, 1, 1, rest == 10 ? FRAGMA_U8 : FRAGMA_F32};
        const struct sample sample = make_sample(&seed, shape, FAR_FROM_ZERO);
        const fragma_stats stats = stats_of(*state, shape, sample.bytes, 0, false);
        check_stats(&stats, sample, false);
        free_sample(sample);
    }
}

static void known_answers(void **state)
{
    const struct shape large = {71194, 32, 1, FRAGMA_F32};
    float *values = malloc(shape_bytes(large));
    assert_non_null(values);
    for (int i = 0; i < large.width * large.height; i++)
        values[i] = 1;
    assert_near(stats_of(*state, large, values, FRAGMA_STAT_SUM, false).sum[0], 2278208, 0);

    for (int i = 0; i < 10000; i++)
        values[i] = (float)i;
    assert_near(row_stats(state, FRAGMA_F32, 10000, values).sum[0], 49995000, 0);

    for (int i = 0; i < 10000; i++)
        values[i] = 0.1F;
    assert_near(row_stats(state, FRAGMA_F32, 10000, values).var[0], 0, 0);

    for (int i = 0; i < 15; i++)
        values[i] = i < 14 ? -7.0F : -2.0F;
    const fragma_stats negative =
        stats_of(*state, (struct shape){5, 3, 1, FRAGMA_F32}, values, 0, false);
    assert_near(negative.max[0], -2, 0);
    assert_near(negative.sum[0], -100, 0);
    assert_true(negative.argmax[0][0] == 4 && negative.argmax[0][1] == 2);
    free(values);
}

static void floats_at_their_edges(void **state)
{
    const fragma_stats huge =
        row_stats(state, FRAGMA_F32, 4, (float[]){FLT_MAX, FLT_MAX, FLT_MAX, -FLT_MAX});
    assert_near(huge.sum[0], 2.0 * FLT_MAX, 0);

    const fragma_stats tiny = row_stats(state, FRAGMA_F32, 3, (float[]){0, 0x3p-149F, -0x1p-149F});
    assert_near(tiny.sum[0], 0x2p-149, 0);
    assert_true(tiny.argmax[0][0] == 1 && tiny.argmin[0][0] == 2);

    const fragma_stats zeros = row_stats(state, FRAGMA_F32, 2, (float[]){-0.0F, 0});
    assert_true(zeros.argmin[0][0] == 0 && zeros.argmax[0][0] == 0 && signbit(zeros.max[0]));

    const fragma_stats wide = row_stats(state, FRAGMA_F64, 2, (double[]){1e15 + 1, 1e15 + 2});
    assert_near(wide.var[0], 0.25, 0);

    const fragma_stats none =
        stats_of(*state, (struct shape){2, 1, 1, FRAGMA_F32}, (float[]){NAN, -NAN}, 0, true);
    assert_true(none.sum[0] == 0 && isnan(none.mean[0]) && isnan(none.min[0]) &&
                isnan(none.std[0]));
    assert_true(none.count[0] == 0 && none.nans[0] == 2 && none.argmax[0][1] == -1);
}

static void integers_are_exact(void **state)
{
    int32_t eight[8];
    for (size_t i = 0; i < COUNT_OF(eight); i++)
        eight[i] = INT32_MAX;
    const fragma_int128 sum = row_stats(state, FRAGMA_I32, 8, eight).exact_sum[0];
    assert_true(sum.low == 17179869176 && sum.high == 0);

    const fragma_stats low =
        row_stats(state, FRAGMA_I64, 3, (int64_t[]){INT64_MIN + 1, INT64_MIN, INT64_MIN + 2});
    assert_true(low.exact_sum[0].high == -2 && low.exact_sum[0].low == (UINT64_C(1) << 63) + 3);
    assert_true(low.exact_max[0].high == -1 && low.exact_max[0].low == (UINT64_C(1) << 63) + 2);

    const fragma_stats high = row_stats(state, FRAGMA_U64, 2, (uint64_t[]){UINT64_MAX, 5});
    assert_true(high.exact_sum[0].high == 1 && high.exact_sum[0].low == 4);
}

/* The sum of two values, as an array of `type`. */
static fragma_status sum_as(void **state, fragma_type input, const void *pair, fragma_type type,
                            double *sum)
{
    fragma_array *array = make_array(*state, (struct shape){2, 1, 1, input}, pair), *result;
    const fragma_status status =
        fragma_reduce_to_array(array, FRAGMA_DESC(reduce, .type = type), &result);
    if (status == FRAGMA_OK) {
        double *values = read_values(result);
        *sum = values[0];
        free(values);
    }
    fragma_array_destroy(result);
    fragma_array_destroy(array);
    return status;
}

static void results_round_to_their_type_or_are_refused(void **state)
{
    uint64_t seed = 5;
    double got, rounded;
    for (int round = 0; round < 120; round++) {
        const fragma_type type = round % 2 ? FRAGMA_F16 : FRAGMA_F32;
        const int top = round % 2 ? 16 : 128;
        /* Few bits make ties, and the exponents reach denormals and overflow. */
        const double value =
            ldexp(random_between(&seed, -top * top * 4096, top * top * 4096) >> (round % 13),
                  round % 4 < 2 ? top - 16 - top / 16 : -top - 16 - top / 12);
        assert_ok(sum_as(state, FRAGMA_F64, (double[]){value, 0}, type, &got));
        value_set(&rounded, type, 0, value);
        assert_near(got, value_get(&rounded, type, 0), 0);
    }

    const struct {
        fragma_type type;
        double value, wanted; /* NaN where it does not fit. */
    } cases[] = {
        {FRAGMA_U8, 254.5, 254},        {FRAGMA_U8, 255.4, 255},   {FRAGMA_U8, 255.5, NAN},
        {FRAGMA_U8, -0.5, 0},           {FRAGMA_U8, -0.6, NAN},    {FRAGMA_I8, -128, -128},
        {FRAGMA_I8, -129, NAN},         {FRAGMA_I16, 32768, NAN},  {FRAGMA_I32, NAN, NAN},
        {FRAGMA_I64, -0x1p63, -0x1p63}, {FRAGMA_I64, 0x1p63, NAN}, {FRAGMA_U64, 0x1p63, 0x1p63},
        {FRAGMA_U64, 0x1p64, NAN},      {FRAGMA_U32, 1e-300, 0},   {FRAGMA_F64, 5e-324, 5e-324}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        got = NAN;
        const fragma_status status =
            sum_as(state, FRAGMA_F64, (double[]){cases[i].value, 0}, cases[i].type, &got);
        assert_int_equal(status, isnan(cases[i].wanted) ? FRAGMA_ERROR_OVERFLOW : FRAGMA_OK);
        assert_near(got, cases[i].wanted, 0);
    }
    assert_fails(sum_as(state, FRAGMA_I64, (int64_t[]){INT64_MAX, 1}, FRAGMA_TYPE_DEFAULT, &got),
                 FRAGMA_ERROR_OVERFLOW, "i64 cannot hold 1 ");
}

static void a_job_delivers_when_it_is_done(void **state)
{
    fragma_array *array =
        make_array(*state, (struct shape){3, 1, 1, FRAGMA_F32}, (float[]){1, 2, 6});
    fragma_job *job;
    /* The struct of an older caller ends early. */
    fragma_stats stats = {.size = offsetof(fragma_stats, min), .min = {-1}};
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(fragma_reduce(array, FRAGMA_DESC(reduce, .job = job), &stats));
    fragma_array_destroy(array);
    assert_int_equal(stats.channels, 0);
    assert_ok(fragma_job_wait(job));
    assert_true(stats.mean[0] == 3 && stats.min[0] == -1);
    fragma_job_destroy(job);
}

static void bad_requests_are_refused(void **state)
{
    fragma_array *array = make_array(*state, (struct shape){3, 2, 1, FRAGMA_F32}, NULL), *result;
    fragma_array *wrong = make_array(*state, (struct shape){3, 1, 1, FRAGMA_F32}, NULL);
    fragma_stats stats = {.size = sizeof stats};
    const fragma_status refused = FRAGMA_ERROR_ARGUMENT;
    assert_fails(fragma_reduce(NULL, NULL, &stats), refused, "array is NULL");
    assert_fails(fragma_reduce(array, NULL, &(fragma_stats){0}), refused, "size");
    assert_fails(fragma_reduce(array, FRAGMA_DESC(reduce, .statistics = 1 << 11), &stats), refused,
                 "0x800");
    assert_fails(fragma_reduce(array, FRAGMA_DESC(reduce, .axis = FRAGMA_COLLAPSE_X), &stats),
                 refused, "fragma_reduce_to_array");
    assert_fails(fragma_reduce_to_array(array, FRAGMA_DESC(reduce, .statistics = 3), &result),
                 refused, "one statistic");
    assert_fails(fragma_reduce_to_array(array, FRAGMA_DESC(reduce, .axis = 3), &result), refused,
                 "axis 3");
    assert_fails(fragma_reduce_to_array(array, FRAGMA_DESC(reduce, .into = wrong), NULL), refused,
                 "3x1");
    fragma_array_destroy(array);
    fragma_array_destroy(wrong);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_type_agrees_with_the_reference),
                                       cmocka_unit_test(axes_agree_with_the_reference),
                                       cmocka_unit_test(limits_do_not_change_a_bit),
                                       cmocka_unit_test(long_rows_are_woven_without_loss),
                                       cmocka_unit_test(known_answers),
                                       cmocka_unit_test(floats_at_their_edges),
                                       cmocka_unit_test(integers_are_exact),
                                       cmocka_unit_test(results_round_to_their_type_or_are_refused),
                                       cmocka_unit_test(a_job_delivers_when_it_is_done),
                                       cmocka_unit_test(bad_requests_are_refused)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
