/* Whatever the driver does, a job ends in the right answer or an error, and leaks nothing. */
#include "support/intercept.h"
#include "support/kernels.h"
#include "support/workload.h"

#include "engine/context.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 20, HEIGHT = 6, STEPS = 2 };

/* Under a bound on textures, no kernel stores its results in host memory. */
#define IN_TEXTURES FRAGMA_DESC(context, .max_texture = 2048)

struct rig {
    fragma_context *context;
    struct interception *driver;
    fragma_kernel *stencil;
};

static struct rig open_rig(fragma_context *context)
{
    struct interception *driver = intercept(context);
    return (struct rig){context, driver, make_stencil(context, FRAGMA_BORDER_WRAP)};
}

/* Only a context of fragma's own can be rebuilt. */
static struct rig open_own_rig(const fragma_context_desc *desc)
{
    return open_rig(open_own_context(desc));
}

static fragma_status finish(fragma_job *job, bool stepping)
{
    fragma_status status = FRAGMA_OK;
    for (int done = !stepping; !done && !status;)
        status = fragma_job_step(job, 1000, &done);
    return status ? status : fragma_job_wait(job);
}

/* Runs the stencil from the host to the host, and fails the test if it succeeds and is wrong. */
static fragma_status iterate(const struct rig *rig, int width, int height, int steps, bool stepping)
{
    const struct shape shape = {width, height, 1, FRAGMA_U32};
    uint64_t seed = 7;
    uint32_t *wanted = random_data(&seed, shape), *got = random_data(&seed, shape);
    fragma_array *input = make_array(rig->context, shape, wanted), *result = NULL;
    fragma_job *job;
    assert_ok(fragma_job_create(rig->context, &job));
    fragma_status status =
        fragma_run(rig->stencil,
                   FRAGMA_DESC(run, .job = job, .inputs = INPUTS({"state", input}),
                               .feedback = FEEDBACK({"state", NULL}), .steps = steps),
                   &result);
    if (!status)
        status = fragma_array_read(result, FRAGMA_DESC(transfer, .job = job), got);
    if (!status)
        status = finish(job, stepping);
    stencil_reference(wanted, width, height, FRAGMA_BORDER_WRAP, steps);
    if (!status && memcmp(got, wanted, shape_bytes(shape)) != 0)
        fail_msg("a wrong answer after fault %d in gl%s, call %ld", rig->driver->fault,
                 rig->driver->faulted, rig->driver->fault_call);
    fragma_job_destroy(job);
    fragma_array_destroy(input);
    fragma_array_destroy(result);
    free(got);
    free(wanted);
    return status;
}

static void close_rig(struct rig *rig)
{
    fragma_context_destroy(rig->context);
    if (!interception_is_lost())
        assert_int_equal(rig->driver->objects, 0);
}

/* Each job starts with no textures and no programs. Only a shortage may make it fail. */
static void fail_each_call(enum fault fault, int max_texture, bool stepping)
{
    struct rig rig = open_own_rig(FRAGMA_DESC(context, .max_texture = max_texture));
    struct interception *driver = rig.driver;
    /* A GPU's stepped job has these calls too. */
    rig.context->device.can.has_clock = rig.context->device.gl.QueryCounter != NULL;
    int call = 0;
    do {
        fragma_kernel_destroy(rig.stencil);
        fragma_context_trim(rig.context);
        rig.context->tile_ms = 1000;
        driver->fault = fault;
        driver->fault_call = driver->calls + ++call;
        driver->faulted = NULL;
        rig.stencil = try_stencil(rig.context, FRAGMA_BORDER_WRAP);
        const fragma_status status =
            rig.stencil ? iterate(&rig, WIDTH, HEIGHT, STEPS, stepping) : FRAGMA_ERROR_MEMORY;
        if (status && (fault != FAULT_MEMORY || status != FRAGMA_ERROR_MEMORY))
            fail_msg("fault %d in gl%s, call %d: %s", fault, driver->faulted, call,
                     fragma_last_error());
        driver->fault = FAULT_NONE;
        /* A fault at the very end is found by the next job. */
        if (!rig.stencil)
            rig.stencil = make_stencil(rig.context, FRAGMA_BORDER_WRAP);
        assert_ok(iterate(&rig, WIDTH, HEIGHT, 1, false));
    } while (driver->faulted);
    assert_true(call > 100);
    close_rig(&rig);
}

static void a_reset_at_any_call_is_survived(void **state)
{
    (void)state;
    fail_each_call(FAULT_RESET, 0, true);
    fail_each_call(FAULT_QUIET_RESET, 16, false);
}

static void a_shortage_at_any_call_gives_the_answer_or_says_so(void **state)
{
    (void)state;
    fail_each_call(FAULT_MEMORY, 0, true);
    fail_each_call(FAULT_MEMORY, 16, false);
}

/* FRAGMA_TEST_FAULTS raises the number of seeded calls, for a thorough run. */
static void a_job_of_every_operation_survives_faults(void **state)
{
    (void)state;
    static struct outcome wanted, got;
    const char *rounds = getenv("FRAGMA_TEST_FAULTS");
    struct rig rig = open_own_rig(NULL);
    fragma_array *picture =
        make_array(rig.context, (struct shape){WORKLOAD_WIDTH, WORKLOAD_HEIGHT, 4, FRAGMA_U8},
                   workload_picture());
    assert_ok(run_workload(picture, false, NULL, &wanted));
    long calls = rig.driver->calls;
    assert_ok(run_workload(picture, false, NULL, &wanted));
    calls = rig.driver->calls - calls;
    uint64_t seed = 9;
    for (long round = rounds ? strtol(rounds, NULL, 10) : 3; round; round--) {
        rig.context->tile_ms = 1000;
        rig.driver->fault = (enum fault)(FAULT_RESET + round % 3);
        rig.driver->fault_call = rig.driver->calls + random_between(&seed, 1, (int)calls);
        const fragma_status status = run_workload(picture, true, NULL, &got);
        if (status && (status != FRAGMA_ERROR_MEMORY || rig.driver->fault != FAULT_MEMORY))
            fail_msg("fault %d in gl%s: %s", rig.driver->fault, rig.driver->faulted,
                     fragma_last_error());
        rig.driver->fault = FAULT_NONE;
        if (!status)
            assert_outcomes_equal(&got, &wanted);
        assert_ok(run_workload(picture, false, NULL, &got));
        assert_outcomes_equal(&got, &wanted);
    }
    assert_true(counters_of(rig.context).resets > 0);
    close_rig(&rig);
}

static void a_long_iteration_goes_on_from_its_checkpoint(void **state)
{
    (void)state;
    enum { MANY = 1500 };
    struct rig rig = open_own_rig(FRAGMA_DESC(context, .tile_ms = 0.01));
    assert_ok(iterate(&rig, 2, 2, MANY, false));
    const long before = rig.driver->draws;
    rig.driver->fault = FAULT_RESET;
    rig.driver->fault_draw = before + MANY - 10;
    assert_ok(iterate(&rig, 2, 2, MANY, false));
    assert_int_equal(counters_of(rig.context).resets, 1);
    assert_in_range(rig.driver->draws - before, MANY, 2 * MANY - 20);
    close_rig(&rig);
}

static void a_device_that_always_resets_is_given_up(void **state)
{
    (void)state;
    struct rig rig = open_own_rig(FRAGMA_DESC(context, .tile_ms = 64));
    rig.driver->longest_draw = 1;
    assert_fails(iterate(&rig, WIDTH, HEIGHT, 1, false), FRAGMA_ERROR_DEVICE_LOST, "keeps");
    assert_true(counters_of(rig.context).tile_ms <= 1);
    rig.driver->longest_draw = 0;
    assert_ok(iterate(&rig, WIDTH, HEIGHT, 1, false));
    close_rig(&rig);
}

static void a_slow_reset_is_waited_out_and_an_innocent_one_changes_no_tile(void **state)
{
    (void)state;
    struct rig rig = open_own_rig(FRAGMA_DESC(context, .tile_ms = 64));
    rig.driver->fault = FAULT_RESET;
    rig.driver->reset_polls = 20;
    for (int resets = 1; resets <= 2; resets++) {
        rig.driver->innocent = resets == 1;
        rig.driver->fault_draw = rig.driver->draws + 2;
        assert_ok(iterate(&rig, WIDTH, HEIGHT, STEPS, false));
        assert_int_equal(counters_of(rig.context).resets, resets);
        assert_near(counters_of(rig.context).tile_ms, resets == 1 ? 64 : 16, 0);
    }
    close_rig(&rig);
}

static void a_draw_that_is_dropped_without_a_word_is_done_again(void **state)
{
    (void)state;
    struct rig rig = open_own_rig(NULL);
    assert_ok(iterate(&rig, WIDTH, HEIGHT, STEPS, false));
    rig.context->device.can.tells_resets = false;
    rig.context->info.kind = FRAGMA_DEVICE_GPU;
    rig.context->info.watchdog_ms = 500;
    rig.driver->fault = FAULT_DROPPED;
    rig.driver->fault_draw = rig.driver->draws + 1;
    assert_ok(iterate(&rig, WIDTH, HEIGHT, STEPS, false));
    assert_true(counters_of(rig.context).resets >= 1);
    close_rig(&rig);
}

static fragma_status run_out_of_memory(void *user, uint64_t offset, size_t size, void *to)
{
    (void)offset, (void)size, (void)to;
    ++*(int *)user;
    return fragma_fail(FRAGMA_ERROR_MEMORY, "the reader has no memory");
}

static void the_hosts_lack_of_memory_is_not_taken_for_the_devices(void **state)
{
    (void)state;
    struct rig rig = open_own_rig(NULL);
    int calls = 0;
    fragma_array *input, *result;
    assert_ok(fragma_array_create(rig.context,
                                  FRAGMA_DESC(array, WIDTH, HEIGHT, 1, FRAGMA_U32,
                                              .storage = FRAGMA_STORAGE_STREAM,
                                              .read = run_out_of_memory, .user = &calls),
                                  &input));
    assert_fails(
        fragma_run(rig.stencil, FRAGMA_DESC(run, .inputs = INPUTS({"state", input})), &result),
        FRAGMA_ERROR_MEMORY, "the reader");
    assert_int_equal(calls, 1);
    close_rig(&rig);
}

static void a_result_that_only_the_device_had_is_reported_lost(void **state)
{
    (void)state;
    struct rig rig = open_own_rig(IN_TEXTURES);
    fragma_array *result;
    float value;
    assert_ok(fragma_run(make_kernel(rig.context, "out float o; void main() { o = 1.0; }"),
                         FRAGMA_DESC(run, .width = 1, .height = 1), &result));
    rig.driver->fault = FAULT_QUIET_RESET;
    rig.driver->fault_call = rig.driver->calls + 1;
    assert_fails(fragma_array_read(result, NULL, &value), FRAGMA_ERROR_DEVICE_LOST, "reset");
    assert_fails(fragma_array_read(result, NULL, &value), FRAGMA_ERROR_DEVICE_LOST, "reset");
    close_rig(&rig);
}

static void pages_shrink_until_the_driver_has_room(void **state)
{
    (void)state;
    struct rig rig = open_rig(open_context(IN_TEXTURES));
    rig.driver->largest_texture = 3000;
    assert_ok(iterate(&rig, 201, 150, 2, false));
    assert_true(counters_of(rig.context).pages >= 20);
    rig.driver->largest_texture = 1;
    assert_fails(iterate(&rig, 33, 150, 2, false), FRAGMA_ERROR_MEMORY, "out of memory");
    close_rig(&rig);
}

static void ten_thousand_runs_at_changing_sizes_leak_nothing(void **state)
{
    (void)state;
    struct rig rig = open_rig(open_context(NULL));
    uint64_t seed = 8;
    long most_objects[2] = {0};
    size_t bytes = 0;
    int rises = 0;
    for (int run = 0; run < 10000; run++) {
        assert_ok(
            iterate(&rig, random_between(&seed, 9, 15), random_between(&seed, 17, 31), 1, run % 2));
        const int late = run >= 1000;
        most_objects[late] = MAX(most_objects[late], rig.driver->objects);
        if (run % 500 == 499) {
            /* A rise is at least the smallest allocation for each run. */
            rises += late && mallinfo2().uordblks >= bytes + (size_t)500 * 24;
            bytes = mallinfo2().uordblks;
        }
    }
    assert_in_range(most_objects[1], 1, most_objects[0] + 8);
    /* A leak rises all 18 times. The driver's own memory may step up once or twice. */
    assert_in_range(rises, 0, 2);
    close_rig(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reset_at_any_call_is_survived),
        cmocka_unit_test(a_shortage_at_any_call_gives_the_answer_or_says_so),
        cmocka_unit_test(a_job_of_every_operation_survives_faults),
        cmocka_unit_test(a_long_iteration_goes_on_from_its_checkpoint),
        cmocka_unit_test(a_device_that_always_resets_is_given_up),
        cmocka_unit_test(a_slow_reset_is_waited_out_and_an_innocent_one_changes_no_tile),
        cmocka_unit_test(a_draw_that_is_dropped_without_a_word_is_done_again),
        cmocka_unit_test(the_hosts_lack_of_memory_is_not_taken_for_the_devices),
        cmocka_unit_test(a_result_that_only_the_device_had_is_reported_lost),
        cmocka_unit_test(pages_shrink_until_the_driver_has_room),
        cmocka_unit_test(ten_thousand_runs_at_changing_sizes_leak_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
