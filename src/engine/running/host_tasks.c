#include "engine/running/host_tasks.h"

#include "base/numbers.h"
#include "base/status.h"

#include <string.h>

enum { COPY_BAND = 1 << 20 };

static fragma_status provide_copy(struct task *task, int use)
{
    struct backing *copy = &task->host.copies[use];
    return copy->data ? FRAGMA_OK : backing_allocate(copy, task->uses[use].store->shape, false);
}

static struct outcome copy_input(struct task *task, struct transfer *transfer)
{
    struct store *store = use_store(&task->uses[task->host.copied]);
    const struct backing *copy = &task->host.copies[task->host.copied];
    ENSURE(transfer_check_source(store));
    ENSURE(provide_copy(task, task->host.copied));
    if (store->on_host) {
        COMPLETE(transfer_await(store));
        ENSURE(backing_read(&store->backing, strip_of_all(store->shape), copy->data, copy->stride));
    } else {
        transfer_start_read(transfer, task, store_any_surface(store), copy,
                            strip_of_all(store->shape));
    }
    task->host.copied++;
    return AGAIN;
}

static fragma_status call_for_outputs(struct task *task)
{
    for (int i = task->input_count; i < task->use_count; i++) {
        TRY(provide_copy(task, i));
        memset(task->host.copies[i].data, 0, (size_t)shape_bytes(task->uses[i].store->shape));
    }
    TRY(task_call_host(task, task_step(task)));
    for (int i = task->input_count; i < task->use_count; i++) {
        struct store *store = task->uses[i].store;
        struct backing *copy = &task->host.copies[i];
        store_clear(store);
        if (store_is_external(store)) {
            TRY(backing_write(&store->backing, strip_of_all(store->shape), copy->data,
                              copy->stride));
        } else {
            store->backing = *copy;
            store->on_host = true;
            *copy = (struct backing){0};
        }
    }
    return FRAGMA_OK;
}

struct outcome host_task_advance(struct task *task, struct transfer *transfer, struct queue *queue)
{
    const bool has_outputs = task->use_count > task->input_count;
    if (queue->mode == RUN_PREPARE)
        return has_outputs ? WAIT : DONE;
    if (task->host.copied < task->input_count)
        return copy_input(task, transfer);
    if (!has_outputs)
        return outcome_of(queue_call(queue, task));
    COMPLETE(queue_drain(queue));
    queue->worked = true;
    return outcome_of(call_for_outputs(task));
}

/* Copies the next rows of a store that is on the host. */
static fragma_status copy_band(struct task *task, const struct store *store)
{
    struct strip band = task->read.strip;
    const int first = task->read.rows_done;
    band.top += first;
    band.rows = (int)MIN((size_t)(band.rows - first), COPY_BAND / band.bytes + 1);
    TRY(backing_read(&store->backing, band,
                     task->read.to.data + (size_t)first * task->read.to.stride,
                     task->read.to.stride));
    task->read.rows_done += band.rows;
    return FRAGMA_OK;
}

struct outcome read_task_advance(struct task *task, struct transfer *transfer, struct queue *queue)
{
    struct store *store = task->uses->store;
    struct surface *surface = store_any_surface(store);
    if (task->read.rows_done == task->read.strip.rows || queue->mode == RUN_PREPARE)
        return DONE;
    ENSURE(transfer_check_source(store));
    if (store->on_host && !(surface && store->arriving)) {
        COMPLETE(transfer_await(store));
        queue->worked = true;
        ENSURE(copy_band(task, store));
    } else {
        transfer_start_read(transfer, task, surface, &task->read.to, task->read.strip);
        task->read.rows_done = task->read.strip.rows;
    }
    return AGAIN;
}
