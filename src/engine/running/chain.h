/* Choosing the passes that run together, and how each of their stores is held: one pass over whole
 * arrays or, where those do not fit the device, a chain of passes that is taken a page at a time.
 * Calls no GL. */
#ifndef ENGINE_CHAIN_H
#define ENGINE_CHAIN_H

#include "engine/running/task.h"

/* What stands behind a grid of the plan. */
struct slot {
    struct store *store;
    enum layout layout;
    struct surface *surface; /* A reference, for as long as the page needs it. */
    bool internal;           /* Made and used within a page, and never whole. */
    int last_link;
};

struct chain_request {
    fragma_context *context;
    struct task *tasks; /* From the first pass to the job's end. */
    size_t first, count;
    int longest;     /* 0 is no limit. */
    uint64_t memory; /* For all textures. */
    bool ran_out;    /* The driver has, which is why `memory` is as it is. */
    /* The job can wait for the device, which may therefore use a store's own memory in place. */
    bool can_wait;
};

/* Starts as {0}. */
struct chain {
    struct chain_request request;
    bool paged;
    struct page_plan plan;
    struct slot *slots;
    size_t pass_capacity, link_capacity, grid_capacity, slot_capacity;
    uint64_t whole_bytes; /* Of the grids that are whole. */
};

fragma_status chain_plan(struct chain *chain, const struct chain_request *request);
void chain_free(struct chain *chain);

/* A grid's store as the device has it, if the passes can read that; or else NULL. */
struct surface *chain_resident(const struct chain *chain, int grid);

/* Whether the device will use a window of a grid's store in place. */
bool chain_views(const struct chain *chain, int grid, struct rect window);

/* Says why the first pass cannot run. */
fragma_status chain_fail_to_fit(const struct chain *chain);

#endif
