/* Element-wise functions of the graph: their types, values and errors. */
#include "support/graphs.h"

#include <float.h>
#include <math.h>

static fragma_node *empty_of(fragma_type type)
{
    return node_of_bytes(type, DIMS(0), NULL);
}

static void results_have_the_types_of_their_rules(void **state)
{
    (void)state;
    static const struct {
        const char *function;
        fragma_type a, b, eval, standard;
    } cases[] = {
        {"add", FRAGMA_U8, FRAGMA_U8, FRAGMA_I64, FRAGMA_U8},
        {"add", FRAGMA_U8, FRAGMA_I8, FRAGMA_I64, FRAGMA_I16},
        {"add", FRAGMA_BOOL, FRAGMA_BOOL, FRAGMA_BOOL, FRAGMA_BOOL},
        {"add", FRAGMA_U64, FRAGMA_I8, FRAGMA_I64, FRAGMA_F64},
        {"add", FRAGMA_F16, FRAGMA_F16, FRAGMA_F32, FRAGMA_F16},
        {"add", FRAGMA_F32, FRAGMA_I32, FRAGMA_F64, FRAGMA_F64},
        {"divide", FRAGMA_U16, FRAGMA_U8, FRAGMA_F32, FRAGMA_F64},
        {"divide", FRAGMA_U32, FRAGMA_U8, FRAGMA_F64, FRAGMA_F64},
        {"maximum", FRAGMA_U32, FRAGMA_I8, FRAGMA_I64, FRAGMA_I64},
        {"bitwise_and", FRAGMA_U8, FRAGMA_U16, FRAGMA_U16, FRAGMA_U16},
        {"less", FRAGMA_F64, FRAGMA_U8, FRAGMA_BOOL, FRAGMA_BOOL},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        graphs_set_rules(i % 2, FRAGMA_TYPE_DEFAULT);
        fragma_node *node =
            CALL(cases[i / 2].function, N(empty_of(cases[i / 2].a)), N(empty_of(cases[i / 2].b)));
        assert_int_equal(info_of(node).type, i % 2 ? cases[i / 2].standard : cases[i / 2].eval);
    }
    assert_int_equal(info_of(CALL("multiply", N(empty_of(FRAGMA_F32)), R(0.5))).type, FRAGMA_F32);
    assert_fails(TRY_CALL("add", N(empty_of(FRAGMA_U8)), I(300)), FRAGMA_ERROR_OVERFLOW, "300");

    graphs_set_rules(FRAGMA_RULES_EVAL, FRAGMA_TYPE_DEFAULT);
    fragma_node *wide = CALL("add", N(empty_of(FRAGMA_U8)), I(300));
    assert_int_equal(info_of(CALL("divide", N(wide), I(2))).type, FRAGMA_F32);
    graphs_set_rules(FRAGMA_RULES_EVAL, FRAGMA_F32);
    assert_int_equal(info_of(CALL("sin", N(empty_of(FRAGMA_F64)))).type, FRAGMA_F32);
}

static void bad_calls_name_their_cause_and_argument(void **state)
{
    (void)state;
    fragma_node *a = CALL("zeros", FRAGMA_LIST(I(2), I(3))), *b = CALL("zeros", I(4));
    assert_fails(TRY_CALL("add", N(a), N(b)), FRAGMA_ERROR_ARGUMENT, "(2, 3) and (4,)");
    assert_fails(TRY_CALL("sqr", N(a)), FRAGMA_ERROR_ARGUMENT, "did you mean sqrt");
    assert_fails(TRY_CALL("add", N(a)), FRAGMA_ERROR_ARGUMENT, "needs x2");
    assert_fails(TRY_CALL("sum", N(a), I(0), I(1, .name = "axis")), FRAGMA_ERROR_ARGUMENT, "twice");
    assert_fails(TRY_CALL("reshape", N(a), I(4)), FRAGMA_ERROR_ARGUMENT, "the shape (4,)");
    assert_fails(TRY_CALL("getitem", N(a), I(0), I(3)), FRAGMA_ERROR_ARGUMENT, "index 3");
    assert_fails(TRY_CALL("bitwise_and", N(a), I(1)), FRAGMA_ERROR_ARGUMENT, "brackets");
    assert_fails(TRY_CALL("max", N(CALL("zeros", I(0)))), FRAGMA_ERROR_ARGUMENT, "empty");
    int32_t culprit = 0;
    fragma_call_desc desc =
        *FRAGMA_CALL(N(a), FRAGMA_TRUTH(1, .name = "keepdims"), I(2, .name = "axis"));
    desc.culprit = &culprit;
    assert_fails(graphs_try("sum", &desc, NULL), FRAGMA_ERROR_ARGUMENT, "axis 2 is out of bounds");
    assert_int_equal(culprit, 2);
}

/* Every function is given every mixture of good and bad arguments, and must build or refuse. */
static void no_arguments_upset_a_function(void **state)
{
    (void)state;
    fragma_node *deep = CALL("ones", FRAGMA_LIST(I(1), I(2), I(1), I(2), I(1), I(2), I(1), I(2)));
    const fragma_argument pool[] = {N(deep),
                                    N(CALL("arange", I(6))),
                                    N(CALL("eye", I(3))),
                                    N(empty_of(FRAGMA_U8)),
                                    N(NULL),
                                    N(CALL("ones", I(3), FRAGMA_TYPE(FRAGMA_BOOL))),
                                    I(0),
                                    I(1),
                                    I(-1),
                                    I(INT64_MAX),
                                    I(INT64_MIN),
                                    R(NAN),
                                    R(0.5),
                                    FRAGMA_NONE,
                                    FRAGMA_TRUTH(1),
                                    FRAGMA_STRING("reflect"),
                                    FRAGMA_TYPE(FRAGMA_U64),
                                    FRAGMA_TYPE((fragma_type)99),
                                    FRAGMA_LIST(I(1), I(0)),
                                    FRAGMA_LIST(N(deep), R(1)),
                                    FRAGMA_LIST(N(deep), N(deep)),
                                    {.kind = FRAGMA_ARGUMENT_LIST},
                                    FRAGMA_SLICE(I(INT64_MIN), FRAGMA_NONE, I(INT64_MIN)),
                                    {.kind = FRAGMA_ARGUMENT_ELLIPSIS}};
    uint64_t seed = 1;
    int built = 0;
    for (int i = 0; i < 300 * fragma_function_count(); i++) {
        fragma_function_info info = {.size = sizeof info};
        assert_ok(fragma_function_get_info(i / 300, &info));
        fragma_argument arguments[4];
        for (size_t j = 0; j < COUNT_OF(arguments); j++)
            arguments[j] = pool[random_between(&seed, 0, j || i % 2 ? (int)COUNT_OF(pool) - 1 : 5)];
        const fragma_call_desc *desc =
            FRAGMA_DESC(call, .arguments = arguments, .count = random_between(&seed, 1, 4),
                        .rules = (fragma_rules)random_between(&seed, 0, 1));
        fragma_node *node;
        const fragma_status status = fragma_node_call(graphs_context(), info.name, desc, &node);
        assert_true(status ? !node && *fragma_last_error() : info_of(node).rank <= FRAGMA_MAX_RANK);
        built += !status;
        fragma_node_destroy(node);
    }
    assert_true(built > 10 * fragma_function_count());
}

static void names_are_unique(void **state)
{
    (void)state;
    for (int i = 0; i < fragma_function_count(); i++) {
        for (int j = 0; j < i; j++) {
            fragma_function_info one = {.size = sizeof one}, other = one;
            assert_ok(fragma_function_get_info(i, &one));
            assert_ok(fragma_function_get_info(j, &other));
            assert_string_not_equal(one.name, other.name);
        }
    }
}

/* <fragma/math.glsl> has its own tests. This one shows that each name reaches its function. */
static void real_functions_agree_with_the_c_library(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double (*reference)(double);
    } cases[] = {{"sqrt", sqrt},   {"cbrt", cbrt},      {"exp", exp},     {"exp2", exp2},
                 {"expm1", expm1}, {"log", log},        {"log2", log2},   {"log10", log10},
                 {"log1p", log1p}, {"sin", sin},        {"cos", cos},     {"tan", tan},
                 {"asin", asin},   {"arccos", acos},    {"atan", atan},   {"sinh", sinh},
                 {"cosh", cosh},   {"tanh", tanh},      {"asinh", asinh}, {"atanh", atanh},
                 {"ceil", ceil},   {"round", nearbyint}};
    uint64_t seed = 2;
    const struct sample x = random_sample(&seed, FRAGMA_F32, DIMS(7, 9), 0.01, 0.99);
    fragma_node *nodes[COUNT_OF(cases)];
    double *got[COUNT_OF(cases)];
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        nodes[i] = CALL(cases[i].name, N(x.node));
    compute_values(nodes, COUNT_OF(cases), got);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (int j = 0; j < 7 * 9; j++)
            assert_values(&got[i][j], &(double){cases[i].reference(x.values[j])}, 1, 0x1p-21);
}

static void floats_keep_their_special_values(void **state)
{
    (void)state;
    fragma_node *x = NODE_OF(float, FRAGMA_F32, NAN, INFINITY, -2, 0);
    fragma_node *nodes[] = {CALL("subtract", N(x), N(x)), CALL("multiply", N(x), I(0)),
                            CALL("clip", N(x), I(-1), I(1)), CALL("power", N(x), I(3))};
    const double wanted[][4] = {
        {NAN, NAN, 0, 0}, {NAN, NAN, 0, 0}, {NAN, 1, -1, 0}, {NAN, INFINITY, -8, 0}};
    double *got[COUNT_OF(nodes)];
    compute_values(nodes, COUNT_OF(nodes), got);
    for (size_t i = 0; i < COUNT_OF(nodes); i++)
        assert_values(got[i], wanted[i], 4, 0);
    assert_bytes(CALL("not_equal", N(x), N(x)), uint8_t, 1, 0, 0, 0);
}

/* Software drivers use their own instructions for these. */
static void quotients_and_roots_hold_over_the_whole_range(void **state)
{
    (void)state;
    enum { COUNT = 4096 };
    static const float specials[] = {0, -0.0F, INFINITY, -INFINITY, NAN, FLT_MAX, FLT_MIN, -3};
    float a[COUNT], b[COUNT];
    uint64_t seed = 4;
    for (int i = 0; i < COUNT; i++) {
        a[i] = ldexpf(1 + (float)random_unit(&seed), random_between(&seed, -126, 126));
        b[i] = ldexpf(1 + (float)random_unit(&seed), random_between(&seed, -126, 126));
    }
    for (int i = 0; i < 64; i++) {
        a[i] = specials[i / 8];
        b[i] = specials[i % 8];
    }
    fragma_node *x = node_of_bytes(FRAGMA_F32, DIMS(COUNT), a);
    fragma_node *nodes[] = {CALL("divide", N(x), N(node_of_bytes(FRAGMA_F32, DIMS(COUNT), b))),
                            CALL("sqrt", N(x)), CALL("divide", N(x), N(x))};
    double *got[COUNT_OF(nodes)];
    compute_values(nodes, COUNT_OF(nodes), got);
    for (int i = 0; i < COUNT; i++) {
        const double quotient = a[i] / b[i];
        if (fpclassify(a[i] / b[i]) != FP_SUBNORMAL)
            assert_values(&got[0][i], &quotient, 1, 0x1p-23);
        assert_values(&got[1][i], &(double){sqrtf(a[i])}, 1, 0x1p-23);
        assert_near(got[2][i], isnormal(a[i]) ? 1 : NAN, 0);
    }
}

static void f64_is_computed_or_refused(void **state)
{
    (void)state;
    fragma_node *x = NODE_OF(double, FRAGMA_F64, 1 + 0x1p-40, 3e300);
    fragma_node *scaled = CALL("multiply", N(x), N(CALL("sqrt", I(2))));
    if (graphs_have_doubles())
        assert_bytes(scaled, double, (1 + 0x1p-40) * sqrt(2), 3e300 * sqrt(2));
    else
        assert_fails(try_to_compute(scaled), FRAGMA_ERROR_UNSUPPORTED, "no doubles");
    assert_bytes(CALL("flip", N(x)), double, 3e300, 1 + 0x1p-40);
    graphs_set_rules(FRAGMA_RULES_EVAL, FRAGMA_F32);
    assert_bytes(CALL("multiply", N(x), I(2)), float, 2, INFINITY);
}

static int64_t floor_quotient(int64_t a, int64_t b)
{
    return a / b - (a % b && (a < 0) != (b < 0));
}

static void long_arithmetic_is_exact(void **state)
{
    (void)state;
    enum { COUNT = 2000 };
    uint64_t seed = 3, a[COUNT], b[COUNT];
    for (int i = 0; i < COUNT; i++) {
        a[i] = (random_bits(&seed) >> random_between(&seed, 0, 63)) * (i & 1 ? UINT64_MAX : 1);
        b[i] = (random_bits(&seed) >> random_between(&seed, 0, 62) | 2) * (i & 2 ? UINT64_MAX : 1);
    }
    graphs_set_rules(FRAGMA_RULES_ARRAY_API, FRAGMA_TYPE_DEFAULT);
    fragma_node *x = node_of_bytes(FRAGMA_I64, DIMS(COUNT), a);
    fragma_node *y = node_of_bytes(FRAGMA_I64, DIMS(COUNT), b);
    fragma_node *u = node_of_bytes(FRAGMA_U64, DIMS(COUNT), a);
    const int64_t *quotients = bytes_of(CALL("floor_divide", N(x), N(y)));
    const uint64_t *products = bytes_of(CALL("multiply", N(x), N(y)));
    const uint64_t *rests =
        bytes_of(CALL("remainder", N(u), N(node_of_bytes(FRAGMA_U64, DIMS(COUNT), b))));
    const uint8_t *less = bytes_of(CALL("less", N(y), N(u)));
    const float *reals = bytes_of(CALL("astype", N(x), FRAGMA_TYPE(FRAGMA_F32)));
    for (int i = 0; i < COUNT; i++) {
        assert_int_equal(quotients[i], floor_quotient((int64_t)a[i], (int64_t)b[i]));
        assert_int_equal(products[i], a[i] * b[i]);
        assert_int_equal(rests[i], a[i] % b[i]);
        assert_int_equal(less[i], (int64_t)b[i] < 0 || b[i] < a[i]);
        assert_near(reals[i], (float)(int64_t)a[i], fabs((double)(int64_t)a[i]) * 0x1p-23);
    }
}

static void integers_widen_or_wrap_by_their_rules(void **state)
{
    (void)state;
    fragma_node *x = NODE_OF(uint8_t, FRAGMA_U8, 200, 3, 0);
    assert_bytes(CALL("add", N(x), I(100)), int64_t, 300, 103, 100);
    assert_bytes(CALL("power", N(x), I(8)), int64_t, 2560000000000000000, 6561, 0);
    assert_bytes(CALL("remainder", N(x), I(-7)), int64_t, -3, -4, 0);
    assert_bytes(CALL("invert", N(x)), uint8_t, 55, 252, 255);
    assert_bytes(CALL("round", N(NODE_OF(int16_t, FRAGMA_I16, 25, 35, -26)), I(-1)), int64_t, 20,
                 40, -30);
    graphs_set_rules(FRAGMA_RULES_ARRAY_API, FRAGMA_TYPE_DEFAULT);
    assert_bytes(CALL("add", N(x), I(100)), uint8_t, 44, 103, 100);
    assert_bytes(CALL("floor_divide", I(7), N(x)), uint8_t, 0, 2, 0);
}

static void overflow_and_division_by_zero_are_errors(void **state)
{
    (void)state;
    fragma_node *x = NODE_OF(int64_t, FRAGMA_I64, 1, -(INT64_C(1) << 62), 5);
    assert_bytes(CALL("multiply", N(x), I(2)), int64_t, 2, INT64_MIN, 10);
    assert_fails(try_to_compute(CALL("multiply", N(x), I(-2))), FRAGMA_ERROR_OVERFLOW, "overflow");
    assert_fails(try_to_compute(CALL("add", N(x), I(INT64_MAX))), FRAGMA_ERROR_OVERFLOW,
                 "overflow");
    assert_fails(try_to_compute(CALL("sum", N(CALL("left_shift", N(x), I(2))))),
                 FRAGMA_ERROR_OVERFLOW, "overflow");
    /* The rest of the row's last cell holds zeros, which nobody divides by. */
    fragma_node *divisors = NODE_OF(uint8_t, FRAGMA_U8, 3, 2, 1);
    assert_bytes(CALL("floor_divide", I(7), N(divisors)), int64_t, 2, 3, 7);
    assert_fails(
        try_to_compute(CALL("floor_divide", I(7), N(NODE_OF(uint8_t, FRAGMA_U8, 3, 2, 0)))),
        FRAGMA_ERROR_OVERFLOW, "division by zero");
    const fragma_argument u8 = FRAGMA_TYPE(FRAGMA_U8);
    assert_bytes(CALL("astype", N(NODE_OF(float, FRAGMA_F32, -0.5F, 255.9F)), u8), uint8_t, 0, 255);
    assert_fails(try_to_compute(CALL("astype", N(NODE_OF(float, FRAGMA_F32, 1, 256)), u8)),
                 FRAGMA_ERROR_OVERFLOW, "cast");
}

static void arrays_are_made_from_numbers(void **state)
{
    (void)state;
    assert_bytes(CALL("arange", I(INT64_MAX), I(INT64_MAX - 5), I(-2)), int64_t, INT64_MAX,
                 INT64_MAX - 2, INT64_MAX - 4);
    assert_bytes(CALL("linspace", R(-0.3), R(0.7), I(6)), float, -0.3F, -0.1F, 0.1F, 0.3F, 0.5F,
                 0.7F);
    assert_bytes(CALL("eye", I(2), I(3), I(1)), float, 0, 1, 0, 0, 0, 1);
    assert_bytes(CALL("multiply", N(NODE_OF(uint8_t, FRAGMA_U8, 4, 8)), FRAGMA_LIST(R(0.5), I(3))),
                 float, 2, 24);
    assert_int_equal(info_of(CALL("arange", I(5), I(2))).shape[0], 0);
    assert_ok(try_to_compute(CALL("arange", I(5), I(2))));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        GRAPH_TEST(results_have_the_types_of_their_rules),
        GRAPH_TEST(bad_calls_name_their_cause_and_argument),
        GRAPH_TEST(no_arguments_upset_a_function),
        GRAPH_TEST(names_are_unique),
        GRAPH_TEST(real_functions_agree_with_the_c_library),
        GRAPH_TEST(floats_keep_their_special_values),
        GRAPH_TEST(quotients_and_roots_hold_over_the_whole_range),
        GRAPH_TEST(f64_is_computed_or_refused),
        GRAPH_TEST(long_arithmetic_is_exact),
        GRAPH_TEST(integers_widen_or_wrap_by_their_rules),
        GRAPH_TEST(overflow_and_division_by_zero_are_errors),
        GRAPH_TEST(arrays_are_made_from_numbers),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
