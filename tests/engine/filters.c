/* The shaders of the filters on each driver, and the types under the array API's rules. The
 * comparisons with SciPy are in tests/cli/test_filters.py. */
#include "support/graphs.h"

#include <math.h>
#include <stdlib.h>

#define S FRAGMA_STRING

/* With the mode "nearest". */
static double element(const struct sample *sample, int64_t y, int64_t x)
{
    const int64_t *sides = sample->dims.sides;
    return sample->values[CLAMP(y, 0, sides[0] - 1) * sides[1] + CLAMP(x, 0, sides[1] - 1)];
}

static void assert_box_means(struct dims dims, int reach)
{
    uint64_t seed = 1;
    const struct sample a = random_sample(&seed, FRAGMA_F32, dims, 0, 1);
    const int side = 2 * reach + 1;
    const double *got =
        values_of(CALL("uniform_filter", N(a.node), I(side), FRAGMA_NONE, S("nearest")));
    for (int64_t i = 0; i < dims_count(&dims); i += i < 2000 ? 1 : 37) {
        double sum = 0;
        for (int tap = 0; tap < side * side; tap++)
            sum += element(&a, i / dims.sides[1] + tap / side - reach,
                           i % dims.sides[1] + tap % side - reach);
        assert_near(got[i], sum / (side * side), 1e-6);
    }
}

static void small_and_large_means(void **state)
{
    (void)state;
    assert_box_means(DIMS(9, 11), 1);
    assert_box_means(DIMS(467, 503), 4);
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void medians_by_counting_and_by_sorting(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int64_t width = 7; width < 1000; width *= 80) {
        const struct sample a = random_sample(&seed, FRAGMA_I32, DIMS(53, width), -1e9, 1e9);
        const double *got =
            values_of(CALL("median_filter", N(a.node), I(3), S("nearest", .name = "mode")));
        for (int64_t i = 0; i < dims_count(&a.dims); i++) {
            double window[9];
            for (int tap = 0; tap < 9; tap++)
                window[tap] = element(&a, i / width + tap / 3 - 1, i % width + tap % 3 - 1);
            qsort(window, 9, sizeof *window, compare);
            assert_near(got[i], window[4], 0);
        }
    }
}

static void a_shift_blends_neighbours_whole_and_in_slabs(void **state)
{
    (void)state;
    uint64_t seed = 3;
    for (int paged = 0; paged < 2; paged++) {
        if (paged)
            graphs_use(FRAGMA_DESC(context, .max_texture = 16));
        const struct sample a = random_sample(&seed, FRAGMA_F32, DIMS(41, 37), 0, 1);
        const double *got = values_of(
            CALL("shift", N(a.node), FRAGMA_LIST(R(-0.25), R(3)), FRAGMA_NONE, I(1), S("nearest")));
        for (int64_t i = 0; i < dims_count(&a.dims); i++)
            assert_near(got[i],
                        0.75 * element(&a, i / 37, i % 37 - 3) +
                            0.25 * element(&a, i / 37 + 1, i % 37 - 3),
                        1e-6);
    }
}

static void the_array_api_keeps_types_and_wraps(void **state)
{
    (void)state;
    graphs_set_rules(FRAGMA_RULES_ARRAY_API, FRAGMA_TYPE_DEFAULT);
    fragma_node *slope = CALL("sobel", N(NODE_OF(uint8_t, FRAGMA_U8, 10, 200, 4, 9)));
    assert_int_equal(info_of(slope).type, FRAGMA_U8);
    assert_bytes(slope, uint8_t, 190, 250, 65, 5);
    assert_int_equal(
        info_of(CALL("gaussian_filter", N(NODE_OF(float, FRAGMA_F32, 1, 2)), I(1))).type,
        FRAGMA_F32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {GRAPH_TEST(small_and_large_means),
                                       GRAPH_TEST(medians_by_counting_and_by_sorting),
                                       GRAPH_TEST(a_shift_blends_neighbours_whole_and_in_slabs),
                                       GRAPH_TEST(the_array_api_keeps_types_and_wraps)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
