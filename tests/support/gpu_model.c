#include "support/gpu_model.h"

#include "engine/context.h"
#include "os/system.h"

enum { REMEMBERED = 1024, DRAW_BUFFERS = 4 };

/* A wait with a shorter timeout ends before the device has caught up. */
static const GLuint64 draining_ns = 20000000;

static _Thread_local struct gpu_model model;
static _Thread_local GladGLContext driver;

/* The frame in which each thing is ready. Queries and buffers go by their names. */
static _Thread_local struct {
    struct {
        GLsync fence;
        long due;
    } fences[REMEMBERED];
    unsigned fence_count;
    long queries[REMEMBERED], buffers[REMEMBERED];
    GLuint64 times[REMEMBERED];
    bool drawn;
} pending;

static long due(void)
{
    return model.frame + GPU_LATENCY;
}

static void wait_until(long frame)
{
    model.waits += frame > model.frame;
    model.frame = MAX(model.frame, frame);
}

static GLsync insert_fence(GLenum condition, GLbitfield flags)
{
    const unsigned at = pending.fence_count++ % REMEMBERED;
    pending.fences[at].due = due();
    return pending.fences[at].fence = driver.FenceSync(condition, flags);
}

static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    long frame = 0;
    for (unsigned back = 1; back <= REMEMBERED && !frame; back++)
        if (pending.fences[(pending.fence_count - back) % REMEMBERED].fence == fence)
            frame = pending.fences[(pending.fence_count - back) % REMEMBERED].due;
    if (frame > model.frame && timeout < draining_ns) {
        model.waits += timeout != 0;
        model.frame += !model.paced;
        return GL_TIMEOUT_EXPIRED;
    }
    wait_until(frame);
    return driver.ClientWaitSync(fence, flags, UINT64_MAX);
}

static void finish(void)
{
    wait_until(due());
    driver.Finish();
}

static void flush(void)
{
    model.flushes += pending.drawn;
    pending.drawn = false;
    driver.Flush();
}

static void draw(GLenum mode, GLint first, GLsizei count)
{
    pending.drawn = true;
    driver.DrawArrays(mode, first, count);
}

static void choose_draw_buffers(GLsizei count, const GLenum *buffers)
{
    assert_in_range(count, 0, DRAW_BUFFERS);
    driver.DrawBuffers(count, buffers);
}

static void begin_query(GLenum target, GLuint query)
{
    assert_int_equal(target, GL_ANY_SAMPLES_PASSED);
    pending.queries[query % REMEMBERED] = due();
    driver.BeginQuery(target, query);
}

static void read_query(GLuint query, GLenum name, GLuint *result)
{
    wait_until(pending.queries[query % REMEMBERED]);
    driver.GetQueryObjectuiv(query, name, result);
}

static void take_timestamp(GLuint query, GLenum target)
{
    (void)target;
    driver.Finish();
    pending.queries[query % REMEMBERED] = due();
    pending.times[query % REMEMBERED] = (GLuint64)(os_now_ms() * model.slowness * 1e6);
}

static void read_timestamp(GLuint query, GLenum name, GLuint64 *result)
{
    (void)name;
    wait_until(pending.queries[query % REMEMBERED]);
    *result = pending.times[query % REMEMBERED];
}

static GLuint bound_buffer(GLenum binding)
{
    GLint buffer = 0;
    driver.GetIntegerv(binding, &buffer);
    return (GLuint)buffer;
}

/* A transfer that has no buffer holds the host up. */
static void use_buffer(GLenum binding)
{
    if (bound_buffer(binding))
        pending.buffers[bound_buffer(binding) % REMEMBERED] = due();
    else
        wait_until(due());
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *texels)
{
    use_buffer(GL_PIXEL_PACK_BUFFER_BINDING);
    driver.ReadPixels(x, y, width, height, format, type, texels);
}

static void upload(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                   GLenum format, GLenum type, const void *texels)
{
    use_buffer(GL_PIXEL_UNPACK_BUFFER_BINDING);
    driver.TexSubImage2D(target, level, x, y, width, height, format, type, texels);
}

static void make_buffers(GLsizei count, GLuint *buffers)
{
    driver.GenBuffers(count, buffers);
    for (GLsizei i = 0; i < count; i++)
        pending.buffers[buffers[i] % REMEMBERED] = 0;
}

static void *map_buffer(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access)
{
    if (target == GL_PIXEL_PACK_BUFFER || target == GL_PIXEL_UNPACK_BUFFER)
        wait_until(pending.buffers[bound_buffer(target == GL_PIXEL_PACK_BUFFER
                                                    ? GL_PIXEL_PACK_BUFFER_BINDING
                                                    : GL_PIXEL_UNPACK_BUFFER_BINDING) %
                                   REMEMBERED]);
    return driver.MapBufferRange(target, offset, size, access);
}

struct gpu_model *model_gpu(fragma_context *context)
{
    struct abilities *can = &context->device.can;
    can->software = can->counts_fragments = false;
    can->has_clock = true;
    can->max_draw_buffers = DRAW_BUFFERS;
    can->max_buffer_texels = can->max_stored_texels = 0;
    context->limits.max_buffer_texels = context->limits.max_stored_texels = 0;
    if (context->pass_style == FRAGMA_PASS_STYLE_IN_PLACE)
        context->pass_style = FRAGMA_PASS_STYLE_FRAGMENT;
    context->info.kind = FRAGMA_DEVICE_GPU;

    GladGLContext *gl = &context->device.gl;
    driver = *gl;
    model = (struct gpu_model){.frame = model.frame + GPU_LATENCY, .slowness = 1};
    gl->FenceSync = insert_fence;
    gl->ClientWaitSync = wait_for_fence;
    gl->Finish = finish;
    gl->Flush = flush;
    gl->DrawArrays = draw;
    gl->DrawBuffers = choose_draw_buffers;
    gl->BeginQuery = begin_query;
    gl->GetQueryObjectuiv = read_query;
    gl->QueryCounter = take_timestamp;
    gl->GetQueryObjectui64v = read_timestamp;
    gl->ReadPixels = read_pixels;
    gl->TexSubImage2D = upload;
    gl->GenBuffers = make_buffers;
    gl->MapBufferRange = map_buffer;
    return &model;
}
