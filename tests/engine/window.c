#include "reference/toolbox.h"
#include "support/samples.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

static fragma_array *filter(fragma_context *context, const struct sample *sample,
                            const fragma_window_desc *desc, bool streamed)
{
    fragma_array *input = sample_array(context, sample, streamed), *result;
    assert_ok(fragma_window(input, desc, &result));
    fragma_array_destroy(input);
    return result;
}

static double mean_tolerance(fragma_type type, double magnitude)
{
    if (type == FRAGMA_F16)
        return 0x1p-11 * 1.001 * magnitude + 0x1p-25;
    return type == FRAGMA_F32 || fragma_type_size(type) == 8 ? 2e-7 * magnitude : 0.501;
}

/* Gives the result, which it has checked. */
static fragma_array *check(fragma_context *context, const struct sample *sample,
                           const fragma_window_desc *desc)
{
    const struct shape shape = sample->shape;
    double *sizes = malloc(sample->count * sizeof *sizes);
    assert_non_null(sizes);
    for (size_t i = 0; i < sample->count; i++)
        sizes[i] = fabs(sample->values[i]);
    double *wanted = reference_window(sample->values, shape, desc->op, desc->width, desc->height);
    double *magnitudes = reference_window(sizes, shape, desc->op, desc->width, desc->height);
    fragma_array *result = filter(context, sample, desc, false);
    double *got = read_values(result);
    for (size_t i = 0; i < sample->count; i++)
        assert_near(got[i], wanted[i],
                    desc->op == FRAGMA_WINDOW_MEAN ? mean_tolerance(shape.type, magnitudes[i]) : 0);
    free(sizes);
    free(wanted);
    free(magnitudes);
    free(got);
    return result;
}

static void check_formats(const struct contexts *contexts, const struct shape *formats,
                          size_t count, bool mean, int largest_window)
{
    uint64_t seed = 1;
    struct shape shape;
    for (size_t format = 0; next_format(formats, count, format, &shape); format++)
        for (int round = 0; round < 6; round++) {
            shape.width = random_between(&seed, 2, 90);
            shape.height = random_between(&seed, 2, 50);
            struct sample sample = sample_random(&seed, shape);
            if (round % 2)
                sample_spoil(&seed, &sample);
            const int most = getenv("FRAGMA_TEST_EXHAUSTIVE") && round > 2 ? 200 : largest_window;
            const fragma_window_op op = round % 3 ? FRAGMA_WINDOW_MAX : FRAGMA_WINDOW_MIN;
            const fragma_window_desc *desc = FRAGMA_DESC(
                window, .op = mean ? FRAGMA_WINDOW_MEAN : op,
                .width = random_between(&seed, 2, most), .height = random_between(&seed, 2, most));
            fragma_array *result = check(contexts->whole, &sample, desc);
            if (getenv("FRAGMA_TEST_EXHAUSTIVE"))
                assert_same_and_destroy(result, filter(contexts->paged, &sample, desc, round % 2));
            else
                fragma_array_destroy(result);
            sample_free(&sample);
        }
}

static void extremes_match_the_reference(void **state)
{
    const struct shape formats[] = {{.channels = 3, .type = FRAGMA_U8},
                                    {.channels = 1, .type = FRAGMA_F32},
                                    {.channels = 2, .type = FRAGMA_I16}};
    check_formats(*state, formats, COUNT_OF(formats), false, 11);
}

static void means_match_the_reference(void **state)
{
    const struct shape formats[] = {{.channels = 1, .type = FRAGMA_U8},
                                    {.channels = 1, .type = FRAGMA_F16},
                                    {.channels = 3, .type = FRAGMA_I32}};
    check_formats(*state, formats, COUNT_OF(formats), true, 11);
}

/* With four channels of f32, every level and both axes have much the same shaders. */
static void windows_of_any_size_are_the_same_when_paged(void **state)
{
    const struct contexts *contexts = *state;
    const int cases[][4] = {{37, 41, 30, 25},
                            {1500, 1, 700, 3},
                            {2, 900, 1, 555},
                            {9, 7, 1, 1},
                            {40, 30, INT32_MAX, INT32_MAX - 1}};
    uint64_t seed = 2;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct sample sample =
            sample_random(&seed, (struct shape){cases[i][0], cases[i][1], 4, FRAGMA_F32});
        const fragma_window_desc *desc =
            FRAGMA_DESC(window, .op = i % 2 ? FRAGMA_WINDOW_MIN : FRAGMA_WINDOW_MEAN,
                        .width = cases[i][2], .height = cases[i][3]);
        fragma_array *result = check(contexts->whole, &sample, desc);
        assert_same_and_destroy(result, filter(contexts->paged, &sample, desc, true));
        sample_free(&sample);
    }
}

static void assert_all(fragma_context *context, struct shape shape, const double *values,
                       const fragma_window_desc *desc, double wanted)
{
    struct sample sample = sample_of(shape, values);
    fragma_array *result = filter(context, &sample, desc, false);
    double *got = read_values(result);
    for (size_t i = 0; i < sample.count; i++)
        assert_near(got[i], wanted, 0);
    free(got);
    fragma_array_destroy(result);
    sample_free(&sample);
}

static void a_maximum_does_not_start_from_zero(void **state)
{
    const double values[] = {-7, -7, -7, -7, -7, -7, -7, -7, -7, -7, -7, -7, -7, -7, -2};
    assert_all(((struct contexts *)*state)->whole, (struct shape){5, 3, 1, FRAGMA_F32}, values,
               FRAGMA_DESC(window, .op = FRAGMA_WINDOW_MAX, .width = 15, .height = 15), -2);
}

static void nan_wins_from_either_side(void **state)
{
    const double values[] = {1, NAN, -NAN, NAN, 1};
    for (fragma_window_op op = FRAGMA_WINDOW_MIN; op <= FRAGMA_WINDOW_MAX; op++)
        assert_all(((struct contexts *)*state)->whole, (struct shape){5, 1, 1, FRAGMA_F32}, values,
                   FRAGMA_DESC(window, .op = op, .width = 3, .height = 1), NAN);
}

static void the_mean_of_the_largest_floats_does_not_overflow(void **state)
{
    double values[12];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = -FLT_MAX;
    assert_all(((struct contexts *)*state)->whole, (struct shape){3, 1, 4, FRAGMA_F32}, values,
               FRAGMA_DESC(window, .width = 7, .height = 1), -FLT_MAX);
}

static void bad_arguments_are_named(void **state)
{
    const float value = 1;
    fragma_array *result, *input = make_array(((struct contexts *)*state)->whole,
                                              (struct shape){1, 1, 1, FRAGMA_F32}, &value);
    assert_fails(fragma_window(input, FRAGMA_DESC(window, .width = 3), &result),
                 FRAGMA_ERROR_ARGUMENT, "3x0");
    assert_null(result);
    assert_fails(
        fragma_window(input, FRAGMA_DESC(window, .op = 9, .width = 3, .height = 3), &result),
        FRAGMA_ERROR_ARGUMENT, "9 is not");
    assert_fails(fragma_window(NULL, NULL, &result), FRAGMA_ERROR_ARGUMENT, "input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(extremes_match_the_reference),
        cmocka_unit_test(means_match_the_reference),
        cmocka_unit_test(windows_of_any_size_are_the_same_when_paged),
        cmocka_unit_test(a_maximum_does_not_start_from_zero),
        cmocka_unit_test(nan_wins_from_either_side),
        cmocka_unit_test(the_mean_of_the_largest_floats_does_not_overflow),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, setup_contexts, teardown_contexts);
}
