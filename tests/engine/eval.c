/* Texts from C: one call, one graph for many frames, and handles that go in any order. */
#include "support/testing.h"

#include <stdlib.h>

static const float values[] = {1, 2, 3, 6};

static void assert_values(fragma_array *array, const double *wanted, int count)
{
    double *got = read_values(array);
    for (int i = 0; i < count; i++)
        assert_near(got[i], wanted[i], 1e-6);
    free(got);
    fragma_array_destroy(array);
}

static void one_call_computes_a_text(void **state)
{
    fragma_array *a = make_array(*state, (struct shape){4, 1, 1, FRAGMA_F32}, values), *result;
    const fragma_input inputs[] = {{"a", a}, {0}};
    const fragma_argument gain = FRAGMA_REAL(0.5, .name = "gain");
    const fragma_eval_desc *desc =
        FRAGMA_DESC(eval, .inputs = inputs, .arguments = &gain, .count = 1);
    assert_ok(fragma_evaluate(*state, "(a - mean(a)) * gain", desc, &result));
    assert_values(result, (double[]){-1, -0.5, 0, 1.5}, 4);
    assert_fails(fragma_evaluate(*state, "a * gian", desc, &result), FRAGMA_ERROR_ARGUMENT,
                 "did you mean 'gain'?\n  a * gian\n      ^");
    assert_null(result);
    fragma_array_destroy(a);
}

static void named_values_follow_their_input(void **state)
{
    fragma_expression *expression;
    assert_ok(fragma_expression_create(
        FRAGMA_DESC(expression, .text = "top = max(a); a = a / top; 1 - a"), &expression));
    assert_true(fragma_expression_reads(expression, "a") &&
                !fragma_expression_reads(expression, "top") &&
                fragma_expression_assigns(expression, "top"));
    fragma_array *a = make_array(*state, (struct shape){4, 1, 1, FRAGMA_F32}, values), *results[2];
    const fragma_input inputs[] = {{"a", a}, {0}};
    fragma_node *nodes[2];
    assert_fails(fragma_expression_build(*state, expression, FRAGMA_DESC(eval, .inputs = inputs),
                                         (const char *[]){"top", "other"}, 2, nodes),
                 FRAGMA_ERROR_ARGUMENT, "other");
    assert_null(nodes[0]);
    assert_ok(fragma_expression_build(*state, expression, FRAGMA_DESC(eval, .inputs = inputs),
                                      (const char *[]){"top", NULL}, 2, nodes));
    fragma_expression_destroy(expression);
    assert_ok(fragma_array_write(a, NULL, (float[]){8, 4, 2, 0}));
    assert_ok(fragma_compute(*state, nodes, 2, NULL, results));
    assert_values(results[0], (double[]){8}, 1);
    assert_values(results[1], (double[]){0, 0.5, 0.75, 1}, 4);
    fragma_node_destroy(nodes[0]);
    fragma_node_destroy(nodes[1]);
    fragma_array_destroy(a);
}

static void a_node_has_its_own_copy_of_a_kernel(void **state)
{
    (void)state;
    fragma_context *context = open_own_context(NULL);
    fragma_kernel *kernel;
    assert_ok(fragma_kernel_create(
        context,
        FRAGMA_DESC(kernel, .source = "uniform float k, m; out float o;\n"
                                      "void main() { o = k * float(fg_pos().x) + m; }"),
        &kernel));
    assert_ok(fragma_kernel_set_numbers(kernel, "k", 1, (double[]){3}));
    fragma_node *node;
    assert_ok(fragma_node_call(context, "shader",
                               FRAGMA_CALL({.kind = FRAGMA_ARGUMENT_KERNEL, .as.kernel = kernel},
                                           FRAGMA_INTEGER(3, .name = "shape"),
                                           FRAGMA_REAL(0.5, .name = "m")),
                               &node));
    assert_ok(fragma_kernel_set_numbers(kernel, "k", 1, (double[]){9}));
    fragma_kernel_destroy(kernel);
    fragma_array *result;
    assert_ok(fragma_compute(context, &node, 1, NULL, &result));
    assert_values(result, (double[]){0.5, 3.5, 6.5}, 3);
    close_context(context);
    fragma_node_destroy(node);
}

static void a_result_whose_size_depends_on_the_data_cannot_be_submitted(void **state)
{
    fragma_array *a =
        make_array(*state, (struct shape){4, 1, 1, FRAGMA_F32}, (float[]){1, 5, 2, 7});
    fragma_array *result;
    fragma_job *job;
    assert_ok(fragma_job_create(*state, &job));
    assert_ok(fragma_evaluate(
        *state, "sum(a[a > 3])",
        FRAGMA_DESC(eval, .job = job, .inputs = (fragma_input[]){{"a", a}, {0}}), &result));
    assert_fails(fragma_job_submit(job), FRAGMA_ERROR_UNSUPPORTED, "size depends on the data");
    assert_ok(fragma_job_wait(job));
    assert_values(result, (double[]){12}, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_call_computes_a_text),
        cmocka_unit_test(named_values_follow_their_input),
        cmocka_unit_test(a_result_whose_size_depends_on_the_data_cannot_be_submitted),
        cmocka_unit_test(a_node_has_its_own_copy_of_a_kernel)};
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
