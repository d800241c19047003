/* Contexts of fragma's own: side by side, in parallel, and from one thread after another. */
#include "os/threads.h"
#include "support/kernels.h"

#include <stdlib.h>
#include <string.h>

enum { THREADS = 4, WIDTH = 33, HEIGHT = 21, STEPS = 20 };

/* CMocka is for the main thread, so workers only report. */
struct worker {
    os_thread thread;
    fragma_context *context;
    fragma_kernel *kernel;
    uint32_t *values;
    fragma_status status;
};

static fragma_status iterate(const struct worker *worker)
{
    fragma_array *input, *result;
    fragma_status status = fragma_array_create(
        worker->context, FRAGMA_DESC(array, WIDTH, HEIGHT, 1, FRAGMA_U32, .data = worker->values),
        &input);
    if (!status)
        status = fragma_run(worker->kernel,
                            FRAGMA_DESC(run, .inputs = INPUTS({"state", input}),
                                        .feedback = FEEDBACK({"state", NULL}), .steps = STEPS),
                            &result);
    return status ? status : fragma_array_read(result, NULL, worker->values);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    if (!worker->context && !fragma_context_create(NULL, &worker->context))
        worker->kernel = try_stencil(worker->context, FRAGMA_BORDER_WRAP);
    worker->status = iterate(worker);
    return NULL;
}

/* Must run first, so that the threads also race to load EGL. */
static void contexts_run_in_parallel_and_move_between_threads(void **state)
{
    (void)state;
    const struct shape shape = {WIDTH, HEIGHT, 1, FRAGMA_U32};
    struct worker workers[THREADS] = {0};
    for (uint64_t i = 0, seed; i < THREADS; i++) {
        seed = i;
        workers[i].values = random_data(&seed, shape);
    }
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < THREADS; i++)
            assert_true(os_thread_start(&workers[i].thread, work, &workers[i]));
        for (int i = 0; i < THREADS; i++)
            os_thread_join(workers[i].thread);
        for (int i = 0; i < THREADS; i++)
            assert_ok(workers[i].status);
    }
    for (uint64_t i = 0, seed; i < THREADS; i++) {
        seed = i;
        uint32_t *wanted = random_data(&seed, shape);
        for (int round = 0; round < 2; round++)
            stencil_reference(wanted, WIDTH, HEIGHT, FRAGMA_BORDER_WRAP, STEPS);
        assert_memory_equal(workers[i].values, wanted, shape_bytes(shape));
        free(wanted);
        free(workers[i].values);
        fragma_context_destroy(workers[i].context);
    }
}

static void *cancel(void *job)
{
    fragma_job_cancel(job);
    return NULL;
}

static void another_thread_cancels_an_endless_job(void **state)
{
    (void)state;
    fragma_context *context = open_own_context(NULL);
    fragma_job *job;
    fragma_array *result;
    assert_ok(fragma_job_create(context, &job));
    assert_ok(fragma_run(make_stencil(context, FRAGMA_BORDER_WRAP),
                         FRAGMA_DESC(run, .job = job, .feedback = FEEDBACK({"state", NULL}),
                                     .width = 4, .height = 4, .steps = INT32_MAX),
                         &result));
    os_thread thread;
    assert_true(os_thread_start(&thread, cancel, job));
    assert_fails(fragma_job_wait(job), FRAGMA_ERROR_CANCELLED, "cancelled");
    os_thread_join(thread);
    close_context(context);
}

static void two_contexts_keep_their_own_values_and_outlive_each_other(void **state)
{
    (void)state;
    const struct shape shape = {1, 1, 1, FRAGMA_F32};
    static const float values[] = {1, 2};
    fragma_context *contexts[2];
    fragma_array *results[2];
    for (int i = 0; i < 2; i++)
        contexts[i] = open_own_context(NULL);
    for (int i = 0; i < 2; i++) {
        fragma_array *input = make_array(contexts[i], shape, &values[i]);
        assert_ok(fragma_run(make_copy_kernel(contexts[i], shape),
                             FRAGMA_DESC(run, .inputs = INPUTS({"a", input})), &results[i]));
    }
    for (int i = 0; i < 4; i++)
        assert_array_holds(results[i % 2], &values[i % 2]);
    close_context(contexts[0]);
    assert_array_holds(results[1], &values[1]);
    close_context(contexts[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contexts_run_in_parallel_and_move_between_threads),
        cmocka_unit_test(another_thread_cancels_an_endless_job),
        cmocka_unit_test(two_contexts_keep_their_own_values_and_outlive_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
