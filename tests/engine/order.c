/* Taking, sorting, selecting and matrix products on each driver, in pages, beside plain C.
 * tests/cli/test_order.py has the types and the options. */
#include "support/graphs.h"

#include <stdlib.h>

static void use_small_pages(void)
{
    graphs_use(FRAGMA_DESC(context, .max_texture = 32, .max_memory = 64 << 10));
}

static uint64_t passes_run(void)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(graphs_context(), &counters));
    return counters.passes_drawn + counters.passes_in_place + counters.passes_dispatched;
}

/* Gives how often a pass ran, which is once for each slab of each page. */
static uint64_t take_and_check(struct sample table, const int32_t *places, int side)
{
    const uint64_t before = passes_run();
    const double *got = values_of(CALL("take", N(table.node),
                                       N(node_of_bytes(FRAGMA_I32, DIMS(side, side), places)),
                                       FRAGMA_STRING("clip", .name = "mode")));
    for (int i = 0; i < side * side; i++)
        assert_near(got[i], table.values[places[i]], 0);
    return passes_run() - before;
}

static void a_page_reads_only_what_its_indices_span(void **state)
{
    (void)state;
    enum { SIDE = 201, COUNT = SIDE * SIDE };
    use_small_pages();
    uint64_t seed = 1;
    const struct sample table = random_sample(&seed, FRAGMA_F32, DIMS(SIDE, SIDE), -9, 9);
    int32_t *places = graphs_allocate(COUNT * sizeof *places);
    for (int i = 0; i < COUNT; i++)
        places[i] = i % SIDE * SIDE + SIDE - 1 - i / SIDE;
    const uint64_t turned = take_and_check(table, places, SIDE);
    for (int i = 0; i < COUNT; i++)
        places[i] = random_between(&seed, 0, COUNT - 1);
    assert_true(2 * turned < take_and_check(table, places, SIDE));
}

static int compare_values(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The node's values are not. */
static struct sample sorted_sample(int length)
{
    uint64_t seed = 2;
    const struct sample line = random_sample(&seed, FRAGMA_I32, DIMS(length), -2e9, 2e9);
    qsort(line.values, (size_t)length, sizeof(double), compare_values);
    return line;
}

static void long_lines_are_sorted_and_selected(void **state)
{
    (void)state;
    enum { SORTED = 1501, SELECTED = 70001 };
    use_small_pages();
    const struct sample few = sorted_sample(SORTED), many = sorted_sample(SELECTED);
    assert_values(values_of(CALL("sort", N(few.node))), few.values, SORTED, 0);
    assert_values(values_of(CALL("quantile", N(many.node), R(0.25),
                                 FRAGMA_STRING("lower", .name = "method"))),
                  &many.values[SELECTED / 4], 1, 0);
}

static void integer_products_wrap_under_the_array_api(void **state)
{
    (void)state;
    enum { ROWS = 9, INNER = 131, COLUMNS = 13 };
    use_small_pages();
    graphs_set_rules(FRAGMA_RULES_ARRAY_API, FRAGMA_TYPE_DEFAULT);
    uint64_t seed = 3;
    const struct sample a = random_sample(&seed, FRAGMA_I32, DIMS(ROWS, INNER), 0, 2e9);
    const struct sample b = random_sample(&seed, FRAGMA_I32, DIMS(INNER, COLUMNS), 0, 2e9);
    uint32_t wanted[ROWS * COLUMNS] = {0};
    for (int i = 0; i < ROWS * COLUMNS; i++)
        for (int k = 0; k < INNER; k++)
            wanted[i] += (uint32_t)a.values[i / COLUMNS * INNER + k] *
                         (uint32_t)b.values[k * COLUMNS + i % COLUMNS];
    assert_memory_equal(bytes_of(CALL("matmul", N(a.node), N(b.node))), wanted, sizeof wanted);
}

static void the_last_of_repeated_indices_is_set(void **state)
{
    (void)state;
    fragma_node *a = NODE_OF(int32_t, FRAGMA_I32, 10, 11, 12, 13, 14);
    fragma_node *values = NODE_OF(int32_t, FRAGMA_I32, 1, 2, 3);
    assert_bytes(CALL("setitem", N(a), N(values), FRAGMA_LIST(I(3), I(1), I(-2))), int32_t, 10, 2,
                 12, 3, 14);
    assert_bytes(CALL("setitem", N(a), I(7), N(CALL("less", N(a), I(12)))), int32_t, 7, 7, 12, 13,
                 14);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(a_page_reads_only_what_its_indices_span),
        GRAPH_TEST(long_lines_are_sorted_and_selected),
        GRAPH_TEST(integer_products_wrap_under_the_array_api),
        GRAPH_TEST(the_last_of_repeated_indices_is_set),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
