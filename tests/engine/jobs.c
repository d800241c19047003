/* Stepping, progress and cancelling. */
#include "support/kernels.h"

#include <stdlib.h>
#include <string.h>

static const struct shape shape = {40, 30, 1, FRAGMA_U32};

struct work {
    fragma_job *job;
    fragma_array *input, *result;
    uint32_t *wanted;
};

/* A job of stencil steps that has not started. The kernels that follow must change nothing. */
static struct work plan_chain(fragma_context *context, uint64_t seed, int steps,
                              fragma_kernel *const *then)
{
    struct work work = {.wanted = random_data(&seed, shape)};
    work.input = make_array(context, shape, work.wanted);
    fragma_kernel *kernel = make_stencil(context, FRAGMA_BORDER_ZERO);
    assert_ok(fragma_job_create(context, &work.job));
    assert_ok(
        fragma_run(kernel,
                   FRAGMA_DESC(run, .job = work.job, .inputs = INPUTS({"state", work.input}),
                               .feedback = FEEDBACK({"state", NULL}), .then = then, .steps = steps),
                   &work.result));
    fragma_kernel_destroy(kernel);
    stencil_reference(work.wanted, shape.width, shape.height, FRAGMA_BORDER_ZERO, steps);
    return work;
}

static struct work plan_work(fragma_context *context, uint64_t seed, int steps)
{
    return plan_chain(context, seed, steps, NULL);
}

static void polled_jobs_take_turns_and_read_back_by_themselves(void **state)
{
    struct work works[2];
    uint32_t *got[2];
    for (int i = 0; i < 2; i++) {
        works[i] = plan_work(*state, (uint64_t)i, 400 + i);
        got[i] = malloc(shape_bytes(shape));
        assert_ok(
            fragma_array_read(works[i].result, FRAGMA_DESC(transfer, .job = works[i].job), got[i]));
        fragma_array_destroy(works[i].input);
    }
    assert_fails(fragma_array_read(works[0].result, NULL, got[0]), FRAGMA_ERROR_NOT_READY, "job");
    int done[2] = {0}, polls = 0;
    for (; !done[0] || !done[1]; polls++) {
        fragma_job *job = works[polls % 2].job;
        const double before = fragma_job_progress(job);
        assert_ok(fragma_job_step(job, 0, &done[polls % 2]));
        assert_true(fragma_job_progress(job) >= before);
        assert_int_equal(fragma_job_progress(job) == 1, done[polls % 2]);
    }
    assert_true(polls > 10);
    for (int i = 0; i < 2; i++) {
        assert_memory_equal(got[i], works[i].wanted, shape_bytes(shape));
        assert_array_holds(works[i].result, works[i].wanted);
        free(works[i].wanted);
        free(got[i]);
    }
}

/* A job pauses while it moves another's intermediate to the host, and the other goes on. */
static void jobs_that_evict_each_other_stay_right(void **state)
{
    (void)state;
    enum { JOBS = 16 };
    fragma_context *context = open_context(FRAGMA_DESC(context, .max_memory = 64 << 10));
    fragma_kernel *const later[] = {
        make_kernel(context, "out uint idle; void main() { idle = 1u; }"),
        make_kernel(context, "uniform usampler2D next, idle; out uint same;\n"
                             "void main() { same = fg_at(next, fg_pos()).x * fg_at(idle, 0).x; }"),
        NULL};
    struct work works[JOBS];
    for (int i = 0; i < JOBS; i++)
        works[i] = plan_chain(context, (uint64_t)i, 40, later);
    uint64_t seed = 3;
    int done[JOBS] = {0};
    for (int left = JOBS; left;) {
        const int i = random_between(&seed, 0, JOBS - 1);
        for (int polls = random_between(&seed, 1, 4); polls && !done[i]; polls--) {
            assert_ok(fragma_job_step(works[i].job, 0, &done[i]));
            left -= done[i];
        }
    }
    assert_true(counters_of(context).downloaded_bytes > 0);
    for (int i = 0; i < JOBS; i++) {
        assert_array_holds(works[i].result, works[i].wanted);
        free(works[i].wanted);
    }
    close_context(context);
}

static void a_cancelled_or_destroyed_job_leaves_no_result(void **state)
{
    uint32_t value;
    const fragma_transfer_desc *corner = FRAGMA_DESC(transfer, .width = 1, .height = 1);
    for (int polls = 0; polls < 8; polls++) {
        const struct work work = plan_work(*state, 1, 1000);
        int done;
        for (int i = 0; i < polls; i++)
            assert_ok(fragma_job_step(work.job, 0, &done));
        for (int again = 0; again < polls % 2 * 2; again++) {
            fragma_job_cancel(work.job);
            assert_fails(fragma_job_wait(work.job), FRAGMA_ERROR_CANCELLED, "cancelled");
        }
        fragma_job_destroy(work.job);
        assert_fails(fragma_array_read(work.result, corner, &value), FRAGMA_ERROR_CANCELLED, "job");
        assert_ok(fragma_array_read(work.input, corner, &value));
        free(work.wanted);
    }
}

static void a_job_that_has_started_takes_no_more_work(void **state)
{
    const struct work work = plan_work(*state, 1, 50);
    int done;
    assert_fails(fragma_job_step(work.job, -1, &done), FRAGMA_ERROR_ARGUMENT, "-1");
    assert_ok(fragma_job_step(work.job, 0, &done));
    assert_fails(fragma_array_read(work.input, FRAGMA_DESC(transfer, .job = work.job), work.wanted),
                 FRAGMA_ERROR_ARGUMENT, "job");
    free(work.wanted);
}

static int stop_halfway(void *user, double fraction)
{
    *(double *)user = fraction;
    return fraction > 0.5;
}

static void progress_can_stop_a_blocking_call_which_leaves_its_target_alone(void **state)
{
    (void)state;
    double fraction = 0;
    fragma_context *context = open_context(
        FRAGMA_DESC(context, .tile_ms = 0.001, .progress = stop_halfway, .user = &fraction));
    uint64_t seed = 2;
    void *before = random_data(&seed, shape);
    fragma_array *target = make_array(context, shape, before);
    assert_fails(fragma_run(make_stencil(context, FRAGMA_BORDER_ZERO),
                            FRAGMA_DESC(run, .into = target, .feedback = FEEDBACK({"state", NULL}),
                                        .steps = 10),
                            NULL),
                 FRAGMA_ERROR_CANCELLED, "cancelled");
    assert_true(fraction > 0.5 && fraction < 0.7);
    assert_array_holds(target, before);
    free(before);
    close_context(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(polled_jobs_take_turns_and_read_back_by_themselves),
        cmocka_unit_test(jobs_that_evict_each_other_stay_right),
        cmocka_unit_test(a_cancelled_or_destroyed_job_leaves_no_result),
        cmocka_unit_test(a_job_that_has_started_takes_no_more_work),
        cmocka_unit_test(progress_can_stop_a_blocking_call_which_leaves_its_target_alone),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
