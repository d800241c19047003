/* The contents of an array: on the host, on the device, or both. A store is written once and never
 * changes, which is what lets jobs share it and redo work after a reset. The exceptions stand for
 * the caller's own storage, or are written again by each submission of a job. No GL is called here.
 */
#ifndef ENGINE_STORE_H
#define ENGINE_STORE_H

#include "engine/data/surface.h"

enum store_kind {
    STORE_OWN,      /* A result or a constant. */
    STORE_SCRATCH,  /* An intermediate, cleared after its last use. */
    STORE_GIVEN,    /* The caller supplied its contents. */
    STORE_VIEW,     /* Another shape of its parent's bytes. */
    STORE_BORROWED, /* The caller's memory or stream. */
    STORE_WRAPPED   /* The caller's texture or buffer object. */
};

struct store {
    struct node node;
    fragma_context *context;
    int references;
    enum store_kind kind;
    struct shape shape;

    struct backing backing;
    bool on_host;                /* The backing holds the contents. */
    struct surface *resident[2]; /* Whole, by layout. Two only if it is on the host too. */
    uint64_t spilled_bytes;      /* Its part of the context's. */
    struct store *parent;        /* Owns the backing of a view. */

    int arriving;              /* Downloads into the backing that are still on their way. */
    const void *arriving_from; /* The queue of the latest. */

    /* How its producer leaves it, while that has not run. */
    enum layout layout;
    bool made_on_host;
    bool mipmapped; /* Its whole texture has room for mip levels. */
    bool carried;   /* The next step of a loop reads it, so its texture changes hands. */
    bool fed_back;  /* The next submission reads it. */

    fragma_job *writer;    /* The job whose result it is, until that ends. */
    bool live;             /* That job has been submitted, so the store can be used. */
    fragma_status failure; /* How that job failed. */

    /* Marks of the latest walk over a job's tasks. */
    uint64_t stamp, overwritten;
    size_t last_task;
    int holds;
};

/* With no contents. NULL where memory ran out. */
struct store *store_create(fragma_context *context, struct shape shape);
struct store *store_retain(struct store *store);

/* Accepts a NULL store, and sets it to NULL. */
void store_release(struct store **store);

static inline bool store_is_wrapped(const struct store *store)
{
    return store->kind == STORE_WRAPPED;
}

/* Of a wrapped store. */
static inline struct texture *store_texture(const struct store *store)
{
    return &store->resident[LAYOUT_PIXELS]->texture;
}

static inline bool store_is_buffer(const struct store *store)
{
    return store_is_wrapped(store) && store_texture(store)->range.buffer;
}

/* Whether the caller supplied its bytes on the host. */
static inline bool store_is_callers(const struct store *store)
{
    return store->kind == STORE_GIVEN || store->kind == STORE_VIEW || store->kind == STORE_BORROWED;
}

/* The store that owns the backing. */
static inline struct store *store_root(struct store *store)
{
    return store->parent ? store->parent : store;
}

/* Either of its surfaces, or NULL. */
struct surface *store_any_surface(const struct store *store);

void store_drop_surfaces(struct store *store);

/* Makes it ready to be written. The caller's own storage keeps its place. */
void store_clear(struct store *store);

/* Hands the backing, or all the contents, to a store of the same shape that has none. */
void store_move_backing(struct store *to, struct store *from);
void store_move(struct store *to, struct store *from);

/* Gives it somewhere to go on the host, if it has nowhere: memory, or a temporary file once the
 * caller's bound on memory is reached. */
fragma_status store_provide_backing(struct store *store);

#endif
