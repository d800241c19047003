/* An array is a name for whichever store was last written to it. */
#ifndef ENGINE_ARRAY_H
#define ENGINE_ARRAY_H

#include "engine/data/store.h"

struct fragma_array {
    struct node node;
    struct store *store;
    struct array_spec spec;
    struct surface *texture; /* A reference to what the host was given, or NULL. */
    /* It lasts while the caller or a hold wants it. Its store, then NULL, goes with the context. */
    bool destroyed;
    size_t holds;
    struct node referrers; /* Weak references of jobs. */
    uint64_t written;      /* The context's stamp when it got its store. */
};

/* Takes a reference to the store. NULL where memory ran out. */
fragma_array *array_create(struct store *store, const struct array_spec *spec);

/* Destroys an array for its context, which leaves only a shell to those that hold it. */
void array_abandon(fragma_array *array);

struct array_spec array_spec_of_picture(struct shape shape, fragma_alpha alpha);

fragma_status array_check_alpha(fragma_alpha alpha, int channels);

/* Makes the array stand for another store, to which it takes a reference. */
void array_assign(fragma_array *array, struct store *store);

/* Refuses an array whose contents are lost, or have yet to be written by another job than `job`. */
fragma_status array_check_ready(const fragma_array *array, const fragma_job *job);

#endif
