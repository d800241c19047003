#include "engine/running/host_tasks.h"

#include "base/numbers.h"
#include "base/status.h"

#include <string.h>

enum { COPY_BAND = 1 << 20 };

static bool is_plain_memory(const struct store *store)
{
    const struct backing *backing = &store->backing;
    return backing->kind == BACKING_MEMORY && backing->stride == backing->row_bytes &&
           (uintptr_t)backing->data % fragma_type_size(store->shape.type) == 0;
}

/* `spares` has one for each use. */
static fragma_status call(const struct task *task, struct backing *spares)
{
    struct host_call call = {.data = task->host.data, .step = task_step(task)};
    for (int i = 0; i < task->use_count; i++) {
        const struct store *store = use_store(&task->uses[i]);
        if (i < task->input_count && is_plain_memory(store)) {
            call.inputs[i] = store->backing.data;
            continue;
        }
        TRY(backing_allocate(&spares[i], store->shape, false));
        if (i < task->input_count) {
            TRY(backing_read(&store->backing, strip_of_all(store->shape), spares[i].data,
                             spares[i].stride));
            call.inputs[i] = spares[i].data;
        } else {
            call.outputs[i - task->input_count] =
                memset(spares[i].data, 0, (size_t)shape_bytes(store->shape));
        }
    }
    TRY(task->host.function(&call));
    for (int i = task->input_count; i < task->use_count; i++) {
        struct store *store = task->uses[i].store;
        store_clear(store);
        if (store->fixed) {
            TRY(backing_write(&store->backing, strip_of_all(store->shape), spares[i].data,
                              spares[i].stride));
        } else {
            store->backing = spares[i];
            store->on_host = true;
            spares[i] = (struct backing){0};
        }
    }
    return FRAGMA_OK;
}

fragma_status host_task_advance(fragma_job *job, struct task *task)
{
    for (int i = 0; i < task->input_count; i++)
        if (!use_store(&task->uses[i])->on_host)
            return transfer_start_fetch(job, use_store(&task->uses[i]));
    if (submission_drain(job))
        return FRAGMA_OK;
    struct backing spares[2 * MAX_HOST_STORES] = {0};
    const fragma_status status = call(task, spares);
    for (int i = 0; i < task->use_count; i++)
        backing_release(&spares[i]);
    job->worked = true;
    task->done = !status;
    return status;
}

/* Copies the next rows of a store that is on the host. */
static fragma_status copy_band(fragma_job *job, struct task *task, const struct store *store)
{
    struct strip band = task->read.strip;
    const int first = task->read.rows_done;
    band.top += first;
    band.rows = (int)MIN((size_t)(band.rows - first), COPY_BAND / band.bytes + 1);
    TRY(backing_read(&store->backing, band,
                     task->read.to.data + (size_t)first * task->read.to.stride,
                     task->read.to.stride));
    task->read.rows_done += band.rows;
    job->worked = true;
    return FRAGMA_OK;
}

fragma_status read_task_advance(fragma_job *job, struct task *task)
{
    struct store *store = task->uses->store;
    if (task->read.rows_done == task->read.strip.rows) {
        task->done = true;
        return FRAGMA_OK;
    }
    if (store->on_host)
        return copy_band(job, task, store);
    if (!store_any_surface(store))
        return transfer_start_fetch(job, store); /* Which says why not. */
    transfer_start_download(job, store_any_surface(store), &task->read.to, task->read.strip);
    task->read.rows_done = task->read.strip.rows;
    return FRAGMA_OK;
}
