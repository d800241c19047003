/* What a user's compute shader needs beyond other passes: tiles that count work groups, and its
 * storage on the device for as long as the pass runs. */
#ifndef ENGINE_GROUPS_H
#define ENGINE_GROUPS_H

#include "engine/running/binding.h"

/* Starts as {0}. */
struct group_buffers {
    fragma_context *context; /* NULL while it has none. */
    GLuint names[MAX_STORAGE];
    size_t sizes[MAX_STORAGE];
};

/* The groups that write these fragments, with their layers one below the other. */
struct rect groups_covering(const struct work_groups *groups, struct rect fragments);

/* The pass's program must be ready. */
fragma_status groups_upload(fragma_context *context, const struct bound_pass *pass,
                            struct group_buffers *buffers);
void groups_bind(const struct group_buffers *buffers);

/* Once the device has finished the pass. Changes all of the storage, or none. */
fragma_status groups_download(const struct bound_pass *pass, const struct group_buffers *buffers);
void groups_release(struct group_buffers *buffers);

#endif
