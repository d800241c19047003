/* Stepping on a GPU whose host keeps it a frame behind, so that no step sees its own tile end. */
#include "support/kernels.h"

#include "engine/context.h"

#include <stdlib.h>
#include <threads.h>

enum { SIDE = 1024, MOST_FRAMES = 200 };

static GladGLContext driver;
static int frame, frame_of_fence;
static GLuint64 clock_ns;

static GLsync insert_fence(GLenum condition, GLbitfield flags)
{
    frame_of_fence = frame;
    return driver.FenceSync(condition, flags);
}

static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    (void)timeout;
    return frame == frame_of_fence ? GL_TIMEOUT_EXPIRED
                                   : driver.ClientWaitSync(fence, flags, UINT32_MAX);
}

/* By this clock each tile takes 10 microseconds. */
static void read_clock(GLuint query, GLenum name, GLuint64 *result)
{
    (void)query;
    (void)name;
    *result = clock_ns += 10000;
}

static void the_wait_for_the_hosts_frame_is_no_part_of_a_tiles_time(void **state)
{
    fragma_context *context = *state;
    if (!context->device.gl.QueryCounter)
        skip();
    fragma_kernel *kernel = make_kernel(context, "out int o; void main() { o = fg_pos().y; }");
    driver = context->device.gl;
    context->device.can.has_clock = true;
    context->device.gl.FenceSync = insert_fence;
    context->device.gl.ClientWaitSync = wait_for_fence;
    context->device.gl.GetQueryObjectui64v = read_clock;

    fragma_job *job;
    fragma_array *result;
    assert_ok(fragma_job_create(context, &job));
    assert_ok(
        fragma_run(kernel, FRAGMA_DESC(run, .job = job, .width = SIDE, .height = SIDE), &result));
    int done = 0;
    for (; !done && frame < MOST_FRAMES; frame++) {
        assert_ok(fragma_job_step(job, 1, &done));
        (void)thrd_sleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
    }
    context->device.gl = driver;
    assert_true(done);
    double *values = read_values(result);
    assert_near(values[SIDE * SIDE - 1], SIDE - 1, 0);
    free(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wait_for_the_hosts_frame_is_no_part_of_a_tiles_time),
    };
    return cmocka_run_group_tests(tests, setup_context, teardown_context);
}
