/* The public calls on jobs, but for submitting. */
#include "engine/running/scheduler.h"

#include "base/sized.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>

/* A call that prepares starts no further compilation after this long. */
static const double preparing_ms = 2;

fragma_status fragma_job_create(fragma_context *context, fragma_job **job)
{
    REQUIRE(job);
    *job = NULL;
    REQUIRE(context);
    fragma_job *made = *job = calloc(1, sizeof **job);
    if (!made)
        return FAIL_MEMORY();
    made->context = context;
    atomic_init(&made->cancelled, false);
    queue_start(&made->queue, context);
    made->pager.queue = &made->queue;
    made->pager.transfer = &made->transfer;
    list_append(&context->jobs, &made->node);
    return FRAGMA_OK;
}

void fragma_job_destroy(fragma_job *job)
{
    if (!job)
        return;
    fragma_context *context = job->context;
    const bool entered =
        job->state != JOB_RECORDING && job->state != JOB_ENDED && !context_enter(context);
    if (entered && job->state == JOB_SUBMITTED && queue_owes(&job->queue))
        (void)fragma_job_wait(job); /* A failure stays with its results. */
    if (job->state != JOB_ENDED)
        job_end(job, job->state == JOB_SUBMITTED ? FRAGMA_OK : FRAGMA_ERROR_CANCELLED);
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

fragma_status fragma_job_prepare(fragma_job *job, int *ready)
{
    REQUIRE(ready);
    *ready = 0;
    REQUIRE(job);
    if (job->state < JOB_RUNNING)
        TRY(scheduler_run(job, RUN_PREPARE, preparing_ms, GOAL_ISSUED));
    *ready = !job->status && !job->queue.unprepared;
    return job_status(job);
}

fragma_status fragma_job_step(fragma_job *job, double budget_ms, int *done)
{
    REQUIRE(done);
    *done = 0;
    REQUIRE(job);
    if (!(budget_ms >= 0))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a budget cannot be %g ms", budget_ms);
    const fragma_status status =
        scheduler_run(job, isinf(budget_ms) ? RUN_BLOCKING : RUN_STEP, budget_ms, GOAL_FINISHED);
    *done = job->state == JOB_ENDED || (job->state == JOB_SUBMITTED && queue_is_idle(&job->queue));
    return status;
}

fragma_status fragma_job_flush(fragma_job *job)
{
    REQUIRE(job);
    return scheduler_run(job, RUN_BLOCKING, 0, GOAL_ISSUED);
}

fragma_status fragma_job_wait(fragma_job *job)
{
    REQUIRE(job);
    return scheduler_run(job, RUN_BLOCKING, 0, GOAL_FINISHED);
}

fragma_status fragma_job_get_info(const fragma_job *job, fragma_job_info *info)
{
    REQUIRE(job);
    REQUIRE(info);
    const fragma_job_info all = {.submitted = job->submitted, .finished = job->finished};
    return WRITE_SIZED(info, all);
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
