#include "reference/toolbox.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>

static fragma_array *scan(fragma_context *context, const struct sample *sample,
                          const fragma_scan_desc *desc, bool streamed)
{
    fragma_array *input = sample_array(context, sample, streamed), *result;
    assert_ok(fragma_scan(input, desc, &result));
    fragma_array_destroy(input);
    return result;
}

/* Gives the result, which it has checked. */
static fragma_array *check(fragma_context *context, const struct sample *sample,
                           const fragma_scan_desc *desc)
{
    const struct shape shape = sample->shape;
    const bool floats = type_is_float(shape.type);
    const double share = shape.type == FRAGMA_F64 ? 1e-14 : 2e-7;
    double *sizes = malloc(sample->count * sizeof *sizes);
    assert_non_null(sizes);
    for (size_t i = 0; i < sample->count; i++)
        sizes[i] = fabs(sample->values[i]);
    double *wanted = reference_scan(sample->values, shape, desc->axis, desc->exclusive);
    double *magnitudes = reference_scan(sizes, shape, desc->axis, desc->exclusive);
    fragma_array *result = scan(context, sample, desc, false);
    double *got = read_values(result);
    for (size_t i = 0; i < sample->count; i++)
        assert_near(got[i], wanted[i], floats ? share * magnitudes[i] : 0);
    free(sizes);
    free(wanted);
    free(magnitudes);
    free(got);
    return result;
}

/* A second run must give the same bits, and so must a paged one. */
static void check_random(const struct contexts *contexts, uint64_t *seed, struct shape shape,
                         fragma_scan_axis axis, bool paged)
{
    struct sample sample = sample_random(seed, shape);
    if (random_between(seed, 0, 2) == 0)
        sample_spoil(seed, &sample);
    const bool wide = shape.type == FRAGMA_I32 || shape.type == FRAGMA_U32;
    const fragma_scan_desc *desc =
        FRAGMA_DESC(scan, .axis = axis, .exclusive = random_between(seed, 0, 1),
                    .type = wide                       ? FRAGMA_I64
                            : type_is_wide(shape.type) ? shape.type
                                                       : FRAGMA_TYPE_DEFAULT);
    fragma_array *result = check(contexts->whole, &sample, desc);
    assert_same_and_destroy(result, scan(paged ? contexts->paged : contexts->whole, &sample, desc,
                                         paged && desc->exclusive));
    sample_free(&sample);
}

static void sums_match_the_reference(void **state)
{
    uint64_t seed = 3;
    for (int round = 0; round < 12; round++) {
        const struct shape shape = {random_between(&seed, 65, 128), random_between(&seed, 33, 64),
                                    1, FRAGMA_F32};
        check_random(*state, &seed, shape, (fragma_scan_axis)(round % 3), round == 1);
    }
    for (int round = 0; round < 4; round++) {
        const struct shape shape = {random_between(&seed, 33, 64), random_between(&seed, 33, 64), 3,
                                    FRAGMA_I8};
        check_random(*state, &seed, shape, FRAGMA_SCAN_XY, false);
    }
    check_random(*state, &seed, (struct shape){150, 7, 1, FRAGMA_F64}, FRAGMA_SCAN_X, false);
}

static void every_format_matches_the_reference(void **state)
{
    if (!is_exhaustive())
        skip();
    uint64_t seed = 4;
    struct shape shape;
    for (size_t format = 0; next_format(NULL, 0, format, &shape); format++)
        for (size_t axis = 0; axis < 4; axis++) {
            shape.width = random_between(&seed, 1, random_between(&seed, 0, 3) ? 200 : 3);
            shape.height = random_between(&seed, 1, random_between(&seed, 0, 3) ? 80 : 3);
            check_random(*state, &seed, shape, (fragma_scan_axis)axis,
                         (format / 4 + format + axis) % 4 == 0);
        }
}

/* Long enough for its totals to be scanned in blocks too. */
static void a_long_vector_does_not_drift(void **state)
{
    struct sample sample = sample_random(&(uint64_t){4}, (struct shape){270001, 1, 3, FRAGMA_F32});
    for (size_t i = 0; i < sample.count; i++)
        sample_set(&sample, i, 0.1);
    fragma_array_destroy(
        check(((struct contexts *)*state)->whole, &sample, FRAGMA_DESC(scan, .exclusive = 0)));
    sample_free(&sample);
}

static fragma_status scan_integers(void **state, int width, int height, const int32_t *values,
                                   const fragma_scan_desc *desc)
{
    fragma_array *result, *input = make_array(((struct contexts *)*state)->whole,
                                              (struct shape){width, height, 1, FRAGMA_I32}, values);
    const fragma_status status = fragma_scan(input, desc, &result);
    assert_true((result == NULL) == (status != FRAGMA_OK));
    return status;
}

static void only_a_sum_that_does_not_fit_is_an_error(void **state)
{
    const int32_t limits[] = {INT32_MAX, -INT32_MAX, INT32_MIN}, up[] = {INT32_MAX, 1, -5};
    const int32_t down[] = {INT32_MIN, 0, -1};
    const fragma_scan_desc *exclusive = FRAGMA_DESC(scan, .exclusive = 1);
    for (int width = 1; width <= 3; width += 2) {
        const int height = 3 / width;
        assert_ok(scan_integers(state, width, height, limits, NULL));
        assert_ok(scan_integers(state, width, height, down, exclusive));
        assert_fails(scan_integers(state, width, height, up, NULL), FRAGMA_ERROR_OVERFLOW, "i32");
        assert_fails(scan_integers(state, width, height, down, NULL), FRAGMA_ERROR_OVERFLOW, "i32");
    }
    /* The second row's own sum is too large, but no entry of the table is. */
    const int32_t table[] = {-INT32_MAX, 0, INT32_MAX, INT32_MAX};
    assert_ok(scan_integers(state, 2, 2, table, FRAGMA_DESC(scan, .axis = FRAGMA_SCAN_XY)));
}

static void bad_arguments_are_named(void **state)
{
    const int32_t value = 1;
    assert_fails(scan_integers(state, 1, 1, &value, FRAGMA_DESC(scan, .axis = 7)),
                 FRAGMA_ERROR_ARGUMENT, "7 is not");
    assert_fails(scan_integers(state, 1, 1, &value, FRAGMA_DESC(scan, .type = FRAGMA_U8)),
                 FRAGMA_ERROR_ARGUMENT, "not u8");
    assert_fails(fragma_scan(NULL, NULL, NULL), FRAGMA_ERROR_ARGUMENT, "input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_match_the_reference),
        cmocka_unit_test(a_long_vector_does_not_drift),
        cmocka_unit_test(every_format_matches_the_reference),
        cmocka_unit_test(only_a_sum_that_does_not_fit_is_an_error),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, setup_contexts, teardown_contexts);
}
