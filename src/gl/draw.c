#include "gl/draw.h"

#include "base/numbers.h"
#include "gl/state.h"

static GLuint find_sampler(struct device *device, bool linear, fragma_border border)
{
    static const GLint wraps[] = {[FRAGMA_BORDER_DEFAULT] = GL_CLAMP_TO_EDGE,
                                  [FRAGMA_BORDER_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [FRAGMA_BORDER_WRAP] = GL_REPEAT,
                                  [FRAGMA_BORDER_MIRROR] = GL_MIRRORED_REPEAT,
                                  [FRAGMA_BORDER_ZERO] = GL_CLAMP_TO_BORDER};
    if (border == FRAGMA_BORDER_ZERO && !device->can.clamps_to_border)
        border = FRAGMA_BORDER_CLAMP;
    GLuint *sampler = &device->samplers[linear][border];
    if (*sampler)
        return *sampler;
    const GladGLContext *gl = &device->gl;
    gl->GenSamplers(1, sampler);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_MIN_FILTER, linear ? GL_LINEAR : GL_NEAREST);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_MAG_FILTER, linear ? GL_LINEAR : GL_NEAREST);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_S, wraps[border]);
    gl->SamplerParameteri(*sampler, GL_TEXTURE_WRAP_T, wraps[border]);
    /* A host's sRGB texture is an array of its stored bytes. */
    if (device->can.skips_srgb)
        gl->SamplerParameteri(*sampler, GL_TEXTURE_SRGB_DECODE_EXT, GL_SKIP_DECODE_EXT);
    return *sampler;
}

/* Whether the outputs are the layers of one texture in order, which its own framebuffer serves. */
static bool is_one_texture(const struct draw_bindings *bindings)
{
    const struct texture *first = bindings->outputs[0].texture;
    for (int i = 0; first && i < MAX_OUTPUTS; i++)
        if (bindings->outputs[i].texture != (i < first->spec.layers ? first : NULL))
            return false;
    return first;
}

static void bind_shared_framebuffer(struct device *device, const struct draw_bindings *bindings)
{
    const GladGLContext *gl = &device->gl;
    if (!device->shared_framebuffer)
        gl->GenFramebuffers(1, &device->shared_framebuffer);
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, device->shared_framebuffer);
    const int count = MIN(device->can.max_draw_buffers, MAX_OUTPUTS);
    GLenum buffers[MAX_OUTPUTS];
    for (int i = 0; i < count; i++) {
        struct texture *texture = bindings->outputs[i].texture;
        const GLenum attachment = GL_COLOR_ATTACHMENT0 + (GLenum)i;
        buffers[i] = texture ? attachment : GL_NONE;
        if (texture && texture->spec.target == GL_TEXTURE_2D_ARRAY)
            gl->FramebufferTextureLayer(GL_DRAW_FRAMEBUFFER, attachment, texture->name, 0,
                                        bindings->outputs[i].layer);
        else
            gl->FramebufferTexture2D(GL_DRAW_FRAMEBUFFER, attachment, GL_TEXTURE_2D,
                                     texture ? texture->name : 0, 0);
        if (texture)
            texture->attached_to_shared = true;
    }
    gl->DrawBuffers(count, buffers);
}

void draw_bind(struct device *device, const struct program *program,
               const struct draw_bindings *bindings)
{
    const GladGLContext *gl = &device->gl;
    if (!device->vertex_array)
        gl->GenVertexArrays(1, &device->vertex_array);
    gl->BindVertexArray(device->vertex_array);
    gl->UseProgram(program->name);
    for (GLuint i = 0; i < MAX_INPUTS; i++) {
        const struct texture *texture = bindings->inputs[i].texture;
        if (!texture)
            continue;
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->BindTexture(texture->spec.target, texture->name);
        gl->BindSampler(
            i, find_sampler(device, bindings->inputs[i].linear, bindings->inputs[i].border));
    }
    if (is_one_texture(bindings))
        texture_bind_framebuffer(device, bindings->outputs[0].texture, GL_DRAW_FRAMEBUFFER);
    else
        bind_shared_framebuffer(device, bindings);
    for (int i = 0; i < MAX_OUTPUTS; i++)
        if (bindings->outputs[i].texture) {
            const struct shape shape = bindings->outputs[i].texture->spec.shape;
            state_set_viewport(device, shape.width, shape.height);
            break;
        }
}

void draw_clear(struct device *device, const struct draw_bindings *bindings, struct rect texels)
{
    const GladGLContext *gl = &device->gl;
    state_set_scissor(device, texels.x, texels.y, texels.width, texels.height);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        if (!bindings->outputs[i].texture)
            continue;
        const fragma_type type = type_in_shader(bindings->outputs[i].texture->spec.shape.type);
        if (type == FRAGMA_F32)
            gl->ClearBufferfv(GL_COLOR, i, (GLfloat[4]){0});
        else if (type == FRAGMA_I32)
            gl->ClearBufferiv(GL_COLOR, i, (GLint[4]){0});
        else
            gl->ClearBufferuiv(GL_COLOR, i, (GLuint[4]){0});
    }
}

void draw_cover(struct device *device, struct rect texels)
{
    state_set_scissor(device, texels.x, texels.y, texels.width, texels.height);
    device->gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

void draw_points(struct device *device, struct rect texels, int count)
{
    state_set_scissor(device, texels.x, texels.y, texels.width, texels.height);
    device->gl.DrawArrays(GL_POINTS, 0, count);
}

void draw_flush(struct device *device)
{
    device->gl.Flush();
}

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

void fence_destroy(struct device *device, GLsync fence)
{
    device->gl.DeleteSync(fence);
}

static GLenum tally_target(const struct device *device)
{
    return device->can.es ? GL_ANY_SAMPLES_PASSED : GL_SAMPLES_PASSED;
}

void tally_begin(struct device *device, GLuint *query)
{
    if (!*query)
        device->gl.GenQueries(1, query);
    device->gl.BeginQuery(tally_target(device), *query);
}

void tally_end(struct device *device)
{
    device->gl.EndQuery(tally_target(device));
}

uint32_t tally_read(struct device *device, GLuint query)
{
    GLuint count = 0;
    device->gl.GetQueryObjectuiv(query, GL_QUERY_RESULT, &count);
    return count;
}

void stamp_take(struct device *device, GLuint *query)
{
    if (!*query)
        device->gl.GenQueries(1, query);
    device->gl.QueryCounter(*query, GL_TIMESTAMP);
}

double stamps_apart_ms(struct device *device, GLuint earlier, GLuint later)
{
    GLuint64 start = 0, end = 0;
    device->gl.GetQueryObjectui64v(earlier, GL_QUERY_RESULT, &start);
    device->gl.GetQueryObjectui64v(later, GL_QUERY_RESULT, &end);
    return (double)(end - start) / 1e6;
}

void query_destroy(struct device *device, GLuint *query)
{
    if (*query)
        device->gl.DeleteQueries(1, query);
    *query = 0;
}
