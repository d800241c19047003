/* The contents of an array: on the host, on the device, or both. A store is written once and never
 * changes, which is what lets jobs share it and redo work after a reset. The exception is a `fixed`
 * store, which stands for the caller's own memory, stream or texture. No GL is called here. */
#ifndef ENGINE_STORE_H
#define ENGINE_STORE_H

#include "engine/data/surface.h"

struct store {
    struct node node;
    fragma_context *context;
    int references;
    struct shape shape;

    struct backing backing;
    bool on_host;                /* The backing holds the contents. */
    struct surface *resident[2]; /* Whole, by layout. Two only if it is on the host too. */
    uint64_t spilled_bytes;      /* Its part of the context's. */
    struct store *parent;        /* Owns the backing, where this is another shape of it. */

    bool fixed, scratch;
    bool given; /* The caller supplied its contents. */
    /* How its producer leaves it, while that has not run. */
    enum layout layout;
    bool made_on_host;

    fragma_job *writer;    /* The job whose result it is, until that ends. */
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

/* One of the caller's textures. */
bool store_is_wrapped(const struct store *store);

/* Either of its surfaces, or NULL. */
struct surface *store_any_surface(const struct store *store);

void store_drop_surfaces(struct store *store);

/* Makes it ready to be written. A fixed store keeps its place. */
void store_clear(struct store *store);

/* A new store that takes the contents of this one. NULL where memory ran out. */
struct store *store_take(struct store *store);

/* Gives it somewhere to go on the host, if it has nowhere: memory, or a temporary file once the
 * caller's bound on memory is reached. */
fragma_status store_provide_backing(struct store *store);

#endif
