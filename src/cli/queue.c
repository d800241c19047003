#include "cli/queue.h"

#include <stdlib.h>

void queue_create(struct queue *queue)
{
    *queue = (struct queue){0};
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->changed, NULL);
}

void queue_destroy(struct queue *queue)
{
    pthread_cond_destroy(&queue->changed);
    pthread_mutex_destroy(&queue->lock);
    free(queue->message);
}

static void advance(struct queue *queue, int64_t *counter)
{
    pthread_mutex_lock(&queue->lock);
    ++*counter;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

int queue_wait_empty(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->stopped && queue->pushed - queue->popped == QUEUE_SLOTS)
        pthread_cond_wait(&queue->changed, &queue->lock);
    const int slot = queue->stopped ? NO_SLOT : (int)(queue->pushed % QUEUE_SLOTS);
    pthread_mutex_unlock(&queue->lock);
    return slot;
}

void queue_push(struct queue *queue)
{
    advance(queue, &queue->pushed);
}

static bool wait_for_count(struct queue *queue, int count)
{
    pthread_mutex_lock(&queue->lock);
    while (!queue->stopped && queue->pushed - queue->popped < count)
        pthread_cond_wait(&queue->changed, &queue->lock);
    const bool reached = queue->pushed - queue->popped >= count;
    pthread_mutex_unlock(&queue->lock);
    return reached;
}

int queue_wait_full(struct queue *queue)
{
    return wait_for_count(queue, 1) ? (int)(queue->popped % QUEUE_SLOTS) : NO_SLOT;
}

bool queue_wait_second(struct queue *queue)
{
    return wait_for_count(queue, 2);
}

void queue_pop(struct queue *queue)
{
    advance(queue, &queue->popped);
}

void queue_stop(struct queue *queue, fragma_status status)
{
    pthread_mutex_lock(&queue->lock);
    queue->stopped = true;
    if (status && !queue->status) {
        queue->status = status;
        queue->message = format_text("%s", fragma_last_error());
    }
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

fragma_status queue_status(struct queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const fragma_status status =
        queue->status ? FAIL(queue->status, "%s", queue->message) : FRAGMA_OK;
    pthread_mutex_unlock(&queue->lock);
    return status;
}
