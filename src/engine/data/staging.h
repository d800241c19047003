/* The rings of pack and unpack buffers. A buffer belongs to a submission until the device has
 * passed that, and then comes back here. */
#ifndef ENGINE_STAGING_H
#define ENGINE_STAGING_H

#include "engine/context.h"
#include "gl/buffer.h"

struct staging {
    struct node node;
    struct buffer buffer;
};

/* Moves a buffer of at least `size` bytes, which the device is not using, to the end of `list`. */
fragma_status staging_acquire(fragma_context *context, GLenum target, size_t size,
                              struct node *list, struct staging **staging);

/* Empty a list: of buffers that the device has finished with, or of any. The second works without a
 * current context too, and then frees only what is on the host. */
void stagings_release(fragma_context *context, struct node *list);
void stagings_destroy(fragma_context *context, struct node *list);

/* Frees the oldest spare buffers, where there are many. */
void stagings_trim(fragma_context *context);

#endif
