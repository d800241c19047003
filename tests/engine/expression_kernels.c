/* Kernels from an expression, and inputs brought to a sampler's type. */
#include "support/kernels.h"

static fragma_array *make_row(void **state, int width, fragma_type type, const void *values)
{
    return make_array(*state, (struct shape){width, 1, 1, type}, values);
}

static void an_expression_has_its_own_type(void **state)
{
    const fragma_input *inputs =
        INPUTS({"a", make_row(state, 2, FRAGMA_I32, (int32_t[]){1, -2})},
               {"_table", make_row(state, 3, FRAGMA_I32, (int32_t[]){10, 20, 30})});
    const fragma_uniform uniforms[] = {{"k", 2, (double[]){3, 5}}, {0}};
    fragma_kernel *kernel;
    assert_ok(fragma_kernel_create_from_expression(
        *state,
        FRAGMA_DESC(kernel_expression, .inputs = inputs, .uniforms = uniforms,
                    .expression = "a * ivec2(k) + fg_at /* by value */ ((_table), abs(a)).x"),
        &kernel));
    fragma_array *result;
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .inputs = inputs), &result));
    assert_array_holds(result, (int32_t[]){23, 25, 24, 20});
}

static void an_unfit_expression_is_refused(void **state)
{
    static const struct {
        const char *expression, *second, *words;
    } cases[] = {{"a + b // fg_at(b, 0)", "b", "b is 3x1, but the result is 2x1"},
                 {" /* nothing */ ", "b", "expression: the expression is empty"},
                 {"mat2(fg_at(b, 0))", "b", "is a matrix"},
                 {"a", "b c", "needs a GLSL name, not 'b c'"},
                 {"a", NULL, "needs a GLSL name"}};
    const float zeros[3] = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fragma_input *inputs =
            INPUTS({"a", make_row(state, 2, FRAGMA_F32, zeros)},
                   {cases[i].second, make_row(state, 3, FRAGMA_F32, zeros)});
        fragma_kernel *kernel;
        assert_fails(
            fragma_kernel_create_from_expression(
                *state,
                FRAGMA_DESC(kernel_expression, .expression = cases[i].expression, .inputs = inputs),
                &kernel),
            FRAGMA_ERROR_ARGUMENT, cases[i].words);
        assert_null(kernel);
    }
}

static void integers_take_the_type_of_their_sampler(void **state)
{
    fragma_kernel *kernel = make_kernel(
        *state, "uniform usampler2D a; out uint o; void main() { o = fg_at(a, fg_pos()).x; }");
    fragma_array *result, *again;
    assert_ok(fragma_kernel_convert_input(
        kernel, "a", make_row(state, 2, FRAGMA_U8, (uint8_t[]){7, 255}), &result));
    assert_array_holds(result, (uint32_t[]){7, 255});
    assert_ok(fragma_kernel_convert_input(kernel, "a", result, &again));
    assert_null(again);
    assert_fails(fragma_kernel_convert_input(
                     kernel, "a", make_row(state, 1, FRAGMA_I16, (int16_t[]){-1}), &again),
                 FRAGMA_ERROR_ARGUMENT, "beyond u32");
    assert_null(again);
    assert_fails(fragma_kernel_convert_input(kernel, "b", result, &again), FRAGMA_ERROR_ARGUMENT,
                 "no input b");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_expression_has_its_own_type),
        cmocka_unit_test(an_unfit_expression_is_refused),
        cmocka_unit_test(integers_take_the_type_of_their_sampler),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
