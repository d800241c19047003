#include "gl/dispatch.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>
#include <string.h>

enum {
    GROUP_WIDTH = 32, /* As the shader declares them. */
    GROUP_HEIGHT = 4,
    BLOCK_SIDE = 4, /* llvmpipe shades squares of this side. */
    /* It deals out bins 64 wide to its threads, so the rectangle grows across before it grows down.
     */
    WIDEST = 4096,
    CELL_BYTES = 16
};

static const GLuint lowered[FAULT_FLAGS];

bool dispatch_can_write(const struct abilities *can, const struct texture *texture)
{
    const struct packing packing = texture->format.upload;
    if (texture->foreign || texture->buffer)
        return false;
    return !can->es || (texture->spec.immutable && packing.type != FRAGMA_U16 &&
                        (packing.channels == 4 ||
                         (packing.channels == 1 && fragma_type_size(packing.type) == 4)));
}

void dispatch_bind_images(struct device *device, const struct program *program,
                          const struct draw_bindings *bindings)
{
    draw_bind_inputs(device, program, bindings);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        const struct texture *texture = bindings->outputs[i].texture;
        if (texture)
            state_bind_image(&device->state, i, texture->name, bindings->outputs[i].layer,
                             texture->format.internal);
    }
}

void dispatch_groups(struct device *device, int across, int down)
{
    device->gl.DispatchCompute((GLuint)across, (GLuint)down, 1);
}

void dispatch_compute(struct device *device, int width, int height)
{
    dispatch_groups(device, divide_up(width, GROUP_WIDTH), divide_up(height, GROUP_HEIGHT));
}

static size_t block_size(const GladGLContext *gl, GLuint program, int binding)
{
    static const GLenum properties[] = {GL_BUFFER_BINDING, GL_BUFFER_DATA_SIZE};
    GLint count = 0;
    gl->GetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    for (GLint i = 0; i < count; i++) {
        GLint values[2] = {0};
        gl->GetProgramResourceiv(program, GL_SHADER_STORAGE_BLOCK, (GLuint)i, 2, properties, 2,
                                 NULL, values);
        if (values[0] == binding)
            return (size_t)values[1];
    }
    return CELL_BYTES;
}

fragma_status storage_buffer_fill(struct device *device, const struct program *program, int binding,
                                  const void *bytes, size_t *size, GLuint *buffer)
{
    const GladGLContext *gl = &device->gl;
    const size_t given = *size, needed = block_size(gl, program->name, binding);
    GLint64 most = 0;
    *size = MAX(given, needed);
    gl->GetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &most);
    TRY(device_take_error(device));
    if (*size > (uint64_t)most)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "a buffer or image takes %zu bytes, and the device allows a shader %lld", *size,
                    (long long)most);
    void *padded = calloc(*size, 1);
    if (!padded)
        return FAIL_MEMORY();
    memcpy(padded, bytes, given);
    gl->GenBuffers(1, buffer);
    state_bind_buffer(&device->state, GL_SHADER_STORAGE_BUFFER, *buffer);
    gl->BufferData(GL_SHADER_STORAGE_BUFFER, (GLsizeiptr)*size, padded, GL_DYNAMIC_READ);
    free(padded);
    return device_take_error(device);
}

fragma_status storage_buffer_read(struct device *device, GLuint buffer, void *bytes, size_t size)
{
    const GladGLContext *gl = &device->gl;
    state_bind_buffer(&device->state, GL_SHADER_STORAGE_BUFFER, buffer);
    const void *mapped =
        gl->MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped) {
        memcpy(bytes, mapped, size);
        gl->UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    }
    TRY(device_check(device));
    return mapped ? FRAGMA_OK : FAIL_MEMORY();
}

void dispatch_bind_buffers(struct device *device, const struct program *program,
                           const struct draw_bindings *bindings)
{
    draw_prepare(device, 1);
    draw_bind_inputs(device, program, bindings);
    if (!device->empty_framebuffer)
        device->gl.GenFramebuffers(1, &device->empty_framebuffer);
    state_bind_framebuffer(&device->state, GL_DRAW_FRAMEBUFFER, device->empty_framebuffer);
    for (int i = 0; i < MAX_OUTPUTS; i++) {
        const struct texture *texture = bindings->outputs[i].texture;
        if (texture)
            state_bind_storage(&device->state, i + 1, texture->buffer, texture->lead,
                               (int64_t)texture->spec.shape.width * CELL_BYTES);
    }
}

int dispatch_rows(int64_t fragments)
{
    return BLOCK_SIDE * (int)((MAX(fragments, 1) - 1) / (BLOCK_SIDE * WIDEST) + 1);
}

void dispatch_in_place(struct device *device, int64_t fragments)
{
    const GladGLContext *gl = &device->gl;
    const int rows = dispatch_rows(fragments);
    const int width = BLOCK_SIDE * (int)((MAX(fragments, 1) - 1) / (BLOCK_SIDE * rows) + 1);
    gl->FramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_WIDTH, width);
    gl->FramebufferParameteri(GL_DRAW_FRAMEBUFFER, GL_FRAMEBUFFER_DEFAULT_HEIGHT, rows);
    state_set_viewport(&device->state, width, rows);
    state_set_scissor(&device->state, (struct rect){0, 0, fragments ? width : 0, rows});
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
}

void dispatch_barrier(struct device *device)
{
    device->gl.MemoryBarrier(GL_ALL_BARRIER_BITS);
}

void faults_bind(struct device *device, GLuint *buffer)
{
    const bool fresh = !*buffer;
    if (fresh)
        device->gl.GenBuffers(1, buffer);
    state_bind_buffer(&device->state, GL_SHADER_STORAGE_BUFFER, *buffer);
    if (fresh)
        device->gl.BufferData(GL_SHADER_STORAGE_BUFFER, sizeof lowered, lowered, GL_DYNAMIC_READ);
    state_bind_storage(&device->state, 0, *buffer, 0, 0);
}

void faults_take(struct device *device, GLuint buffer, bool raised[FAULT_FLAGS])
{
    const GladGLContext *gl = &device->gl;
    state_bind_buffer(&device->state, GL_SHADER_STORAGE_BUFFER, buffer);
    const GLuint *flags =
        gl->MapBufferRange(GL_SHADER_STORAGE_BUFFER, 0, sizeof lowered, GL_MAP_READ_BIT);
    bool any = false;
    for (int i = 0; i < FAULT_FLAGS; i++)
        any |= raised[i] = !flags || flags[i];
    if (flags)
        gl->UnmapBuffer(GL_SHADER_STORAGE_BUFFER);
    if (any)
        gl->BufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof lowered, lowered);
}
