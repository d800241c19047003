/* Running a chain page by page: bringing each page's windows to the device, drawing its passes, and
 * taking its results to the host. A chain that is not paged is one page. */
#ifndef ENGINE_PAGER_H
#define ENGINE_PAGER_H

#include "engine/running/chain.h"
#include "engine/running/tiler.h"
#include "engine/running/transfer.h"

enum pager_phase { PAGER_IDLE, PAGER_PAGE, PAGER_BIND, PAGER_DRAW, PAGER_STORE, PAGER_FINISH };

struct pager {
    struct queue *queue;
    struct transfer *transfer;

    enum pager_phase phase;
    struct chain chain;
    struct tiler tiler;
    int pass, link;
    uint64_t bytes;    /* Of all that the present page has on the device. */
    int longest_chain; /* Set where a page turned out not to fit. 0 is no limit. */
    /* This pass had a fault that either guard may have caused, so it runs again with one. */
    const struct task *suspect;

    bool keeps_surfaces; /* The job will run again, and must find them in its own pool. */
    struct private_pool pool;
};

/* Performs the next action for the request's first task, which is a pass, and may start a transfer.
 * Once that is done, so are all the tasks of its chain. */
struct outcome pager_advance(struct pager *pager, struct chain_request request);

/* Makes the pager idle, so that its chain starts over. */
void pager_abandon(struct pager *pager);

/* The weight of the chain's tasks that is done. */
double pager_progress(const struct pager *pager);

#endif
