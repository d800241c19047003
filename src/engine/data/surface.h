/* A texture that holds a window of an array, and the pool that such textures return to. Only
 * releasing and retaining are free of GL calls. */
#ifndef ENGINE_SURFACE_H
#define ENGINE_SURFACE_H

#include "engine/context.h"
#include "engine/data/backing.h"
#include "engine/op.h"
#include "gl/texture.h"

/* glsl/assemble.h says where each cell then lies. */
struct form {
    struct shape shape; /* Of the whole array. */
    enum layout layout;
    struct rect window; /* In cells. */
    int block_x, block_y;
    int fold_shift;
    bool buffer, mipmapped;
    bool computed; /* A compute shader writes it, whatever the pass style. */
};

struct surface {
    struct node node; /* In the pool, while nothing refers to it. */
    fragma_context *context;
    int references;
    struct texture texture;
    struct form form;
    int pitch;       /* Texels from one row of the window to the next, if folded or a buffer. */
    bool has_levels; /* They have been built from what it holds now. */
};

/* The window in texels, before folding. */
struct rect form_texels(const struct form *form);

/* The bytes of a cell on the host, and in a texture. */
size_t layout_host_bytes(struct shape shape, enum layout layout);
size_t layout_device_bytes(const fragma_context *context, struct shape shape, enum layout layout);

/* Its contents are undefined. */
fragma_status surface_acquire(fragma_context *context, const struct form *form,
                              struct surface **surface);

/* Surfaces that one job keeps for itself from one submission to the next. Starts as {0}. */
struct private_pool {
    struct surface **surfaces; /* Each is a reference, so one with no other is free. */
    size_t count, capacity;
};

fragma_status private_pool_acquire(fragma_context *context, struct private_pool *pool,
                                   const struct form *form, struct surface **surface);

/* Hands its surfaces to the context's pool: all, or those that are free. */
void private_pool_release(struct private_pool *pool, bool everything);

/* Whether the device can use a window of a backing in place as LAYOUT_PACKED, within a buffer of
 * `most` texels, and a surface that does. */
bool surface_can_view(const struct backing *backing, struct shape shape, struct rect window,
                      uint64_t most);
fragma_status surface_view(fragma_context *context, const struct backing *backing,
                           struct shape shape, struct rect window, struct surface **surface);

static inline bool surface_is_view(const struct surface *surface)
{
    return surface->form.buffer && surface->texture.foreign;
}

/* Takes over a texture that stands for one of the host's objects, even if it fails. */
fragma_status surface_wrap(fragma_context *context, struct texture *texture,
                           const struct form *form, struct surface **surface);

/* Fills the mip levels of a surface that has room for them, once. */
void surface_build_levels(struct surface *surface);

struct surface *surface_retain(struct surface *surface);

/* Accepts a NULL surface, and sets it to NULL. */
void surface_release(struct surface **surface);

/* Whether pool_trim() would free anything, short of `everything`. */
bool pool_is_overfull(const fragma_context *context);

/* Works without a current context too, and then frees only what is on the host. */
void pool_trim(fragma_context *context, bool everything);

#endif
