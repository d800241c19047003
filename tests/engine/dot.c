/* Dot products, and the compensated arithmetic that they rest on. */
#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

static void *random_values(uint64_t *seed, struct shape shape, int exponent)
{
    void *bytes = malloc(shape_bytes(shape));
    assert_non_null(bytes);
    for (size_t i = 0; i < shape_bytes(shape) / fragma_type_size(shape.type); i++)
        value_set(bytes, shape.type, i,
                  ldexp(random_unit(seed) - (shape.type == FRAGMA_U8 ? 0 : 0.4), exponent));
    return bytes;
}

static double dot_of(fragma_context *context, struct shape shape, const void *a_data,
                     fragma_type b_type, const void *b_data)
{
    fragma_array *a = make_array(context, shape, a_data);
    shape.type = b_type;
    fragma_array *b = make_array(context, shape, b_data);
    double dot;
    assert_ok(fragma_dot(a, b, NULL, &dot));
    fragma_array_destroy(a);
    fragma_array_destroy(b);
    return dot;
}

static void products_agree_with_the_reference(void **state)
{
    const struct {
        fragma_type a, b;
        int a_exponent, b_exponent;
        double share;
    } cases[] = {
        {FRAGMA_F32, FRAGMA_F32, 0, 0, 1e-9},          {FRAGMA_F32, FRAGMA_F32, 120, 120, 1e-9},
        {FRAGMA_F32, FRAGMA_F32, -70, -70, 1e-9},      {FRAGMA_F32, FRAGMA_F32, -130, 125, 1e-9},
        {FRAGMA_F32, FRAGMA_F32, 100, -112, 1e-9},     {FRAGMA_F32, FRAGMA_F32, -45, -50, 1e-9},
        {FRAGMA_F64, FRAGMA_F64, 900, -1040, 0x1p-50}, {FRAGMA_F64, FRAGMA_F64, 0, 0, 0x1p-50},
        {FRAGMA_F64, FRAGMA_F64, -500, -510, 0x1p-50}, {FRAGMA_U8, FRAGMA_I32, 7, 31, 0},
        {FRAGMA_I64, FRAGMA_F16, 62, 3, 0x1p-50}};
    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 16));
    uint64_t seed = 1;
    for (size_t round = 0; round < COUNT_OF(cases) * 3; round++) {
        const size_t row = round / 3;
        const struct shape a_shape = {random_between(&seed, 1, round % 3 ? 9 : 700),
                                      random_between(&seed, 1, round % 3 == 1 ? 200 : 3),
                                      random_between(&seed, 1, 4), cases[row].a};
        struct shape b_shape = a_shape;
        b_shape.type = cases[row].b;
        void *a = random_values(&seed, a_shape, cases[row].a_exponent);
        void *b = random_values(&seed, b_shape, cases[row].b_exponent);
        long double wanted = 0, magnitudes = 0;
        for (size_t i = 0; i < shape_bytes(a_shape) / fragma_type_size(a_shape.type); i++) {
            const long double product =
                (long double)value_get(a, a_shape.type, i) * value_get(b, b_shape.type, i);
            wanted += product;
            magnitudes += fabsl(product);
        }
        const double dot = dot_of(*state, a_shape, a, b_shape.type, b);
        assert_near(dot, (double)wanted, (double)(cases[row].share * magnitudes));
        if (row == 0)
            assert_near(dot_of(small, a_shape, a, b_shape.type, b), dot, 0);
        free(a);
        free(b);
    }
    close_context(small);
}

static void nan_and_infinities_follow_ieee(void **state)
{
    const float cases[][3] = {{INFINITY, 0, NAN},
                              {INFINITY, -2, -INFINITY},
                              {-INFINITY, -INFINITY, INFINITY},
                              {0, NAN, NAN},
                              {INFINITY, 1e-45F, INFINITY}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const float a[] = {1, cases[i][0], 1, 1}, b[] = {1, cases[i][1], 1, 1};
        assert_near(dot_of(*state, (struct shape){4, 1, 1, FRAGMA_F32}, a, FRAGMA_F32, b),
                    cases[i][2], 0);
    }
}

static uint64_t downloaded(fragma_context *context)
{
    fragma_counters counters = {.size = sizeof counters};
    assert_ok(fragma_context_get_counters(context, &counters));
    return counters.downloaded_bytes;
}

static void a_result_feeds_a_kernel_without_readback(void **state)
{
    const char *source = "uniform sampler2D v; uniform sampler2D square; out float unit;\n"
                         "void main() { unit = fg_at(v, fg_pos()).x / sqrt(fg_at(square, 0).x); }";
    fragma_array *v = make_array(*state, (struct shape){2, 1, 1, FRAGMA_F32}, (float[]){3, 4});
    fragma_array *square, *unit;
    fragma_kernel *kernel;
    assert_ok(fragma_kernel_create(*state, FRAGMA_DESC(kernel, .source = source), &kernel));
    const uint64_t before = downloaded(*state);
    assert_ok(fragma_dot_to_array(v, v, NULL, &square));
    const fragma_input inputs[] = {{"v", v}, {"square", square}, {0}};
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .inputs = inputs), &unit));
    assert_int_equal(downloaded(*state), before);
    double *values = read_values(unit);
    assert_near(values[0], 0.6, 1e-6);
    assert_near(values[1], 0.8, 1e-6);
    free(values);
}

static void shapes_must_agree(void **state)
{
    fragma_array *row = make_array(*state, (struct shape){3, 1, 1, FRAGMA_F32}, NULL);
    fragma_array *column = make_array(*state, (struct shape){1, 3, 1, FRAGMA_U8}, NULL);
    double dot;
    assert_fails(fragma_dot(row, column, NULL, &dot), FRAGMA_ERROR_ARGUMENT,
                 "3x1x1 f32 and 1x3x1 u8");
}

#define SUM_SOURCE                                                                                 \
    "#include <fragma/compensated.glsl>\nout vec3 result;\n"                                       \
    "void main() {\n"                                                                              \
    "    float high = 16777216.0, low = 0.0;\n"                                                    \
    "    for (int i = 0; i < 100 + fg_zero; i++) fg_accumulate(high, low, 0.25);\n"                \
    "    result = vec3(high, low, fg_compensation_works());\n"                                     \
    "}\n"

static double *run_sum(fragma_context *context, const char *source)
{
    fragma_kernel *kernel;
    fragma_array *result;
    assert_ok(fragma_kernel_create(context, FRAGMA_DESC(kernel, .source = source), &kernel));
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .width = 1, .height = 1), &result));
    return read_values(result);
}

/* With `precise` where the device has it, and without. If this fails, sums are still right, but
 * take the slow way. */
static void compensation_survives_the_compiler(void **state)
{
    const char *sources[] = {SUM_SOURCE, "#undef FG_HAS_PRECISE\n#define FG_HAS_PRECISE 0\n"
                                         "#undef FG_PRECISE\n#define FG_PRECISE\n" SUM_SOURCE};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        double *values = run_sum(*state, sources[i]);
        assert_near(values[0] + values[1], 16777241, 0);
        assert_near(values[2], 1, 0);
        free(values);
    }
}

/* Without its guards a driver may or may not undo the compensation. If it does, that must show. */
static void the_self_test_notices_an_optimiser(void **state)
{
    double *values = run_sum(*state, "#undef FG_HAS_PRECISE\n#define FG_HAS_PRECISE 1\n"
                                     "#undef FG_PRECISE\n#define FG_PRECISE\n" SUM_SOURCE);
    assert_true(values[0] + values[1] == 16777241 || values[2] == 0);
    free(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(products_agree_with_the_reference),
                                       cmocka_unit_test(nan_and_infinities_follow_ieee),
                                       cmocka_unit_test(a_result_feeds_a_kernel_without_readback),
                                       cmocka_unit_test(shapes_must_agree),
                                       cmocka_unit_test(compensation_survives_the_compiler),
                                       cmocka_unit_test(the_self_test_notices_an_optimiser)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
