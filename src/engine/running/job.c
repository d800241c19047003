#include "engine/running/scheduler.h"

#include "base/os.h"
#include "base/status.h"
#include "base/text.h"
#include "engine/running/loop.h"

#include <math.h>
#include <stdlib.h>

fragma_status fragma_job_create(fragma_context *context, fragma_job **job)
{
    REQUIRE(job);
    *job = NULL;
    REQUIRE(context);
    *job = calloc(1, sizeof **job);
    if (!*job)
        return FAIL_MEMORY();
    (*job)->context = context;
    atomic_init(&(*job)->cancelled, false);
    list_append(&context->jobs, &(*job)->node);
    return FRAGMA_OK;
}

double job_target_ms(const fragma_job *job)
{
    const double tile_ms = job->context->tile_ms, budget_ms = job->budget_ms;
    if (isinf(budget_ms) || budget_ms == 0)
        return tile_ms;
    const double left_ms = fmax(job->deadline_ms - os_now_ms(), budget_ms / 8);
    return fmin(tile_ms, fmin(budget_ms / 2, left_ms));
}

void job_abandon_work(fragma_job *job)
{
    submission_abandon(job);
    if (job->context->depth)
        readback_destroy(&job->context->device, &job->transfer.readback);
    transfer_end(job);
    stage_abandon(job);
    struct task *task = job->current < job->task_count ? &job->tasks[job->current] : NULL;
    if (task && task->kind == TASK_READ && !task->done)
        task->read.rows_done = 0;
}

static void release_stores(fragma_job *job, fragma_status status)
{
    for (size_t i = 0; i < job->task_count; i++)
        if (job->tasks[i].kind == TASK_REPEAT)
            loop_release(job->tasks[i].loop);
    for (size_t i = 0; i < job->store_count; i++) {
        struct store *store = job->stores[i];
        if (store->fixed)
            store_drop_surfaces(store);
        if (store->writer == job && status && !store->fixed) {
            store_clear(store);
            store->failure = status;
        }
        if (store->writer == job)
            store->writer = NULL;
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
    release_stores(job, status);
    for (size_t i = 0; i < job->shader_count; i++)
        shader_release(job->shaders[i]);
    for (size_t i = 0; i < job->allocation_count; i++)
        free(job->allocations[i]);
    job->task_count = job->store_count = job->shader_count = job->allocation_count = 0;
    stage_free(&job->stage);
    if (job->context->depth)
        pool_trim(job->context, false);
}

void fragma_job_destroy(fragma_job *job)
{
    if (!job)
        return;
    fragma_context *context = job->context;
    const bool entered = job->state == JOB_RUNNING && !context_enter(context);
    if (job->state != JOB_ENDED)
        job_end(job, FRAGMA_ERROR_CANCELLED);
    if (entered)
        context_leave(context);
    list_remove(&job->node);
    free(job->tasks);
    free((void *)job->stores);
    free((void *)job->shaders);
    free((void *)job->allocations);
    free(job->message);
    free(job);
}

static fragma_status run(fragma_job *job, double budget_ms)
{
    if (job->state != JOB_ENDED) {
        TRY(context_enter(job->context));
        scheduler_run(job, budget_ms);
        context_leave(job->context);
    }
    if (job->status)
        return FAIL(job->status, "%s",
                    job->message ? job->message : fragma_status_name(job->status));
    return FRAGMA_OK;
}

fragma_status fragma_job_step(fragma_job *job, double budget_ms, int *done)
{
    REQUIRE(done);
    *done = 0;
    REQUIRE(job);
    if (!(budget_ms >= 0))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a budget cannot be %g ms", budget_ms);
    const fragma_status status = run(job, budget_ms);
    *done = job->state == JOB_ENDED;
    return status;
}

fragma_status fragma_job_wait(fragma_job *job)
{
    REQUIRE(job);
    return run(job, INFINITY);
}

double fragma_job_progress(const fragma_job *job)
{
    return job ? job->progress : 0;
}

void fragma_job_cancel(fragma_job *job)
{
    if (job)
        atomic_store(&job->cancelled, true);
}
