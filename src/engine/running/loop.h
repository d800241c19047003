/* Ping-pong iteration: going from one step to the next, and checkpoints to go back to. */
#ifndef ENGINE_LOOP_H
#define ENGINE_LOOP_H

#include "engine/running/transfer.h"

/* Performs the next action of a TASK_REPEAT. Once that is done, `*repeats` says whether another
 * step follows. */
struct outcome loop_advance(struct task *task, struct transfer *transfer, struct queue *queue,
                            bool *repeats);

/* Goes back to the checkpoint, or to the first step if there is none. */
void loop_restore(struct loop *loop);

/* Lets go of the stores that the loop keeps. */
void loop_release(struct loop *loop);

#endif
