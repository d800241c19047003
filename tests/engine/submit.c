/* Each submission of a job does what its calls would do if they were made then. */
#include "support/kernels.h"
#include "support/scratch.h"

#include "engine/context.h"

#include <glob.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 24, HEIGHT = 20 };

static const struct shape shape = {WIDTH, HEIGHT, 1, FRAGMA_F32};
static const char adder[] = "uniform sampler2D a; uniform float k; out float o;\n"
                            "#pragma fragma reach(a, 0)\n"
                            "void main() { o = fg_at(a, fg_pos()).x + k; }";

static fragma_job *make_job(fragma_context *context)
{
    fragma_job *job;
    assert_ok(fragma_job_create(context, &job));
    return job;
}

static void set(fragma_kernel *kernel, float k)
{
    assert_ok(fragma_kernel_set_floats(kernel, "k", 1, &k));
}

static fragma_array *add(fragma_job *job, fragma_kernel *kernel, float k, fragma_array *input,
                         fragma_array *into)
{
    fragma_array *result;
    set(kernel, k);
    assert_ok(fragma_run(kernel,
                         FRAGMA_DESC(run, .job = job, .into = into, .inputs = INPUTS({"a", input})),
                         &result));
    return result;
}

static void write_all(fragma_array *array, float value)
{
    float values[WIDTH * HEIGHT];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = value;
    assert_ok(fragma_array_write(array, NULL, values));
}

static double first_of(fragma_array *array)
{
    double *values = read_values(array), first = values[0];
    free(values);
    return first;
}

static void uniforms_set_since_the_last_recording_apply(void **state)
{
    fragma_kernel *kernel = make_kernel(*state, adder);
    fragma_array *zeros = make_array(*state, shape, NULL);
    fragma_job *job = make_job(*state), *other = make_job(*state);
    fragma_array *result = add(job, kernel, 20, add(job, kernel, 1, zeros, NULL), NULL);
    add(other, kernel, 300, zeros, NULL);
    assert_ok(fragma_job_submit(job));
    assert_near(first_of(result), 21, 0);
    set(kernel, 4);
    assert_ok(fragma_job_submit(job));
    assert_near(first_of(result), 8, 0);
    fragma_kernel_destroy(kernel);
    fragma_array_destroy(zeros);
    assert_ok(fragma_job_submit(job));
    fragma_job_destroy(job);
    assert_near(first_of(result), 8, 0);
}

static void arrays_are_read_as_they_then_are(void **state)
{
    static const float ones[WIDTH * HEIGHT] = {1};
    fragma_array *input = make_array(*state, shape, ones), *sum;
    fragma_job *job = make_job(*state);
    fragma_array *result = add(job, make_kernel(*state, adder), 1, input, NULL);
    assert_ok(fragma_reduce_to_array(input, FRAGMA_DESC(reduce, .job = job), &sum));
    for (int frame = 2; frame < 5; frame++) {
        write_all(input, (float)frame);
        assert_ok(fragma_job_submit(job));
        assert_near(first_of(result), frame + 1, 0);
        assert_near(first_of(sum), frame * WIDTH * HEIGHT, 0);
        write_all(result, -1);
    }
}

static void an_array_that_is_read_and_then_written_advances(void **state)
{
    fragma_kernel *kernel = make_kernel(*state, adder);
    fragma_array *value = make_array(*state, shape, NULL);
    fragma_job *job = make_job(*state);
    add(job, kernel, 2, add(job, kernel, 1, value, NULL), value);
    for (int frame = 1; frame < 5; frame++) {
        assert_ok(fragma_job_submit(job));
        assert_near(first_of(value), 3 * frame, 0);
    }
}

static void work_that_needs_the_host_is_refused_by_name(void **state)
{
    fragma_array *zeros = make_array(*state, shape, NULL), *heat;
    fragma_comparison comparison = {.size = sizeof comparison};
    fragma_job *job = make_job(*state);
    assert_ok(fragma_compare(zeros, zeros, FRAGMA_DESC(compare, .job = job), &comparison, &heat));
    assert_fails(fragma_job_submit(job), FRAGMA_ERROR_UNSUPPORTED, "heat map");
    assert_ok(fragma_job_wait(job));
    assert_fails(fragma_job_submit(job), FRAGMA_ERROR_ARGUMENT, "only once");

    fragma_context *small = open_context(FRAGMA_DESC(context, .max_texture = 16));
    job = make_job(small);
    add(job, make_kernel(small, adder), 1, make_array(small, shape, NULL), NULL);
    assert_fails(fragma_job_submit(job), FRAGMA_ERROR_UNSUPPORTED, "test.glsl needs the host");
    close_context(small);
}

static void a_check_fails_a_later_call_and_whatever_used_the_result(void **state)
{
    fragma_kernel *kernel = make_kernel(*state, adder);
    fragma_array *zeros = make_array(*state, shape, NULL), *result;
    fragma_job *job = make_job(*state);
    set(kernel, 1);
    assert_ok(fragma_run(
        kernel, FRAGMA_DESC(run, .job = job, .inputs = INPUTS({"a", zeros}), .check_finite = 1),
        &result));
    assert_ok(fragma_job_submit(job));
    assert_ok(fragma_job_wait(job));
    set(kernel, INFINITY);
    assert_ok(fragma_job_submit(job));
    float values[WIDTH * HEIGHT];
    assert_fails(fragma_array_read(result, NULL, values), FRAGMA_ERROR_NOT_FINITE, "");
    assert_fails(fragma_job_submit(job), FRAGMA_ERROR_NOT_FINITE, "");
}

static void pages_go_to_borrowed_memory_and_a_reach_fault_is_told_later(void **state)
{
    (void)state;
    static float values[WIDTH * HEIGHT];
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_texture = 16));
    fragma_kernel *kernel =
        make_kernel(context, "uniform sampler2D a; uniform float k; out float o;\n"
                             "#pragma fragma reach(a, 1)\n"
                             "void main() { o = fg_at(a, fg_pos() + int(k)).x + 5.0; }");
    fragma_array *target;
    assert_ok(fragma_array_create(
        context,
        FRAGMA_DESC(array, WIDTH, HEIGHT, .storage = FRAGMA_STORAGE_BORROW, .data = values),
        &target));
    fragma_job *job = make_job(context);
    add(job, kernel, 1, make_array(context, shape, NULL), target);
    assert_ok(fragma_job_submit(job));
    assert_ok(fragma_job_wait(job));
    assert_near(values[WIDTH * HEIGHT - 1], 5, 0);
    set(kernel, 9);
    assert_ok(fragma_job_submit(job));
    assert_fails(fragma_job_wait(job), FRAGMA_ERROR_SHADER, "reach");
    close_context(context);
}

static void a_cut_loop_is_told_later(void **state)
{
    fragma_kernel *kernel = make_kernel(
        *state,
        "uniform float k; out float o;\n"
        "void main() { o = 0.0; for (int i = 0; i < int(k); i++) o = o * 0.5 + float(i); }");
    fragma_job *job = make_job(*state);
    fragma_array *result;
    set(kernel, 100000);
    assert_ok(fragma_run(kernel, FRAGMA_DESC(run, .job = job, .width = 1), &result));
    assert_ok(fragma_job_submit(job));
    if (fragma_job_wait(job) == FRAGMA_OK) /* The driver has no cap. */
        assert_near(first_of(result), 199996, 0.1);
    else
        assert_fails(fragma_job_submit(job), FRAGMA_ERROR_LOOP_LIMIT, "loops");
}

static GladGLContext driver;
static int compiled;

static void count_compilation(GLuint shader)
{
    compiled++;
    driver.CompileShader(shader);
}

/* Gives how many shaders the driver was handed as text, or -1 where it has no binaries. */
static int run_with_cache(const char *folder)
{
    fragma_context *context = open_context(
        FRAGMA_DESC(context, .cache_folder = folder, .pass_style = FRAGMA_PASS_STYLE_FRAGMENT));
    const bool keeps = context->device.can.gives_binaries;
    driver = context->device.gl;
    context->device.gl.CompileShader = count_compilation;
    compiled = 0;
    fragma_array *result;
    assert_ok(fragma_run(make_kernel(context, "uniform float k = 3.0; out float o;\n"
                                              "void main() { o = k; }"),
                         FRAGMA_DESC(run, .width = 1), &result));
    assert_near(first_of(result), 3, 0);
    close_context(context);
    return keeps ? compiled : -1;
}

static void binaries_are_kept_and_a_damaged_or_foreign_one_is_ignored(void **state)
{
    (void)state;
    if (run_with_cache("cache/of/programs") < 0)
        skip();
    assert_true(compiled > 0);
    /* The first bytes name the driver, and the last are the binary. */
    for (int end = 0; end < 2; end++) {
        assert_int_equal(run_with_cache("cache/of/programs"), 0);
        glob_t found;
        assert_int_equal(glob("cache/of/programs/*", 0, NULL, &found), 0);
        for (size_t i = 0; i < found.gl_pathc; i++) {
            FILE *file = fopen(found.gl_pathv[i], "r+b");
            assert_int_equal(fseek(file, end ? -40 : 10, end ? SEEK_END : SEEK_SET), 0);
            assert_true(fputs("damage", file) >= 0 && !fclose(file));
        }
        globfree(&found);
        assert_true(run_with_cache("cache/of/programs") > 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uniforms_set_since_the_last_recording_apply),
        cmocka_unit_test(arrays_are_read_as_they_then_are),
        cmocka_unit_test(an_array_that_is_read_and_then_written_advances),
        cmocka_unit_test(work_that_needs_the_host_is_refused_by_name),
        cmocka_unit_test(a_check_fails_a_later_call_and_whatever_used_the_result),
        cmocka_unit_test(pages_go_to_borrowed_memory_and_a_reach_fault_is_told_later),
        cmocka_unit_test(a_cut_loop_is_told_later),
        scratch_test(binaries_are_kept_and_a_damaged_or_foreign_one_is_ignored),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
