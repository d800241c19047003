/* The host's own buffer objects. Each has a texture that carries its bytes to and from shaders. */
#ifndef GL_WRAP_BUFFER_H
#define GL_WRAP_BUFFER_H

#include "gl/texture.h"

/* Makes that texture, of at most `max_texture` a side, for a descriptor with no defaults left.
 * Needs no texture_destroy() after a failure. */
fragma_status buffer_wrap(struct device *device, const fragma_buffer_desc *desc, int max_texture,
                          struct texture *texture);

/* Refuses a buffer that the host has deleted, resized or mapped. */
fragma_status buffer_check_wrapped(struct device *device, const struct host_range *range);

/* Copies the buffer into its texture or, if `outward`, back. Does not wait. */
fragma_status buffer_exchange(struct device *device, struct texture *texture, bool outward);

#endif
