/* Users' kernels: uniforms, inputs, outputs, feedback and guards. */
#include "support/kernels.h"

#include <math.h>
#include <stdlib.h>

static void assert_values(fragma_array *array, const double *wanted, size_t count)
{
    double *got = read_values(array);
    for (size_t i = 0; i < count; i++)
        assert_near(got[i], wanted[i], 0);
    free(got);
}
#define ASSERT_VALUES(array, ...)                                                                  \
    assert_values(array, (double[]){__VA_ARGS__}, COUNT_OF(((double[]){__VA_ARGS__})))

static fragma_array *run_once(fragma_kernel *kernel)
{
    fragma_array *result;
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .width = 1, .height = 1), &result));
    return result;
}

static const char uniforms[] =
    "uniform float gain; uniform ivec2 shift; uniform uint mask; uniform bool on;\n"
    "uniform mat2x3 turn; uniform float taps[3]; uniform float idle; out vec4 o;\n"
    "void main() { o = vec4(gain + float(shift.y), on ? float(mask >> 28) : -1.0, turn[1][0],\n"
    "                       taps[0] + taps[1] + taps[2]); }";

static void uniforms_are_set_by_name_and_kept_per_kernel(void **state)
{
    fragma_kernel *kernel = make_kernel(*state, uniforms), *twin = make_kernel(*state, uniforms);
    assert_ok(fragma_kernel_set_floats(kernel, "gain", 1, (float[]){0.5F}));
    assert_ok(fragma_kernel_set_ints(kernel, "shift", 2, (int32_t[]){1, -3}));
    assert_ok(fragma_kernel_set_numbers(kernel, "mask", 1, (double[]){4026531840.0}));
    assert_ok(fragma_kernel_set_ints(kernel, "on", 1, (int32_t[]){1}));
    assert_ok(fragma_kernel_set_numbers(kernel, "turn", 6, (double[]){1, 2, 3, 4, 5, 6}));
    assert_ok(fragma_kernel_set_floats(kernel, "taps", 2, (float[]){10, 20}));
    assert_ok(fragma_kernel_set_floats(kernel, "idle", 1, (float[]){1}));
    ASSERT_VALUES(run_once(kernel), -2.5, 15, 4, 30);
    ASSERT_VALUES(run_once(twin), 0, -1, 0, 0);
    assert_ok(fragma_kernel_set_uints(kernel, "mask", 1, (uint32_t[]){9U << 28}));
    ASSERT_VALUES(run_once(kernel), -2.5, 9, 4, 30);
}

static void wrong_uniforms_are_named(void **state)
{
    fragma_kernel *kernel = make_kernel(*state, uniforms);
    const float floats[4] = {0};
    const fragma_status wrong = FRAGMA_ERROR_ARGUMENT;
    assert_fails(fragma_kernel_set_floats(kernel, "gian", 1, floats), wrong, "gain");
    assert_fails(fragma_kernel_set_floats(kernel, "shift", 2, floats), wrong, "ivec2");
    assert_fails(fragma_kernel_set_floats(kernel, "gain", 2, floats), wrong, "gain");
    assert_fails(fragma_kernel_set_floats(kernel, "taps", 4, floats), wrong, "taps");
    assert_fails(fragma_kernel_set_numbers(kernel, "shift", 2, (double[]){1, 0.5}), wrong, "0.5");
    assert_fails(fragma_kernel_set_numbers(kernel, "mask", 1, (double[]){-1}), wrong, "-1");
}

static void several_inputs_give_several_outputs_of_their_declared_types(void **state)
{
    fragma_kernel *kernel = make_kernel(
        *state, "uniform sampler2D a; uniform isampler2D b; out float sum; out uvec2 pair;\n"
                "void main() { int n = fg_at(b, fg_pos()).x;\n"
                "sum = fg_at(a, fg_pos()).x + float(n); pair = uvec2(n, fg_pos().x); }");
    fragma_array *a = make_array(*state, (struct shape){2, 1, 1, FRAGMA_U8}, (uint8_t[]){0, 255});
    fragma_array *b = make_array(*state, (struct shape){2, 1, 1, FRAGMA_I16}, (int16_t[]){-1, 7});
    fragma_array *sum, *pair;
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .inputs = INPUTS({"b", b}, {"a", a}),
                                     .outputs = OUTPUTS({"pair", &pair, NULL})),
                         &sum));
    ASSERT_VALUES(sum, -1, 8);
    ASSERT_VALUES(pair, 4294967295.0, 0, 7, 1);

    const fragma_status wrong = FRAGMA_ERROR_ARGUMENT;
    assert_fails(fragma_run(kernel, FRAGMA_DESC(run, .inputs = INPUTS({"a", a})), &sum), wrong,
                 "input b");
    assert_null(sum);
    assert_fails(fragma_run(kernel, FRAGMA_DESC(run, .inputs = INPUTS({"a", b}, {"b", b})), &sum),
                 wrong, "isampler2D");
}

static void a_thousand_steps_carry_two_outputs(void **state)
{
    fragma_kernel *kernel = make_kernel(
        *state, "uniform usampler2D a, b; out uint next_a; out uint next_b;\n"
                "void main() { next_a = fg_at(b, fg_pos()).x;\n"
                "next_b = fg_at(a, fg_pos()).x + next_a + uint(fg_step() * fg_pos().x); }");
    const uint64_t textures = counters_of(*state).textures;
    fragma_array *result;
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .feedback = FEEDBACK({"a", "next_a"}, {"b", "next_b"}),
                                     .width = 2, .height = 1, .steps = 1000, .first_step = 5),
                         &result));
    uint32_t a = 0, b = 0;
    for (uint32_t step = 5; step < 1005; step++) {
        const uint32_t sum = a + b + step;
        a = b;
        b = sum;
    }
    ASSERT_VALUES(result, 0, a);
    assert_true(counters_of(*state).textures <= textures + 6);
}

/* The last channel counts in steps that a byte cannot hold, and the first shows it. */
static void a_narrower_target_changes_nothing_that_kernels_read(void **state)
{
    fragma_kernel *counter =
        make_kernel(*state, "uniform sampler2D a; out vec2 o;\n"
                            "void main() { o = vec2(fg_at(a, fg_pos()).y + 0.25 / 255.0); }");
    fragma_kernel *const reader[] = {
        make_kernel(*state, "uniform sampler2D o; out float seen;\n"
                            "void main() { seen = round(fg_at(o, fg_pos()).y * 1020.0); }"),
        NULL};
    fragma_array *target = make_array(*state, (struct shape){1, 1, 1, FRAGMA_U8}, NULL), *seen;
    assert_ok(fragma_run(
        counter, FRAGMA_DESC(run, .into = target, .feedback = FEEDBACK({"a", NULL}), .steps = 40),
        NULL));
    ASSERT_VALUES(target, 10);
    fragma_array *zero = make_array(*state, (struct shape){1, 1, 2, FRAGMA_F32}, NULL);
    assert_ok(fragma_run(counter,
                         FRAGMA_DESC(run, .inputs = INPUTS({"a", zero}),
                                     .outputs = OUTPUTS({"o", NULL, target}), .then = reader),
                         &seen));
    ASSERT_VALUES(target, 0);
    ASSERT_VALUES(seen, 1);
}

static void a_checked_run_stops_at_the_first_bad_step(void **state)
{
    fragma_kernel *kernel = make_kernel(
        *state, "uniform float bad; out vec2 o;\n"
                "void main() { o = vec2(1.0, fg_step() >= 3 && fg_pos().x >= 70 && fg_pos().y >= 2"
                " ? bad : 0.0); }");
    fragma_array *result;
    const fragma_run_desc *desc =
        FRAGMA_DESC(run, .width = 99, .height = 5, .steps = 9, .check_finite = 1);
    assert_ok(fragma_run(kernel, desc, &result));
    for (int i = 0; i < 2; i++) {
        assert_ok(fragma_kernel_set_floats(kernel, "bad", 1, (float[]){i ? -INFINITY : NAN}));
        assert_fails(fragma_run(kernel, desc, &result), FRAGMA_ERROR_NOT_FINITE, "step 3");
        assert_fails(fragma_run(kernel, desc, &result), FRAGMA_ERROR_NOT_FINITE, "[70, 2]");
    }
    assert_ok(fragma_kernel_set_output_type(kernel, NULL, FRAGMA_U8));
    assert_fails(fragma_run(kernel, desc, &result), FRAGMA_ERROR_NOT_FINITE, "-infinity");
    assert_ok(fragma_kernel_set_floats(kernel, "bad", 1, (float[]){0.2F}));
    assert_ok(fragma_run(kernel, desc, &result));
    uint8_t last[2];
    assert_ok(fragma_array_read(result, FRAGMA_DESC(transfer, .x = 98, .y = 4), last));
    assert_memory_equal(last, ((uint8_t[]){255, 51}), sizeof last);
}

static void counting_to_a_hundred_thousand_is_right_or_refused(void **state)
{
    fragma_kernel *kernel =
        make_kernel(*state, "uniform int count; uniform float one; out float o;\n"
                            "void main() { o = 0.0; for (int i = 0; i < count; i++) o += one; }");
    assert_ok(fragma_kernel_set_floats(kernel, "one", 1, (float[]){1}));
    assert_ok(fragma_kernel_set_ints(kernel, "count", 1, (int32_t[]){100000}));
    fragma_array *result;
    const fragma_status status =
        fragma_run(kernel, FRAGMA_DESC(run, .width = 1, .height = 1), &result);
    if (status)
        assert_fails(status, FRAGMA_ERROR_LOOP_LIMIT, "more steps");
    else
        ASSERT_VALUES(result, 100000);
    assert_ok(fragma_kernel_set_ints(kernel, "count", 1, (int32_t[]){10000}));
    ASSERT_VALUES(run_once(kernel), 10000);
}

static void programs_and_textures_are_reused(void **state)
{
    const char *source = "out float o; void main() { o = 42.0; }";
    fragma_counters before = {0};
    for (int round = 0; round < 3; round++) {
        before = counters_of(*state);
        fragma_kernel *kernel = make_kernel(*state, source);
        fragma_array_destroy(run_once(kernel));
        fragma_kernel_destroy(kernel);
    }
    assert_int_equal(counters_of(*state).programs_compiled, before.programs_compiled);
    assert_int_equal(counters_of(*state).textures, before.textures);
}

static void handles_of_another_context_and_aliases_are_refused(void **state)
{
    const struct shape shape = {1, 1, 1, FRAGMA_F32};
    fragma_context *other = open_context(NULL);
    fragma_kernel *kernel = make_copy_kernel(*state, shape);
    fragma_array *own = make_array(*state, shape, NULL), *foreign = make_array(other, shape, NULL);
    fragma_array *result;
    fragma_job *job;
    assert_ok(fragma_job_create(other, &job));
    const fragma_run_desc *descs[] = {
        FRAGMA_DESC(run, .inputs = INPUTS({"a", foreign})),
        FRAGMA_DESC(run, .into = foreign, .inputs = INPUTS({"a", own})),
        FRAGMA_DESC(run, .job = job, .inputs = INPUTS({"a", own})),
    };
    for (size_t i = 0; i < COUNT_OF(descs); i++)
        assert_fails(fragma_run(kernel, descs[i], &result), FRAGMA_ERROR_ARGUMENT, "context");
    assert_fails(
        fragma_run(kernel, FRAGMA_DESC(run, .into = own, .inputs = INPUTS({"a", own})), NULL),
        FRAGMA_ERROR_ARGUMENT, "input");
    close_context(other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_are_set_by_name_and_kept_per_kernel),
        cmocka_unit_test(wrong_uniforms_are_named),
        cmocka_unit_test(several_inputs_give_several_outputs_of_their_declared_types),
        cmocka_unit_test(a_thousand_steps_carry_two_outputs),
        cmocka_unit_test(a_narrower_target_changes_nothing_that_kernels_read),
        cmocka_unit_test(a_checked_run_stops_at_the_first_bad_step),
        cmocka_unit_test(counting_to_a_hundred_thousand_is_right_or_refused),
        cmocka_unit_test(programs_and_textures_are_reused),
        cmocka_unit_test(handles_of_another_context_and_aliases_are_refused),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
