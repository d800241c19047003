/* The tasks that end on the host. Each performs its next action, and may start a transfer. */
#ifndef ENGINE_HOST_TASKS_H
#define ENGINE_HOST_TASKS_H

#include "engine/running/transfer.h"

struct outcome host_task_advance(struct task *task, struct transfer *transfer, struct queue *queue);
struct outcome read_task_advance(struct task *task, struct transfer *transfer, struct queue *queue);

#endif
