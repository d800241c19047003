/* Moving a window between a surface and a backing, a band at a time. */
#ifndef ENGINE_TRANSFER_H
#define ENGINE_TRANSFER_H

#include "engine/data/store.h"

struct transfer {
    struct surface *surface; /* A reference, or NULL while idle. */
    bool upload;
    const struct backing *backing;
    struct strip held;     /* The part of the array that the backing stands for. */
    struct store *arrival; /* A reference to the store that is on the host afterwards, or NULL. */

    struct rect texels; /* What is to move, before folding. */
    struct rect band;   /* Whole rows of that, or a part of one. */
    struct readback readback;
    bool band_is_fetched; /* It is on its way to the pack buffer. */
    double start_ms;
};

void transfer_start_upload(fragma_job *job, const struct store *store, struct surface *surface);

/* Downloads what the surface has of `held`. The backing must stay until the transfer is idle. */
void transfer_start_download(fragma_job *job, struct surface *surface,
                             const struct backing *backing, struct strip held);

/* Starts to bring a store to the host. It must not be there yet. */
fragma_status transfer_start_fetch(fragma_job *job, struct store *store);

fragma_status transfer_advance(fragma_job *job);

/* Makes it idle. */
void transfer_end(fragma_job *job);

#endif
