#include "gl/sync.h"

#include "base/numbers.h"

GLsync fence_insert(struct device *device)
{
    GLsync fence = device->gl.FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    device->gl.Flush();
    return fence;
}

bool fence_wait(struct device *device, GLsync fence, double timeout_ms)
{
    const GLuint64 nanoseconds = (GLuint64)(MAX(timeout_ms, 0) * 1e6);
    const GLenum result =
        fence ? device->gl.ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, nanoseconds)
              : GL_WAIT_FAILED;
    if (result == GL_WAIT_FAILED)
        device->gl.Finish();
    return result != GL_TIMEOUT_EXPIRED;
}

void fence_destroy(struct device *device, GLsync *fence)
{
    if (*fence)
        device->gl.DeleteSync(*fence);
    *fence = NULL;
}

static GLenum occlusion_target(const struct device *device)
{
    return device->can.counts_fragments ? GL_SAMPLES_PASSED : GL_ANY_SAMPLES_PASSED;
}

void occlusion_begin(struct device *device, GLuint *query)
{
    query_create(device, query);
    device->gl.BeginQuery(occlusion_target(device), *query);
}

void occlusion_end(struct device *device)
{
    device->gl.EndQuery(occlusion_target(device));
}

uint32_t occlusion_read(struct device *device, GLuint query)
{
    GLuint count = 0;
    state_prepare_query(&device->state);
    device->gl.GetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    return count;
}

void timestamp_take(struct device *device, GLuint *query)
{
    query_create(device, query);
    device->gl.QueryCounter(*query, GL_TIMESTAMP);
}

double timestamps_apart_ms(struct device *device, GLuint earlier, GLuint later)
{
    GLuint64 start = 0, end = 0;
    state_prepare_query(&device->state);
    device->gl.GetQueryObjectui64v(earlier, GL_QUERY_RESULT, &start);
    device->gl.GetQueryObjectui64v(later, GL_QUERY_RESULT, &end);
    return (double)(end - start) / 1e6;
}

void query_create(struct device *device, GLuint *query)
{
    if (!*query)
        device->gl.GenQueries(1, query);
}

void query_destroy(struct device *device, GLuint *query)
{
    if (*query)
        device->gl.DeleteQueries(1, query);
    *query = 0;
}
