#include "reference/toolbox.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>

static fragma_comparison compare(fragma_context *context, const struct sample *a,
                                 const struct sample *b, const fragma_compare_desc *desc)
{
    fragma_array *first = sample_array(context, a, false), *second = sample_array(context, b, true);
    fragma_comparison result = {.size = sizeof result};
    assert_ok(fragma_compare(first, second, desc, &result, NULL));
    fragma_array_destroy(first);
    fragma_array_destroy(second);
    return result;
}

static void check(const fragma_comparison *got, const struct sample *a, const struct sample *b,
                  double tolerance)
{
    const size_t channels = (size_t)a->shape.channels, width = (size_t)a->shape.width;
    const bool exact = fragma_type_size(a->shape.type) >= 4 && a->shape.type != FRAGMA_F32;
    double largest = 0, squares = 0;
    size_t worst = 0, differing = 0;
    for (size_t pixel = 0; pixel < a->count / channels; pixel++) {
        double most = 0;
        for (size_t i = pixel * channels; i < (pixel + 1) * channels; i++) {
            const double size = fabs(a->values[i] - b->values[i]);
            most = fmax(most, exact ? size : (float)size);
            squares += pow(a->values[i] - b->values[i], 2);
        }
        differing += most > tolerance;
        worst = most > largest ? pixel : worst;
        largest = fmax(largest, most);
    }
    const double rmse = sqrt(squares / (double)a->count);
    assert_near(got->max_abs, largest, 0);
    assert_int_equal(got->differing, differing);
    assert_int_equal(got->worst[0], worst % width);
    assert_int_equal(got->worst[1], worst / width);
    assert_near(got->rmse, rmse, 1e-6 * rmse);
    assert_near(got->psnr, 20 * log10(got->peak / rmse), 1e-5);
    assert_near(got->ssim, reference_ssim(a->values, b->values, a->shape, got->peak), 1e-5);
}

static void figures_match_the_reference(void **state)
{
    const struct contexts *contexts = *state;
    const struct shape formats[] = {{.channels = 1, .type = FRAGMA_F32},
                                    {.channels = 3, .type = FRAGMA_U8},
                                    {.channels = 3, .type = FRAGMA_F64}};
    uint64_t seed = 8;
    struct shape shape;
    for (size_t format = 0; next_format(formats, COUNT_OF(formats), format, &shape); format++)
        for (int round = 0; round < 3; round++) {
            shape.width = random_between(&seed, 7, 40);
            shape.height = is_exhaustive() && round == 2 ? 1 : random_between(&seed, 7, 70);
            struct sample a = sample_random(&seed, shape), b = sample_random(&seed, shape);
            for (size_t i = 0; i < a.count; i++)
                if (random_between(&seed, 0, 4))
                    sample_set(&b, i, a.values[i]);
            const fragma_compare_desc *desc =
                FRAGMA_DESC(compare, .tolerance = round * fabs(a.values[0]) / 4);
            const bool paged = round == 1 && (format == 0 || is_exhaustive());
            const fragma_comparison result =
                compare(paged ? contexts->paged : contexts->whole, &a, &b, desc);
            check(&result, &a, &b, desc->tolerance);
            sample_free(&a);
            sample_free(&b);
        }
}

/* The values are the second of two elements. */
static fragma_comparison compare_values(void **state, fragma_type a_type, double a_value,
                                        fragma_type b_type, double b_value, double tolerance)
{
    struct sample a = sample_of((struct shape){2, 1, 1, a_type}, (double[]){0, a_value});
    struct sample b = sample_of((struct shape){2, 1, 1, b_type}, (double[]){0, b_value});
    const fragma_comparison result =
        compare(((struct contexts *)*state)->whole, &a, &b,
                FRAGMA_DESC(compare, .tolerance = tolerance, .skip_ssim = 1));
    sample_free(&a);
    sample_free(&b);
    return result;
}

static void no_difference_passes_silently(void **state)
{
    const struct {
        double a, b, tolerance, max_abs;
        int differing;
    } cases[] = {{NAN, NAN, INFINITY, NAN, 1},
                 {1, NAN, 5, NAN, 1},
                 {INFINITY, INFINITY, 0, 0, 0},
                 {INFINITY, -INFINITY, 1e300, INFINITY, 1},
                 {0.0, -0.0, 0, 0, 0},
                 {0x1p-140, 0, 0, 0x1p-140, 1},
                 {0x1p100, 0, 0x1p100, 0x1p100, 0},
                 {1, 0, 1 - 1e-12, 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fragma_comparison got = compare_values(state, FRAGMA_F32, cases[i].a, FRAGMA_F32,
                                                     cases[i].b, cases[i].tolerance);
        assert_near(got.max_abs, cases[i].max_abs, 0);
        assert_int_equal(got.differing, cases[i].differing);
        assert_int_equal(got.worst[0], cases[i].max_abs != 0);
        assert_near(got.rmse, cases[i].max_abs / sqrt(2), 1e-6 * cases[i].max_abs + 0x1p-126);
    }
    assert_near(compare_values(state, FRAGMA_I32, INT32_MAX, FRAGMA_I32, INT32_MAX - 1, 0).max_abs,
                1, 0);
}

static void different_types_meet_on_one_scale(void **state)
{
    fragma_comparison got = compare_values(state, FRAGMA_U8, 200, FRAGMA_U16, 200 * 257 + 3, 0);
    assert_near(got.max_abs, 3, 0);
    assert_near(got.peak, 65535, 0);
    got = compare_values(state, FRAGMA_F32, 0.75, FRAGMA_U8, 255, 0);
    assert_near(got.max_abs, 0.25, 1e-7);
    assert_near(got.peak, 1, 0);
}

static void a_job_gives_the_heat_map(void **state)
{
    fragma_context *context = ((struct contexts *)*state)->whole;
    const struct shape shape = {4, 1, 1, FRAGMA_F32};
    fragma_array *a = make_array(context, shape, (float[]){0.4F, 0, 0, 0}), *heat_map;
    fragma_array *b = make_array(context, shape, (float[]){0.5F, 1, 5, NAN});
    fragma_comparison result = {.size = sizeof result};
    fragma_job *job;
    assert_ok(fragma_job_create(context, &job));
    assert_ok(fragma_compare(a, b,
                             FRAGMA_DESC(compare, .job = job, .tolerance = 0.5, .skip_ssim = 1),
                             &result, &heat_map));
    assert_ok(fragma_job_wait(job));
    assert_int_equal(result.differing, 3);
    const uint8_t wanted[] = {31, 31, 31, 255, 51, 0, 255, 255, 0, 0, 255, 255};
    void *got = read_bytes(heat_map);
    assert_memory_equal(got, wanted, sizeof wanted);
    free(got);
}

static void bad_arguments_are_named(void **state)
{
    fragma_context *context = ((struct contexts *)*state)->whole;
    fragma_array *a = make_array(context, (struct shape){4, 3, 1, FRAGMA_U8}, NULL);
    fragma_array *b = make_array(context, (struct shape){3, 4, 1, FRAGMA_U8}, NULL);
    fragma_comparison result = {.size = sizeof result};
    assert_fails(fragma_compare(a, b, NULL, &result, NULL), FRAGMA_ERROR_ARGUMENT,
                 "4x3x1 u8 with 3x4x1 u8");
    assert_fails(fragma_compare(a, a, FRAGMA_DESC(compare, .tolerance = -1), &result, NULL),
                 FRAGMA_ERROR_ARGUMENT, "not -1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_match_the_reference),
        cmocka_unit_test(no_difference_passes_silently),
        cmocka_unit_test(different_types_meet_on_one_scale),
        cmocka_unit_test(a_job_gives_the_heat_map),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, setup_contexts, teardown_contexts);
}
