#include "gl/buffer.h"

#include "base/status.h"

fragma_status buffer_create(struct device *device, GLenum target, size_t size,
                            struct buffer *buffer)
{
    *buffer = (struct buffer){.target = target, .size = size};
    device->gl.GenBuffers(1, &buffer->name);
    state_bind_buffer(&device->state, target, buffer->name);
    /* After a failure the buffer that is bound might still be the host's. */
    fragma_status status = device_take_error(device);
    if (!status) {
        device->gl.BufferData(target, (GLsizeiptr)size, NULL,
                              target == GL_PIXEL_PACK_BUFFER ? GL_STREAM_READ : GL_STREAM_DRAW);
        status = device_take_error(device);
    }
    if (status)
        buffer_destroy(device, buffer);
    return status;
}

void buffer_destroy(struct device *device, struct buffer *buffer)
{
    state_delete(&device->state, OBJECT_BUFFER, &buffer->name);
}

fragma_status buffer_map(struct device *device, const struct buffer *buffer, size_t size,
                         void **bytes)
{
    const GLbitfield access = buffer->target == GL_PIXEL_PACK_BUFFER
                                  ? GL_MAP_READ_BIT
                                  : GL_MAP_WRITE_BIT | GL_MAP_UNSYNCHRONIZED_BIT;
    state_bind_buffer(&device->state, buffer->target, buffer->name);
    TRY(device_take_error(device));
    *bytes = device->gl.MapBufferRange(buffer->target, 0, (GLsizeiptr)size, access);
    if (*bytes)
        return FRAGMA_OK;
    TRY(device_check(device));
    return FAIL(FRAGMA_ERROR_DRIVER, "the driver cannot map a buffer");
}

fragma_status buffer_unmap(struct device *device, const struct buffer *buffer)
{
    const bool intact = device->gl.UnmapBuffer(buffer->target);
    TRY(device_check(device));
    return intact ? FRAGMA_OK : FAIL(FRAGMA_ERROR_DRIVER, "the driver lost a buffer's contents");
}
