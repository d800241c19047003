/* The tasks that end on the host. Each performs its next action, and is done after the last. */
#ifndef ENGINE_HOST_TASKS_H
#define ENGINE_HOST_TASKS_H

#include "engine/running/job.h"

fragma_status host_task_advance(fragma_job *job, struct task *task);
fragma_status read_task_advance(fragma_job *job, struct task *task);

#endif
