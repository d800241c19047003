/* Moving a window between a surface and a backing, a band at a time. On a GPU the bands go through
 * the rings of buffers, so a download is done when it has been issued, and arrives later. */
#ifndef ENGINE_TRANSFER_H
#define ENGINE_TRANSFER_H

#include "engine/running/queue.h"

struct transfer {
    struct surface *surface; /* A reference, or NULL while idle. */
    struct band band;
    bool issued;
    double start_ms;

    struct task *task;   /* That wants the download. */
    struct store *store; /* Whose backing receives it, or NULL. */
    /* References to a store that is being brought to the host, and to one that holds its new
     * backing meanwhile, since another job may write or free the first. */
    struct store *fetched, *copy;
};

void transfer_start_upload(struct transfer *transfer, const struct store *store,
                           struct surface *surface);

/* Download what the surface has: of a store, into its backing; or of `held`, into any other. The
 * backing must stay until that has arrived. */
void transfer_start_store(struct transfer *transfer, struct task *task, struct surface *surface,
                          struct store *store);
void transfer_start_read(struct transfer *transfer, struct task *task, struct surface *surface,
                         const struct backing *backing, struct strip held);

/* Starts to bring a store to the host, where it is once the transfer is done. */
fragma_status transfer_start_fetch(struct transfer *transfer, struct task *task,
                                   struct store *store);

/* Leaves the transfer idle when it is done. */
struct outcome transfer_advance(struct transfer *transfer, struct queue *queue);

/* Makes it idle. */
void transfer_end(struct transfer *transfer);

/* Done once no download into the store's backing is on its way. */
struct outcome transfer_await(struct store *store);

/* Fails for a store that is on neither the host nor the device. */
fragma_status transfer_check_source(const struct store *store);

#endif
