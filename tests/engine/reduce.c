/* Statistics against the reference, over types, shapes, magnitudes and limits. */
#include "support/reducing.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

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

/* Wide, tall or small: each meets other series and merges. */
static struct shape random_shape(uint64_t *seed, struct shape format)
{
    const int form = random_between(seed, 0, 2);
    format.width = random_between(seed, 1, form == 0 ? 2500 : 7);
    format.height = random_between(seed, 1, form == 1 ? 500 : 3);
    return format;
}

static void check_whole(fragma_context *context, uint64_t *seed, struct shape shape, int round,
                        uint32_t statistics)
{
    struct sample sample = sample_flavoured(seed, shape, (enum flavour)(round % FLAVOURS));
    const bool skip_nan = !statistics && round / FLAVOURS % 2;
    const fragma_stats stats = stats_of(context, shape, sample.data, statistics, skip_nan);
    check_stats(&stats, sample, skip_nan);
    sample_free(&sample);
}

static void every_type_agrees_with_the_reference(void **state)
{
    static const struct shape formats[] = {
        {0, 0, 1, FRAGMA_U8},  {0, 0, 3, FRAGMA_I8},  {0, 0, 2, FRAGMA_U16},
        {0, 0, 2, FRAGMA_I32}, {0, 0, 1, FRAGMA_F16}, {0, 0, 1, FRAGMA_F32},
        {0, 0, 3, FRAGMA_F32}, {0, 0, 1, FRAGMA_F64}, {0, 0, 1, FRAGMA_I64}};
    uint64_t seed = 1;
    struct shape format;
    for (size_t i = 0; next_format(formats, COUNT_OF(formats), i, &format); i++)
        for (int round = 0; round < FLAVOURS * (format.type == FRAGMA_F32 ? 3 : 2); round++)
            check_whole(*state, &seed, random_shape(&seed, format), round, 0);
    format = (struct shape){0, 0, 1, FRAGMA_F32};
    for (int round = 0; round < FLAVOURS * 2; round++)
        check_whole(*state, &seed, random_shape(&seed, format), round, FRAGMA_STAT_SUM);
}

static void check_statistics_along(fragma_context *context, uint64_t *seed, struct shape shape,
                                   uint32_t statistics, fragma_reduce_desc desc)
{
    const uint32_t rounded = FRAGMA_STAT_SUM | FRAGMA_STAT_MEAN | FRAGMA_STAT_VAR | FRAGMA_STAT_STD;
    struct sample sample =
        sample_flavoured(seed, shape, (enum flavour)random_between(seed, 0, FLAVOURS - 1));
    fragma_array *array = make_array(context, shape, sample.data);
    for (desc.statistics = 1; desc.statistics <= statistics; desc.statistics *= 2) {
        desc.type = type_is_float(shape.type) && desc.statistics & rounded ? FRAGMA_F64 : 0;
        if (desc.statistics & statistics)
            check_axis(array, sample, &desc);
    }
    fragma_array_destroy(array);
    sample_free(&sample);
}

static void axes_agree_with_the_reference(void **state)
{
    uint64_t seed = 2;
    for (int round = 0; round < 12; round++) {
        const fragma_collapse axis = (fragma_collapse)(round % 3);
        struct shape shape = random_shape(&seed, (struct shape){0, 0, 3, FRAGMA_F32});
        shape.width = axis == FRAGMA_COLLAPSE_Y ? shape.width % 50 + 1 : shape.width;
        check_statistics_along(*state, &seed, shape, FRAGMA_STAT_INFS * 2 - 1,
                               *FRAGMA_DESC(reduce, .axis = axis, .skip_nan = round % 2));
    }
}

static void neighbouring_columns_share_fetches(void **state)
{
    const struct {
        fragma_type type;
        uint32_t statistics;
    } cases[] = {{FRAGMA_I16, FRAGMA_STAT_SUM}, {FRAGMA_F64, FRAGMA_STAT_SUM}};
    uint64_t seed = 6;
    for (size_t round = 0; round < COUNT_OF(cases) * 4; round++) {
        const struct shape shape = {random_between(&seed, 64, 80),
                                    random_between(&seed, 1, round % 2 ? 300 : 20),
                                    random_between(&seed, 1, 3), cases[round / 4].type};
        check_statistics_along(*state, &seed, shape, cases[round / 4].statistics,
                               *FRAGMA_DESC(reduce, .axis = FRAGMA_COLLAPSE_Y, .skip_nan = true));
    }
}

/* Where passes store in place these have a pass of their own. One column holds only denormals. */
static void columns_of_a_large_array_add_up(void **state)
{
    if (!stores_in_place(*state))
        return;
    const struct shape shape = {103, 861, 3, FRAGMA_F32};
    const enum flavour flavours[] = {ONE_MAGNITUDE, SOME_NAN, SOME_INF};
    uint64_t seed = 12;
    for (size_t i = 0; i < COUNT_OF(flavours); i++) {
        struct sample sample = sample_flavoured(&seed, shape, flavours[i]);
        for (size_t at = 100; at < sample.count; at += (size_t)shape.width * 3)
            sample_set(&sample, at, ldexp(random_between(&seed, -99, 999), -149));
        fragma_array *array = sample_array(*state, &sample, false);
        check_axis(array, sample,
                   FRAGMA_DESC(reduce, .statistics = FRAGMA_STAT_SUM, .axis = FRAGMA_COLLAPSE_Y,
                               .type = FRAGMA_F64));
        fragma_array_destroy(array);
        sample_free(&sample);
    }
}

static void limits_and_streaming_do_not_change_a_bit(void **state)
{
    fragma_context *small = open_context(
        FRAGMA_DESC(context, .max_texture = 16, .max_memory = 64 << 10, .tile_ms = 0.05));
    uint64_t seed = 3;
    for (int round = 0; round < FLAVOURS; round++) {
        const struct shape shape = {random_between(&seed, 100, 1500), random_between(&seed, 2, 6),
                                    3 + round % 2, FRAGMA_F32};
        struct sample sample = sample_flavoured(&seed, shape, (enum flavour)round);
        const fragma_stats whole = stats_of(*state, shape, sample.data, 0, true);
        const fragma_stats again = stats_of(*state, shape, sample.data, 0, true);
        fragma_stats paged = {.size = sizeof paged};
        fragma_array *stream = sample_array(small, &sample, true);
        assert_ok(fragma_reduce(stream, FRAGMA_DESC(reduce, .skip_nan = true), &paged));
        check_stats(&paged, sample, true);
        assert_memory_equal(&whole, &paged, sizeof whole);
        assert_memory_equal(&whole, &again, sizeof whole);

        const struct shape tall = {70, 140, 1, FRAGMA_F32};
        if (round == 0)
            check_statistics_along(small, &seed, tall, FRAGMA_STAT_ARGMAX,
                                   *FRAGMA_DESC(reduce, .axis = FRAGMA_COLLAPSE_Y));
        fragma_array_destroy(stream);
        sample_free(&sample);
    }
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(small, &counters));
    assert_true(counters.pages > FLAVOURS);
    close_context(small);
}

static void long_rows_are_interleaved_without_loss(void **state)
{
    const struct shape shapes[] = {{(1 << 18) + 19, 1, 1, FRAGMA_F32},
                                   {(1 << 18) + 10, 1, 1, FRAGMA_U8},
                                   {9217, 29, 1, FRAGMA_F32}};
    uint64_t seed = 4;
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        check_whole(*state, &seed, shapes[i], FAR_FROM_ZERO, 0);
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

    /* A first value far from the rest, or one that is skipped, must not cost the variance bits. */
    float far[2000] = {NAN, 0};
    for (size_t i = 2; i < COUNT_OF(far); i++)
        far[i] = 1e7F;
    const fragma_stats outlier =
        stats_of(*state, (struct shape){COUNT_OF(far), 1, 1, FRAGMA_F32}, far, 0, true);
    assert_near(outlier.var[0] / (1e14 * 1998 / 1999 / 1999), 1, 1e-6);

    const fragma_stats none =
        stats_of(*state, (struct shape){2, 1, 1, FRAGMA_F32}, (float[]){NAN, -NAN}, 0, true);
    assert_true(none.sum[0] == 0 && isnan(none.mean[0]) && isnan(none.min[0]) &&
                isnan(none.std[0]));
    assert_true(none.count[0] == 0 && none.nans[0] == 2 && none.argmax[0][1] == -1);
}

static fragma_int128 exact_sum(void **state, fragma_type type, int count, const void *data)
{
    const struct shape shape = {count, 1, 1, type};
    return stats_of(*state, shape, data, FRAGMA_STAT_SUM, false).exact_sum[0];
}

static void integers_are_exact(void **state)
{
    int32_t eight[8];
    for (size_t i = 0; i < COUNT_OF(eight); i++)
        eight[i] = INT32_MAX;
    const fragma_int128 sum = exact_sum(state, FRAGMA_I32, 8, eight);
    assert_true(sum.low == 17179869176 && sum.high == 0);

    const fragma_stats low =
        row_stats(state, FRAGMA_I64, 3, (int64_t[]){INT64_MIN + 1, INT64_MIN, INT64_MIN + 2});
    assert_true(low.exact_sum[0].high == -2 && low.exact_sum[0].low == (UINT64_C(1) << 63) + 3);
    assert_true(low.exact_max[0].high == -1 && low.exact_max[0].low == (UINT64_C(1) << 63) + 2);

    const fragma_int128 high = exact_sum(state, FRAGMA_U64, 2, (uint64_t[]){UINT64_MAX, 5});
    assert_true(high.high == 1 && high.low == 4);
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
    double got = NAN, rounded;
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
                                       cmocka_unit_test(neighbouring_columns_share_fetches),
                                       cmocka_unit_test(columns_of_a_large_array_add_up),
                                       cmocka_unit_test(limits_and_streaming_do_not_change_a_bit),
                                       cmocka_unit_test(long_rows_are_interleaved_without_loss),
                                       cmocka_unit_test(known_answers),
                                       cmocka_unit_test(floats_at_their_edges),
                                       cmocka_unit_test(integers_are_exact),
                                       cmocka_unit_test(results_round_to_their_type_or_are_refused),
                                       cmocka_unit_test(a_job_delivers_when_it_is_done),
                                       cmocka_unit_test(bad_requests_are_refused)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
