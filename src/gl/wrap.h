/* The host's own textures. */
#ifndef GL_WRAP_H
#define GL_WRAP_H

#include "gl/texture.h"

/* What `desc` leaves zero is asked of the driver. Needs no texture_destroy() after a failure. */
fragma_status texture_wrap(struct device *device, const fragma_texture_desc *desc,
                           struct texture *texture);

/* Refuses a texture that the host has deleted, or given another size or format. */
fragma_status texture_check_wrapped(struct device *device, const struct texture *texture);

#endif
