/* A stage is the passes that run together: one pass over whole arrays or, where those do not fit
 * the device, a chain of passes that is taken a page at a time. */
#ifndef ENGINE_STAGE_H
#define ENGINE_STAGE_H

#include "engine/running/task.h"

/* What stands behind a grid of the plan. */
struct slot {
    struct store *store;
    enum layout layout;
    struct surface *surface; /* A reference, for as long as the page needs it. */
    bool internal;           /* Made and used within a page, and never whole. */
    int last_link;
};

enum stage_phase { STAGE_IDLE, STAGE_PAGE, STAGE_BIND, STAGE_DRAW, STAGE_STORE, STAGE_FINISH };

struct stage {
    enum stage_phase phase;
    bool paged;
    struct page_plan plan;
    struct slot *slots;
    size_t pass_capacity, link_capacity, grid_capacity, slot_capacity;
    int pass, link;
    uint64_t whole_bytes; /* Of the grids that are whole. */
    uint64_t bytes;       /* Of all that the present page has on the device. */
    int longest_chain;    /* Set where a page turned out not to fit. 0 is no limit. */
    /* The pass had a fault that either guard may have caused, so it runs again with one. */
    const struct task *suspect;
};

/* Performs the next action for the job's current task, which is a pass. At the stage's end its
 * tasks are done. */
fragma_status stage_advance(fragma_job *job);

/* Makes the stage idle, so that it starts over. */
void stage_abandon(fragma_job *job);

/* The weight of the stage's tasks that is done. */
double stage_progress(const fragma_job *job);

/* A pass that is guarded for reach had a fault. Fails, or restarts the stage to find the cause. */
fragma_status stage_suspect_reach(fragma_job *job, const struct task *task, bool or_loops);

void stage_free(struct stage *stage);

#endif
