/* Ping-pong iteration: turning from one step to the next, and checkpoints to go back to. */
#ifndef ENGINE_LOOP_H
#define ENGINE_LOOP_H

#include "engine/running/job.h"

/* Performs the next action of a TASK_REPEAT. */
fragma_status loop_advance(fragma_job *job, struct task *task);

/* Goes back to the checkpoint, or to the first step if there is none. */
void loop_restore(struct loop *loop);

/* Lets go of the stores that the loop keeps between steps. */
void loop_release(struct loop *loop);

#endif
