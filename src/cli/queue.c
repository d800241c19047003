#include "cli/queue.h"

#include <stdlib.h>

void queue_create(struct queue *queue)
{
    *queue = (struct queue){0};
    os_lock_create(&queue->lock);
    os_condition_create(&queue->changed);
}

void queue_destroy(struct queue *queue)
{
    os_condition_destroy(&queue->changed);
    os_lock_destroy(&queue->lock);
    free(queue->message);
}

static void advance(struct queue *queue, int64_t *counter)
{
    os_lock_take(&queue->lock);
    ++*counter;
    os_condition_wake_all(&queue->changed);
    os_lock_release(&queue->lock);
}

int queue_wait_empty(struct queue *queue, int held)
{
    os_lock_take(&queue->lock);
    while (!queue->stopped && queue->pushed + held - queue->popped == QUEUE_SLOTS)
        os_condition_wait(&queue->changed, &queue->lock);
    const int slot = queue->stopped ? NO_SLOT : (int)((queue->pushed + held) % QUEUE_SLOTS);
    os_lock_release(&queue->lock);
    return slot;
}

void queue_push(struct queue *queue)
{
    advance(queue, &queue->pushed);
}

int queue_wait_full(struct queue *queue, int held)
{
    os_lock_take(&queue->lock);
    const int64_t next = queue->popped + held;
    while (!queue->stopped && queue->pushed <= next)
        os_condition_wait(&queue->changed, &queue->lock);
    const int slot = queue->pushed > next ? (int)(next % QUEUE_SLOTS) : NO_SLOT;
    os_lock_release(&queue->lock);
    return slot;
}

bool queue_has_full(struct queue *queue, int held)
{
    os_lock_take(&queue->lock);
    const bool has = queue->pushed > queue->popped + held;
    os_lock_release(&queue->lock);
    return has;
}

void queue_pop(struct queue *queue)
{
    advance(queue, &queue->popped);
}

void queue_stop(struct queue *queue, fragma_status status)
{
    os_lock_take(&queue->lock);
    queue->stopped = true;
    if (status && !queue->status) {
        queue->status = status;
        queue->message = format_text("%s", fragma_last_error());
    }
    os_condition_wake_all(&queue->changed);
    os_lock_release(&queue->lock);
}

fragma_status queue_status(struct queue *queue)
{
    os_lock_take(&queue->lock);
    const fragma_status status =
        queue->status ? FAIL(queue->status, "%s", queue->message) : FRAGMA_OK;
    os_lock_release(&queue->lock);
    return status;
}
