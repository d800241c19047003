#include "engine/running/job.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/data/staging.h"
#include "engine/running/loop.h"

#include <stdlib.h>

void job_analyse(fragma_job *job)
{
    const uint64_t stamp = ++job->context->stamp;
    for (size_t i = 0; i < job->store_count; i++) {
        struct store *store = job->stores[i];
        store->holds = store->stamp == stamp ? store->holds + 1 : 1;
        store->stamp = stamp;
        store->last_task = 0;
    }
    job->total_weight = 0;
    for (size_t t = job->task_count; t--;) {
        const struct task *task = &job->tasks[t];
        for (struct use *use = task->uses; use < task->uses + task->use_count; use++) {
            use->last_task = use->store->last_task = MAX(use->store->last_task, t);
            use->holds = use->store->holds;
        }
        job->total_weight += task->weight * (task->loop ? task->loop->steps : 1);
    }
}

void job_restart(fragma_job *job)
{
    transfer_end(&job->transfer);
    pager_abandon(&job->pager);
    for (struct task *task = job->tasks; task < job->tasks + job->task_count; task++) {
        task_restart(task);
        if (task->kind == TASK_REPEAT)
            loop_restore(task->loop);
    }
    for (size_t i = 0; i < job->store_count; i++) {
        struct store *store = job->stores[i];
        if (store->kind == STORE_SCRATCH)
            store_clear(store);
        else if (store_is_external(store_root(store))) /* The caller may have changed it. */
            store_drop_surfaces(store);
    }
    job_analyse(job);
    job->queue.run++;
    job->current = job->started = 0;
    job->done_weight = job->progress = 0;
}

bool job_is_issued(const fragma_job *job)
{
    return job->current == job->task_count && !job->transfer.surface;
}

void job_abandon_work(fragma_job *job)
{
    queue_abandon(&job->queue);
    transfer_end(&job->transfer);
    pager_abandon(&job->pager);
    private_pool_release(&job->pager.pool, true);
    if (job->current < job->task_count && !job->tasks[job->current].done)
        task_restart(&job->tasks[job->current]);
}

void job_drop_arguments(fragma_job *job, struct argument *last)
{
    for (; job->arguments != last; job->arguments = job->arguments->earlier) {
        weak_clear(&job->arguments->weak);
        store_release(&job->arguments->lent);
    }
}

static void release_task(struct task *task)
{
    if (task->kind == TASK_REPEAT)
        loop_release(task->loop);
    for (int i = 0; task->kind == TASK_HOST && i < task->use_count; i++)
        backing_release(&task->host.copies[i]);
    for (int i = 0; i < MAX_STORAGE && task_has_storage(task); i++) {
        storage_release(task->pass.dispatch->groups.storage[i]);
        storage_release(task->pass.dispatch->before[i]);
    }
}

void job_drop_tasks(fragma_job *job, size_t kept)
{
    while (job->task_count > kept)
        release_task(&job->tasks[--job->task_count]);
}

static void release_stores(fragma_job *job, fragma_status status)
{
    for (size_t i = 0; i < job->store_count; i++) {
        struct store *store = job->stores[i];
        if (store_is_external(store))
            store_drop_surfaces(store);
        if (store->writer == job && status && !store_is_external(store)) {
            store_clear(store);
            store->failure = status;
        }
        if (store->writer == job) {
            store->writer = NULL;
            store->live = false;
        }
        store_release(&job->stores[i]);
    }
}

void job_end(fragma_job *job, fragma_status status)
{
    job->state = JOB_ENDED;
    job->status = status;
    job->message = status ? string_copy(fragma_last_error()) : NULL;
    job->progress = status ? job->progress : 1;
    job_abandon_work(job);
    job_drop_arguments(job, NULL);
    job_drop_tasks(job, 0);
    release_stores(job, status);
    for (size_t i = 0; i < job->shader_count; i++)
        shader_release(job->shaders[i]);
    for (size_t i = 0; i < job->allocation_count; i++)
        free(job->allocations[i]);
    job->current = job->store_count = 0;
    job->shader_count = job->allocation_count = 0;
    chain_free(&job->pager.chain);
    if (job->context->depth) {
        pool_trim(job->context, false);
        stagings_trim(job->context);
    }
}

fragma_status job_status(const fragma_job *job)
{
    if (!job->status)
        return FRAGMA_OK;
    return FAIL(job->status, "%s", job->message ? job->message : fragma_status_name(job->status));
}
