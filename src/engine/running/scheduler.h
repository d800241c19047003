/* Running a job's tasks in order. */
#ifndef ENGINE_SCHEDULER_H
#define ENGINE_SCHEDULER_H

#include "engine/running/job.h"

/* Works for about `budget_ms`, which may be infinite, in a context that has been entered. Ends the
 * job if it finishes or fails. */
void scheduler_run(fragma_job *job, double budget_ms);

#endif
