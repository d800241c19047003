/* Running a job's tasks in order. */
#ifndef ENGINE_SCHEDULER_H
#define ENGINE_SCHEDULER_H

#include "engine/running/job.h"

/* How far a call takes the job, if its mode and its budget allow. */
enum goal { GOAL_ISSUED, GOAL_FINISHED };

/* Ends the job if it fails, or if it finishes and runs only once. Gives the job's status. */
fragma_status scheduler_run(fragma_job *job, enum run_mode mode, double budget_ms, enum goal goal);

/* Starts another run of a job that has been submitted, and issues all of it. */
fragma_status scheduler_submit(fragma_job *job);

#endif
