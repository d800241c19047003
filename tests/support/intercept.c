#include "support/intercept.h"

#include "base/text.h"
#include "engine/context.h"

#include <stdlib.h>
#include <string.h>

static struct interception seen;
static const fragma_context *watched;
/* Calls go from the context's table through `simulated` to the driver. */
static GladGLContext simulated, driver;

static struct {
    bool lost, quiet, dropped;
    int polls; /* Of the status, since the reset. */
    uint64_t resets_before;
    GLenum error;
    uint64_t scissor_area, viewport_area;
} state;

/* A device that has reset no longer touches memory, so the real one must finish. */
static void reset(bool quiet)
{
    driver.Finish();
    state.lost = true;
    state.polls = 0;
    state.quiet = quiet;
    state.resets_before = watched->counters.resets;
}

bool interception_is_lost(void)
{
    if (state.lost && watched->counters.resets > state.resets_before && !watched->device.lost) {
        assert_true(state.polls > seen.reset_polls); /* No context can be made before then. */
        state.lost = false;
        state.error = GL_NO_ERROR;
        seen.objects = 0;
    }
    return state.lost;
}

static bool starts_with_any(const char *name, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!strncmp(name, starts[i], strlen(starts[i])))
            return true;
    return false;
}

/* Whether the call goes on to the driver. */
static bool admit(const char *name)
{
    static const char *const outlive_resets[] = {"GetError", "GetGraphicsResetStatus",
                                                 "ClientWaitSync"};
    /* What only lets go of something cannot fail to. */
    static const char *const releases[] = {"Delete", "End", "Unmap", "Flush", "Finish"};
    const bool draw = !strcmp(name, "DrawArrays") || !strcmp(name, "DispatchCompute");
    seen.calls++;
    seen.draws += draw;
    bool starved = false;
    if (seen.fault && (seen.calls == seen.fault_call || (draw && seen.draws == seen.fault_draw))) {
        seen.faulted = name;
        starved = seen.fault >= FAULT_MEMORY;
        if (seen.fault == FAULT_DROPPED)
            state.dropped = true;
        else if (starved)
            state.error = GL_OUT_OF_MEMORY;
        else
            reset(seen.fault == FAULT_QUIET_RESET);
    }
    if (!interception_is_lost() && !strcmp(name, "DrawArrays") && seen.longest_draw &&
        MIN(state.scissor_area, state.viewport_area) > seen.longest_draw)
        reset(false);
    if (starts_with_any(name, outlive_resets, COUNT_OF(outlive_resets)))
        return true;
    return !state.lost && (!starved || starts_with_any(name, releases, COUNT_OF(releases)));
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define PROCEDURE(name, parameters, arguments)                                                     \
    static void admit_##name parameters                                                            \
    {                                                                                              \
        if (admit(#name))                                                                          \
            simulated.name arguments;                                                              \
    }
#define FUNCTION(type, name, parameters, arguments)                                                \
    static type admit_##name parameters                                                            \
    {                                                                                              \
        return admit(#name) ? simulated.name arguments : (type)0;                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
#include "gl_calls.h"
#undef PROCEDURE
#undef FUNCTION

static GLenum get_error(void)
{
    if (state.lost)
        return state.quiet ? GL_NO_ERROR : GL_CONTEXT_LOST;
    const GLenum error = state.error;
    state.error = GL_NO_ERROR;
    return error ? error : driver.GetError();
}

static GLenum get_reset_status(void)
{
    if (!state.lost || state.polls++ > seen.reset_polls)
        return GL_NO_ERROR;
    return seen.innocent ? GL_INNOCENT_CONTEXT_RESET : GL_GUILTY_CONTEXT_RESET;
}

static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout)
{
    if (state.dropped)
        os_sleep_ms((int)watched->info.watchdog_ms);
    state.dropped = false;
    return state.lost ? GL_ALREADY_SIGNALED : driver.ClientWaitSync(fence, flags, timeout);
}

static void scissor(GLint x, GLint y, GLsizei width, GLsizei height)
{
    state.scissor_area = (uint64_t)width * (uint64_t)height;
    driver.Scissor(x, y, width, height);
}

static void scissor_indexed(GLuint index, GLint x, GLint y, GLsizei width, GLsizei height)
{
    state.scissor_area = (uint64_t)width * (uint64_t)height;
    driver.ScissorIndexed(index, x, y, width, height);
}

static void viewport(GLint x, GLint y, GLsizei width, GLsizei height)
{
    state.viewport_area = (uint64_t)width * (uint64_t)height;
    driver.Viewport(x, y, width, height);
}

static void viewport_indexed(GLuint index, const GLfloat *box)
{
    state.viewport_area = (uint64_t)box[2] * (uint64_t)box[3];
    driver.ViewportIndexedfv(index, box);
}

static void allocate_image(GLenum target, GLint level, GLint internal, GLsizei width,
                           GLsizei height, GLint border, GLenum format, GLenum type,
                           const void *texels)
{
    if (seen.largest_texture && (uint64_t)width * (uint64_t)height > seen.largest_texture)
        state.error = GL_OUT_OF_MEMORY;
    else
        driver.TexImage2D(target, level, internal, width, height, border, format, type, texels);
}

static void allocate_storage(GLenum target, GLsizei levels, GLenum internal, GLsizei width,
                             GLsizei height)
{
    if (seen.largest_texture && (uint64_t)width * (uint64_t)height > seen.largest_texture)
        state.error = GL_OUT_OF_MEMORY;
    else
        driver.TexStorage2D(target, levels, internal, width, height);
}

static void dispatch(GLuint across, GLuint down, GLuint deep)
{
    if (seen.longest_draw && (uint64_t)across * down * 128 > seen.longest_draw)
        reset(false);
    else
        driver.DispatchCompute(across, down, deep);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count)
{
    GLint box[4] = {0};
    if (seen.corruption == CORRUPT_DRAWS) {
        driver.GetIntegerv(GL_VIEWPORT, box);
        driver.Viewport(box[0], box[1], box[2] - 1, box[3]);
    }
    driver.DrawArrays(mode, first, count);
    if (seen.corruption == CORRUPT_DRAWS)
        driver.Viewport(box[0], box[1], box[2], box[3]);
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *to)
{
    driver.ReadPixels(x, y, width, height, format, type, to);
    if (seen.corruption != CORRUPT_READS)
        return;
    GLint buffer = 0;
    driver.GetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &buffer);
    uint8_t *first = buffer ? driver.MapBufferRange(GL_PIXEL_PACK_BUFFER, (GLintptr)to, 1,
                                                    GL_MAP_READ_BIT | GL_MAP_WRITE_BIT)
                            : to;
    *first ^= 1;
    if (buffer)
        driver.UnmapBuffer(GL_PIXEL_PACK_BUFFER);
}

static void set_source(GLuint shader, GLsizei count, const GLchar *const *texts,
                       const GLint *lengths)
{
    static const char *const changes[][2] = {{"low += error", "low += 0.0"},
                                             {"high += term ;", "high += term * 1.0000002 ;"}};
    struct text changed = {0};
    for (const char *at = texts[0]; seen.corruption == CORRUPT_SUMS && *at;) {
        size_t i = 0;
        while (i < COUNT_OF(changes) && strncmp(at, changes[i][0], strlen(changes[i][0])) != 0)
            i++;
        if (i < COUNT_OF(changes))
            text_add(&changed, changes[i][1]);
        else
            text_append(&changed, at, 1);
        at += i < COUNT_OF(changes) ? strlen(changes[i][0]) : 1;
    }
    char *text = changed.data;
    driver.ShaderSource(shader, count, text ? (const GLchar *const *)&text : texts, lengths);
    free(text);
}

#define EACH_KIND(X) X(Buffers) X(Framebuffers) X(Queries) X(Samplers) X(Textures) X(VertexArrays)
#define COUNT_NAMES(kind)                                                                          \
    static void generate_##kind(GLsizei count, GLuint *names)                                      \
    {                                                                                              \
        seen.objects += count;                                                                     \
        seen.created += count;                                                                     \
        driver.Gen##kind(count, names);                                                            \
    }                                                                                              \
    static void delete_##kind(GLsizei count, const GLuint *names)                                  \
    {                                                                                              \
        for (GLsizei i = 0; i < count; i++)                                                        \
            seen.objects -= names[i] != 0;                                                         \
        driver.Delete##kind(count, names);                                                         \
    }
EACH_KIND(COUNT_NAMES)

#define COUNT_HANDLES(type, create, destroy, parameters, arguments)                                \
    static type count_##create parameters                                                          \
    {                                                                                              \
        seen.objects++;                                                                            \
        seen.created += strcmp(#create, "FenceSync") != 0;                                         \
        return driver.create arguments;                                                            \
    }                                                                                              \
    static void count_##destroy(type handle)                                                       \
    {                                                                                              \
        seen.objects -= handle != 0;                                                               \
        driver.destroy(handle);                                                                    \
    }
COUNT_HANDLES(GLuint, CreateProgram, DeleteProgram, (void), ())
COUNT_HANDLES(GLuint, CreateShader, DeleteShader, (GLenum kind), (kind))
COUNT_HANDLES(GLsync, FenceSync, DeleteSync, (GLenum what, GLbitfield flags), (what, flags))

static void simulate(void)
{
    simulated = driver;
    simulated.GetError = get_error;
    simulated.GetGraphicsResetStatus = get_reset_status;
    simulated.ClientWaitSync = wait_for_fence;
    simulated.Scissor = scissor;
    simulated.ScissorIndexed = driver.ScissorIndexed ? scissor_indexed : NULL;
    simulated.Viewport = viewport;
    simulated.ViewportIndexedfv = driver.ViewportIndexedfv ? viewport_indexed : NULL;
    simulated.TexStorage2D = driver.TexStorage2D ? allocate_storage : NULL;
    simulated.DispatchCompute = driver.DispatchCompute ? dispatch : NULL;
    simulated.TexImage2D = allocate_image;
    simulated.DrawArrays = draw_arrays;
    simulated.ReadPixels = read_pixels;
    simulated.ShaderSource = set_source;
#define INSTALL(kind)                                                                              \
    simulated.Gen##kind = generate_##kind;                                                         \
    simulated.Delete##kind = delete_##kind;
    EACH_KIND(INSTALL)
    simulated.CreateProgram = count_CreateProgram;
    simulated.DeleteProgram = count_DeleteProgram;
    simulated.CreateShader = count_CreateShader;
    simulated.DeleteShader = count_DeleteShader;
    simulated.FenceSync = count_FenceSync;
    simulated.DeleteSync = count_DeleteSync;
}

struct interception *intercept(fragma_context *context)
{
    GladGLContext *gl = &context->device.gl;
    seen = (struct interception){0};
    memset(&state, 0, sizeof state);
    watched = context;
    driver = *gl;
    simulate();
#define PROCEDURE(name, parameters, arguments) gl->name = simulated.name ? admit_##name : NULL;
#define FUNCTION(type, name, parameters, arguments) PROCEDURE(name, parameters, arguments)
#include "gl_calls.h"
    return &seen;
}
