#include "reference/toolbox.h"
#include "support/samples.h"

#include <math.h>
#include <stdlib.h>

static fragma_array *filter(fragma_context *context, const struct sample *sample,
                            const fragma_window_desc *desc, bool streamed)
{
    fragma_array *input = sample_array(context, sample, streamed), *result;
    fragma_window_desc whole = *desc;
    if (type_is_wide(sample->shape.type))
        whole.type = desc->op == FRAGMA_WINDOW_MEAN ? FRAGMA_F64 : sample->shape.type;
    assert_ok(fragma_window(input, &whole, &result));
    fragma_array_destroy(input);
    return result;
}

static double mean_tolerance(fragma_type type, double magnitude)
{
    if (type == FRAGMA_F16)
        return 0x1p-11 * 1.001 * magnitude + 0x1p-25;
    if (type_is_wide(type))
        return 1e-14 * magnitude;
    return type == FRAGMA_F32 ? 2e-7 * magnitude : 0.501;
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

/* A second run must give the same bits, and so must a paged one. */
static void check_random(const struct contexts *contexts, uint64_t *seed, struct shape shape,
                         const fragma_window_desc *desc, bool paged)
{
    struct sample sample = sample_random(seed, shape);
    const bool odd = random_bits(seed) & 1;
    if (odd)
        sample_spoil(seed, &sample);
    fragma_array *result = check(contexts->whole, &sample, desc);
    assert_same_and_destroy(
        result, filter(paged ? contexts->paged : contexts->whole, &sample, desc, paged && odd));
    sample_free(&sample);
}

/* Each format and size has its own shaders, so these are chosen to take every path of them. */
static void windows_match_the_reference(void **state)
{
    const struct {
        struct shape least;
        fragma_window_op op;
        int width, height;
        bool paged;
    } cases[] = {{{70, 30, 3, FRAGMA_U8}, FRAGMA_WINDOW_MAX, 15, 15, false},
                 {{70, 40, 1, FRAGMA_U8}, FRAGMA_WINDOW_MEAN, 6, 17, false},
                 {{70, 4, 2, FRAGMA_F16}, FRAGMA_WINDOW_MIN, 35, 1, false},
                 {{70, 4, 1, FRAGMA_F64}, FRAGMA_WINDOW_MIN, 37, 1, false},
                 {{50, 4, 1, FRAGMA_F64}, FRAGMA_WINDOW_MEAN, 7, 1, false},
                 {{90, 70, 1, FRAGMA_I16}, FRAGMA_WINDOW_MIN, 2, 2, true},
                 {{300, 4, 4, FRAGMA_F32}, FRAGMA_WINDOW_MEAN, 121, 1, false}};
    uint64_t seed = 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int round = 0; round < 4; round++) {
            struct shape shape = cases[i].least;
            shape.width += random_between(&seed, 0, 40);
            shape.height += random_between(&seed, 0, 9);
            check_random(*state, &seed, shape,
                         FRAGMA_DESC(window, .op = cases[i].op, .width = cases[i].width,
                                     .height = cases[i].height),
                         cases[i].paged && round == 0);
        }
}

static void a_window_may_dwarf_the_array(void **state)
{
    check_random(*state, &(uint64_t){2}, (struct shape){3, 2, 1, FRAGMA_I32},
                 FRAGMA_DESC(window, .width = INT32_MAX, .height = INT32_MAX - 1), false);
}

static int random_size(uint64_t *seed, int length)
{
    const int most[] = {8, 40, 3 * length, 3 * length, 1000000};
    return random_between(seed, 1, most[random_between(seed, 0, 4)]);
}

static void every_format_matches_the_reference(void **state)
{
    if (!is_exhaustive())
        skip();
    uint64_t seed = 3;
    struct shape shape;
    for (size_t format = 0; next_format(NULL, 0, format, &shape); format++)
        for (int round = 0; round < 3; round++) {
            const int long_side = random_between(&seed, 0, 2);
            shape.width = random_between(&seed, 1, long_side == 0 ? 700 : 20 * long_side);
            shape.height = random_between(&seed, 1, long_side == 1 ? 300 : 10 + 10 * long_side);
            const int width = random_size(&seed, shape.width),
                      height = random_size(&seed, shape.height);
            const fragma_window_op extreme = format % 3 ? FRAGMA_WINDOW_MAX : FRAGMA_WINDOW_MIN;
            check_random(*state, &seed, shape,
                         FRAGMA_DESC(window, .op = round ? FRAGMA_WINDOW_MEAN : extreme,
                                     .width = width, .height = height),
                         (format + (size_t)round) % 3 == 0);
        }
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
    const struct sample longest = {.shape = {INT32_MAX - 9, 1, 1, FRAGMA_U8}};
    input = sample_array(((struct contexts *)*state)->whole, &longest, true);
    assert_fails(fragma_window(input, FRAGMA_DESC(window, .width = 999, .height = 1), &result),
                 FRAGMA_ERROR_UNSUPPORTED, "999 along 2147483638");
    assert_fails(fragma_window(NULL, NULL, &result), FRAGMA_ERROR_ARGUMENT, "input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(windows_match_the_reference),
        cmocka_unit_test(a_window_may_dwarf_the_array),
        cmocka_unit_test(every_format_matches_the_reference),
        cmocka_unit_test(bad_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, setup_contexts, teardown_contexts);
}
