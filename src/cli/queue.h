/* Hands a few numbered slots from a producing thread to a consuming one, and back, in order. */
#ifndef CLI_QUEUE_H
#define CLI_QUEUE_H

#include "cli/common.h"

/* One slot for the thread that reads or writes, and two for the frames that overlap on the device.
 * More would add only memory and delay. */
enum { QUEUE_SLOTS = 3, NO_SLOT = -1 };

struct queue {
    os_lock lock;
    os_condition changed;
    int64_t pushed, popped;
    bool stopped;
    fragma_status status;
    char *message;
};

void queue_create(struct queue *queue);
void queue_destroy(struct queue *queue);

/* The producer waits for a slot, fills it and pushes it. `held` counts those that it has taken and
 * not yet pushed. NO_SLOT once the queue has stopped. */
int queue_wait_empty(struct queue *queue, int held);
void queue_push(struct queue *queue);

/* The consumer waits for a slot, uses it and pops it. `held` counts those that it has taken and not
 * yet popped. NO_SLOT once the queue has stopped and all that was pushed has been taken. */
int queue_wait_full(struct queue *queue, int held);
void queue_pop(struct queue *queue);

/* Whether queue_wait_full() would give a slot at once. */
bool queue_has_full(struct queue *queue, int held);

/* Either side stops the queue. The first failure is kept, with its thread's message. */
void queue_stop(struct queue *queue, fragma_status status);

/* Repeats that failure on the calling thread, if there was one. */
fragma_status queue_status(struct queue *queue);

#endif
