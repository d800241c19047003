/* Writes into the caller's own storage that other work still depends on. */
#ifndef ENGINE_HAZARDS_H
#define ENGINE_HAZARDS_H

#include "engine/running/job.h"

/* Issues the reads that other jobs have pending on a store, and refuses where a write would still
 * change what a job is using. `writer` may be NULL. */
fragma_status hazards_clear_for_write(const struct store *store, const fragma_job *writer);

/* Issues the pending reads of all that a job writes. */
void hazards_clear_for_submit(const fragma_job *writer);

#endif
