/* Views and reductions of the graph, whole and paged, against loops over coordinates. */
#include "support/graphs.h"

#include <float.h>
#include <math.h>

static void unravel(const struct dims *dims, int64_t index, int64_t *coordinates)
{
    for (int axis = dims->rank - 1; axis >= 0; axis--) {
        coordinates[axis] = index % dims->sides[axis];
        index /= dims->sides[axis];
    }
}

static int64_t ravel(const struct dims *dims, const int64_t *coordinates)
{
    int64_t index = 0;
    for (int axis = 0; axis < dims->rank; axis++)
        index = index * dims->sides[axis] + coordinates[axis];
    return index;
}

enum view {
    SLICE,
    SWAP,
    ROLL,
    REPEAT,
    PAD_CONSTANT,
    PAD_EDGE,
    PAD_WRAP,
    PAD_REFLECT,
    PAD_SYMMETRIC
};

/* Where a coordinate of the view comes from, or -1 for padding. */
static int64_t source_of(enum view view, int64_t at, int64_t side, int64_t amount)
{
    if (view == SLICE || view == SWAP || view == REPEAT)
        return view == SLICE ? side - 1 - at * amount : view == SWAP ? at : at / amount;
    at -= amount;
    if (view == ROLL || view == PAD_WRAP)
        return (at % side + side) % side;
    if (view == PAD_EDGE || side == 1)
        return view == PAD_CONSTANT && at ? -1 : CLAMP(at, 0, side - 1);
    while (view != PAD_CONSTANT && (at < 0 || at >= side))
        at = at < 0 ? -at - (view == PAD_SYMMETRIC) : 2 * side - 2 - at + (view == PAD_SYMMETRIC);
    return at < side ? MAX(at, -1) : -1;
}

static fragma_node *call_view(enum view view, struct sample x, int axis, int amount)
{
    static const char *const modes[] = {"constant", "edge", "wrap", "reflect", "symmetric"};
    const fragma_argument widths = FRAGMA_LIST(I(amount), I(2 * amount)), none = FRAGMA_LIST(I(0));
    const fragma_argument whole = FRAGMA_SLICE(FRAGMA_NONE);
    const fragma_argument back = FRAGMA_SLICE(FRAGMA_NONE, FRAGMA_NONE, I(-amount));
    fragma_argument items[FRAGMA_MAX_RANK + 1] = {N(x.node)};
    for (int i = 0; i < x.dims.rank; i++)
        items[i + 1] = view == SLICE ? (i == axis ? back : whole) : i == axis ? widths : none;
    const fragma_argument list = {
        .kind = FRAGMA_ARGUMENT_LIST, .count = x.dims.rank, .as.items = items + 1};
    if (view == SLICE)
        return graphs_call("getitem",
                           FRAGMA_DESC(call, .arguments = items, .count = 1 + list.count));
    if (view == SWAP)
        return CALL("swapaxes", N(x.node), I(0), I(axis));
    if (view < PAD_CONSTANT)
        return CALL(view == ROLL ? "roll" : "repeat", N(x.node), I(amount), I(axis));
    return CALL("pad", N(x.node), list, FRAGMA_STRING(modes[view - PAD_CONSTANT]));
}

static struct sample viewed(struct sample x, enum view view, int axis, int amount)
{
    const int64_t side = x.dims.sides[axis];
    struct sample y = {call_view(view, x, axis, amount), x.dims};
    y.dims.sides[0] = view == SWAP ? side : x.dims.sides[0];
    y.dims.sides[axis] = view == SLICE    ? (side + amount - 1) / amount
                         : view == SWAP   ? x.dims.sides[0]
                         : view == ROLL   ? side
                         : view == REPEAT ? side * amount
                                          : side + 3 * amount;
    y.values = graphs_allocate((size_t)dims_count(&y.dims) * sizeof(double));
    for (int64_t i = 0; i < dims_count(&y.dims); i++) {
        int64_t at[FRAGMA_MAX_RANK] = {0};
        unravel(&y.dims, i, at);
        const int64_t source = source_of(view, at[axis], side, amount);
        at[axis] = view == SWAP ? at[0] : source;
        at[0] = view == SWAP ? source : at[0];
        y.values[i] = source < 0 ? 0 : x.values[ravel(&x.dims, at)];
    }
    return y;
}

static void check_random_views(uint64_t seed, int count)
{
    const struct dims shapes[] = {DIMS(4500),      DIMS(61, 77),    DIMS(32, 64),
                                  DIMS(9, 20, 33), DIMS(40, 50, 3), DIMS(3, 2, 7, 40)};
    for (int i = 0; i < count; i++) {
        const fragma_type type = (fragma_type)(i % FRAGMA_BOOL + 1);
        struct sample x = random_sample(&seed, type, shapes[random_between(&seed, 0, 5)], 0,
                                        type == FRAGMA_BOOL ? 1 : 100);
        for (int step = 0; step < 3; step++) {
            x = viewed(x, (enum view)((i + 4 * step) % 9),
                       random_between(&seed, 0, x.dims.rank - 1), random_between(&seed, 1, 3));
            if (random_between(&seed, 0, 2))
                continue;
            x.dims = DIMS(dims_count(&x.dims) / x.dims.sides[0], x.dims.sides[0]);
            x.node = CALL("reshape", N(x.node), FRAGMA_LIST(I(-1), I(x.dims.sides[1])));
        }
        assert_sample(x, 0);
    }
}

static void chains_of_views_move_every_type(void **state)
{
    (void)state;
    check_random_views(1, 12);
}

static void assert_paged(void)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(graphs_context(), &counters));
    assert_true(counters.pages > 0);
}

static void views_are_paged(void **state)
{
    (void)state;
    graphs_use(FRAGMA_DESC(context, .max_texture = 16));
    check_random_views(2, 6);
    /* Neighbours in the result lie further apart than any window reaches. */
    uint64_t seed = 3;
    assert_sample(viewed(random_sample(&seed, FRAGMA_U8, DIMS(17, 30, 64), 0, 255), SWAP, 2, 1), 0);
    assert_paged();
}

static void slices_are_assigned_and_joined(void **state)
{
    (void)state;
    fragma_node *x = NODE_OF(int8_t, FRAGMA_I8, 1, 2, 3, 4, 5, 6);
    assert_bytes(CALL("setitem", N(x), FRAGMA_LIST(I(-1), I(-2)), FRAGMA_SLICE(I(4), I(0), I(-3))),
                 int8_t, 1, -2, 3, 4, -1, 6);
    assert_bytes(CALL("stack", FRAGMA_LIST(N(x), N(CALL("flip", N(x)))), I(1)), int8_t, 1, 6, 2, 5,
                 3, 4, 4, 3, 5, 2, 6, 1);
}

enum { SUM, MEAN, STD, MIN, ARGMAX, STATISTICS };

static void reference(struct sample x, unsigned axes, bool skips_nan, double *wanted[STATISTICS],
                      int64_t *count)
{
    struct dims kept = x.dims, reduced = x.dims;
    for (int axis = 0; axis < x.dims.rank; axis++)
        *(axes >> axis & 1 ? &kept.sides[axis] : &reduced.sides[axis]) = 1;
    *count = dims_count(&kept);
    for (int i = 0; i < STATISTICS; i++)
        wanted[i] = graphs_allocate((size_t)*count * sizeof(double));
    for (int64_t i = 0; i < *count; i++) {
        long double terms = 0, sum = 0, spread = 0, lowest = INFINITY, highest = -INFINITY;
        for (int64_t j = 0; j < dims_count(&reduced); j++) {
            int64_t outer[FRAGMA_MAX_RANK], inner[FRAGMA_MAX_RANK];
            unravel(&kept, i, outer);
            unravel(&reduced, j, inner);
            const long double value = x.values[ravel(&x.dims, outer) + ravel(&x.dims, inner)];
            if (skips_nan && isnan(value))
                continue;
            spread +=
                terms > 0 ? (value - sum / terms) * (value - sum / terms) * terms / (terms + 1) : 0;
            sum += value;
            terms++;
            lowest = fminl(lowest, value);
            wanted[ARGMAX][i] = value > highest ? (double)j : wanted[ARGMAX][i];
            highest = fmaxl(highest, value);
        }
        wanted[SUM][i] = (double)sum;
        wanted[MEAN][i] = (double)(sum / terms);
        wanted[STD][i] = (double)sqrtl(spread / terms);
        wanted[MIN][i] = (double)lowest;
    }
}

static void check_statistics(struct sample x, unsigned axes, bool skips_nan, double tolerance)
{
    static const char *const names[] = {"nansum", "nanmean", "nanstd", "nanmin", "nanargmax"};
    fragma_argument items[FRAGMA_MAX_RANK],
        list = {.kind = FRAGMA_ARGUMENT_LIST, .as.items = items};
    for (int axis = 0; axis < x.dims.rank; axis++)
        if (axes >> axis & 1)
            items[list.count++] = (fragma_argument)I(axis);
    fragma_node *nodes[STATISTICS];
    double *got[STATISTICS], *wanted[STATISTICS];
    int64_t count;
    for (int i = 0; i < STATISTICS; i++)
        nodes[i] = CALL(names[i] + (skips_nan ? 0 : 3), N(x.node), list);
    compute_values(nodes, STATISTICS, got);
    reference(x, axes, skips_nan, wanted, &count);
    for (int i = 0; i < STATISTICS; i++) {
        const bool exact = i >= MIN || !type_is_float(info_of(nodes[i]).type);
        assert_values(got[i], wanted[i], count, exact ? 0 : i == STD ? 8 * tolerance : tolerance);
    }
}

static void statistics_are_taken_over_any_axes(void **state)
{
    (void)state;
    uint64_t seed = 4;
    const struct sample x = random_sample(&seed, FRAGMA_F32, DIMS(300, 7, 70), 9999, 10001);
    check_statistics(x, 7, false, FLT_EPSILON);
    check_statistics(x, 5, false, FLT_EPSILON);
    check_statistics(random_sample(&seed, FRAGMA_U8, DIMS(33, 41, 3), 0, 255), 3, false,
                     FLT_EPSILON);
}

static void f64_statistics_pass_over_nan(void **state)
{
    (void)state;
    uint64_t seed = 5;
    struct sample x = random_sample(&seed, FRAGMA_F64, DIMS(3, 2500), 999, 1001);
    for (int i = 0; i < 3 * 2500; i += 7)
        x.values[i] = NAN;
    x.node = node_of_bytes(FRAGMA_F64, x.dims, x.values);
    check_statistics(x, 2, true, 1e-14);
}

static void reductions_of_views_are_paged(void **state)
{
    (void)state;
    graphs_use(FRAGMA_DESC(context, .max_texture = 16, .max_memory = 1 << 16));
    uint64_t seed = 6;
    const struct sample x = random_sample(&seed, FRAGMA_I16, DIMS(20, 30, 70), 1, 30000);
    const struct sample swapped = viewed(x, SWAP, 2, 1);
    for (int axis = 0; axis < 3; axis += 2) {
        double *wanted[STATISTICS];
        int64_t count;
        reference(swapped, 1U << axis, false, wanted, &count);
        assert_values(values_of(CALL("sum", N(swapped.node), I(axis))), wanted[SUM], count, 0);
    }
    assert_paged();
}

static void sums_neither_overflow_nor_lose_small_terms(void **state)
{
    (void)state;
    assert_bytes(CALL("mean", N(NODE_OF(float, FRAGMA_F32, FLT_MAX, FLT_MAX, FLT_MAX))), float,
                 FLT_MAX);
    assert_bytes(CALL("mean", N(NODE_OF(float, FRAGMA_F32, 1e8F, 3, -1e8F))), float, 1);
    assert_bytes(CALL("mean", N(NODE_OF(float, FRAGMA_F32, 0x1p-140F, 0x3p-140F))), float,
                 0x1p-139F);
    assert_bytes(CALL("mean", N(NODE_OF(float, FRAGMA_F32, 1, -INFINITY))), float, -INFINITY);
    assert_bytes(CALL("std", N(NODE_OF(float, FRAGMA_F32, 0x1p120F, 0x3p120F))), float, 0x1p120F);
    assert_bytes(CALL("std", N(NODE_OF(float, FRAGMA_F32, 0.1F, 0.1F, 0.1F))), float, 0);
    assert_true(isnan(*values_of(CALL("std", N(NODE_OF(float, FRAGMA_F32, 1, INFINITY))))));
    assert_true(isnan(*values_of(CALL("mean", N(CALL("zeros", I(0)))))));
    fragma_node *large = NODE_OF(int64_t, FRAGMA_I64, INT64_MAX, INT64_MAX, -INT64_MAX);
    assert_bytes(CALL("sum", N(large)), int64_t, INT64_MAX);
    assert_fails(try_to_compute(CALL("sum", N(NODE_OF(int64_t, FRAGMA_I64, INT64_MAX, 1)))),
                 FRAGMA_ERROR_OVERFLOW, "overflow");
    assert_fails(try_to_compute(CALL("prod", N(large))), FRAGMA_ERROR_OVERFLOW, "overflow");
    assert_bytes(CALL("prod", N(NODE_OF(int64_t, FRAGMA_I64, INT64_MAX, 7, 0))), int64_t, 0);
    assert_bytes(CALL("prod", N(NODE_OF(int64_t, FRAGMA_I64, -3, 7, 2))), int64_t, -42);
}

static void nan_wins_searches(void **state)
{
    (void)state;
    fragma_node *x = NODE_OF(float, FRAGMA_F32, 1, NAN, -5, NAN);
    fragma_node *nodes[] = {CALL("max", N(x)), CALL("argmin", N(x)), CALL("all", N(x))};
    double *got[COUNT_OF(nodes)];
    compute_values(nodes, COUNT_OF(nodes), got);
    assert_true(isnan(*got[0]) && *got[1] == 1 && *got[2] == 1);
    assert_fails(try_to_compute(CALL("nanargmin", N(NODE_OF(float, FRAGMA_F32, NAN, NAN)))),
                 FRAGMA_ERROR_ARGUMENT, "only NaN");
}

static void running_sums_follow_any_axis(void **state)
{
    (void)state;
    uint64_t seed = 7;
    struct sample x = random_sample(&seed, FRAGMA_I8, DIMS(3, 11, 6), -128, 127);
    for (int i = 0; i < 3 * 11 * 6; i++)
        x.values[i] += i / 6 % 11 ? x.values[i - 6] : 0;
    x.node = CALL("cumsum", N(x.node), I(1));
    assert_sample(x, 0);
    assert_bytes(CALL("cumprod", N(NODE_OF(float, FRAGMA_F32, 2, 3, 0.5F))), float, 2, 6, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(chains_of_views_move_every_type),
        GRAPH_TEST(views_are_paged),
        GRAPH_TEST(slices_are_assigned_and_joined),
        GRAPH_TEST(statistics_are_taken_over_any_axes),
        GRAPH_TEST(f64_statistics_pass_over_nan),
        GRAPH_TEST(reductions_of_views_are_paged),
        GRAPH_TEST(sums_neither_overflow_nor_lose_small_terms),
        GRAPH_TEST(nan_wins_searches),
        GRAPH_TEST(running_sums_follow_any_axis),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
