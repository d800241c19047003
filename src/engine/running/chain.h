/* Choosing the passes of the next stage, and how each of their stores is held. Calls no GL. */
#ifndef ENGINE_CHAIN_H
#define ENGINE_CHAIN_H

#include "engine/running/job.h"

/* Fills in the stage's plan and slots, from the job's current task on. */
fragma_status chain_plan(fragma_job *job);

/* The slot's store as the device has it, if the stage can read that; or else NULL. */
struct surface *chain_resident(const struct slot *slot, const struct page_grid *grid);

/* Whether the device will read the slot's store in place. */
bool chain_views(const fragma_job *job, const struct slot *slot, const struct page_grid *grid);

/* Says why the stage's first pass cannot run. */
fragma_status chain_fail_to_fit(const fragma_job *job);

#endif
