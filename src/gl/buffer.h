/* Pack and unpack buffers, through which texels move without a wait. */
#ifndef GL_BUFFER_H
#define GL_BUFFER_H

#include "gl/device.h"

struct buffer {
    GLuint name;
    GLenum target; /* GL_PIXEL_PACK_BUFFER or GL_PIXEL_UNPACK_BUFFER. */
    size_t size;
};

/* Needs no buffer_destroy() after a failure. */
fragma_status buffer_create(struct device *device, GLenum target, size_t size,
                            struct buffer *buffer);
void buffer_destroy(struct device *device, struct buffer *buffer);

/* Maps the start of a buffer that the device has finished with: a pack buffer for reading, and an
 * unpack buffer for writing. Needs no buffer_unmap() after a failure. */
fragma_status buffer_map(struct device *device, const struct buffer *buffer, size_t size,
                         void **bytes);

/* Fails where the contents were lost meanwhile. */
fragma_status buffer_unmap(struct device *device, const struct buffer *buffer);

#endif
