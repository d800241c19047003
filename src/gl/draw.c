#include "gl/draw.h"

#include "base/numbers.h"
#include "gl/sampler.h"

/* Whether the outputs are the layers of one texture in order, which its own framebuffer serves. */
static bool is_one_texture(const struct draw_bindings *bindings)
{
    const struct texture *first = bindings->outputs[0].texture;
    for (int i = 0; first && i < MAX_OUTPUTS; i++)
        if (bindings->outputs[i].texture != (i < first->spec.layers ? first : NULL))
            return false;
    return first;
}

static int count_locations(const struct draw_bindings *bindings)
{
    int count = MAX_OUTPUTS;
    while (!bindings->outputs[count - 1].texture)
        count--;
    return count;
}

static struct shape target_shape(const struct draw_bindings *bindings)
{
    return bindings->outputs[count_locations(bindings) - 1].texture->spec.shape;
}

static void bind_shared_framebuffer(struct device *device, const struct draw_bindings *bindings)
{
    const GladGLContext *gl = &device->gl;
    if (!device->shared_framebuffer) {
        gl->GenFramebuffers(1, &device->shared_framebuffer);
        device->shared_attachments = 0;
    }
    state_bind_framebuffer(&device->state, GL_DRAW_FRAMEBUFFER, device->shared_framebuffer);
    const int used = count_locations(bindings), count = MAX(used, device->shared_attachments);
    GLenum buffers[MAX_OUTPUTS];
    for (int i = 0; i < count; i++) {
        struct texture *texture = bindings->outputs[i].texture;
        buffers[i] = texture ? GL_COLOR_ATTACHMENT0 + (GLenum)i : GL_NONE;
        texture_attach(device, texture, bindings->outputs[i].layer, GL_DRAW_FRAMEBUFFER, i);
        if (texture)
            texture->attached_to_shared = true;
    }
    device->shared_attachments = used;
    gl->DrawBuffers(count, buffers);
}

void draw_bind_inputs(struct device *device, const struct program *program,
                      const struct draw_bindings *bindings)
{
    struct state *state = &device->state;
    state_use_program(state, program->name);
    for (int i = 0; i < MAX_INPUTS; i++) {
        const struct texture *texture = bindings->inputs[i].texture;
        if (!texture)
            continue;
        state_bind_texture(state, i, texture->spec.target, texture->name);
        state_bind_sampler(state, i,
                           sampler_find(device, texture, bindings->inputs[i].linear,
                                        bindings->inputs[i].mipmaps, bindings->inputs[i].border));
    }
}

void draw_prepare(struct device *device, int outputs)
{
    state_prepare_draw(&device->state, outputs);
    if (!device->vertex_array)
        device->gl.GenVertexArrays(1, &device->vertex_array);
    state_bind_vertex_array(&device->state, device->vertex_array);
}

void draw_bind(struct device *device, const struct program *program,
               const struct draw_bindings *bindings)
{
    draw_prepare(device, count_locations(bindings));
    bool encodes = false;
    for (int i = 0; i < MAX_OUTPUTS; i++)
        encodes |=
            bindings->outputs[i].texture && bindings->outputs[i].texture->host.srgb == SRGB_DECODED;
    state_encode_srgb(&device->state, encodes);
    draw_bind_inputs(device, program, bindings);
    if (is_one_texture(bindings))
        texture_bind_framebuffer(device, bindings->outputs[0].texture, GL_DRAW_FRAMEBUFFER);
    else
        bind_shared_framebuffer(device, bindings);
    state_set_viewport(&device->state, target_shape(bindings).width, target_shape(bindings).height);
}

void draw_invalidate(struct device *device, const struct draw_bindings *bindings)
{
    if (!device->can.es || device->can.software)
        return;
    GLenum attachments[MAX_OUTPUTS];
    GLsizei count = 0;
    for (GLenum i = 0; i < MAX_OUTPUTS; i++)
        if (bindings->outputs[i].texture)
            attachments[count++] = GL_COLOR_ATTACHMENT0 + i;
    device->gl.InvalidateFramebuffer(GL_DRAW_FRAMEBUFFER, count, attachments);
}

void draw_cover(struct device *device, const struct draw_bindings *bindings, struct rect texels)
{
    /* One box serves all draws over a whole target. */
    const struct shape target = target_shape(bindings);
    if (texels.width == target.width && texels.height == target.height &&
        !bindings->outputs[count_locations(bindings) - 1].texture->spec.uneven)
        texels.width = texels.height = device->can.max_texture;
    state_set_scissor(&device->state, texels);
    device->gl.DrawArrays(GL_TRIANGLES, 0, 3);
}

void draw_points(struct device *device, struct rect texels, int count)
{
    state_set_scissor(&device->state, texels);
    state_prepare_points(&device->state);
    device->gl.DrawArrays(GL_POINTS, 0, count);
}

void draw_flush(struct device *device)
{
    device->gl.Flush();
}
