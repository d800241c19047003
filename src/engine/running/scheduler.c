#include "engine/running/scheduler.h"

#include "base/numbers.h"
#include "base/os.h"
#include "base/status.h"
#include "engine/running/host_tasks.h"
#include "engine/running/loop.h"
#include "engine/running/recovery.h"

#include <math.h>

/* Finds each store's last use, after which its textures can serve another. */
static void seal(fragma_job *job)
{
    const uint64_t stamp = ++job->context->stamp;
    for (size_t i = 0; i < job->store_count; i++) {
        struct store *store = job->stores[i];
        store->holds = store->stamp == stamp ? store->holds + 1 : 1;
        store->stamp = stamp;
        store->last_task = 0;
        if (store->fixed) /* The caller may have changed it. */
            store_drop_surfaces(store);
    }
    for (size_t t = job->task_count; t--;) {
        const struct task *task = &job->tasks[t];
        for (struct use *use = task->uses; use < task->uses + task->use_count; use++) {
            use->last_task = use->store->last_task = MAX(use->store->last_task, t);
            use->holds = use->store->holds;
        }
        job->total_weight += task->weight * (task->loop ? task->loop->steps : 1);
    }
    job->memory = job->context->limits.bytes;
    job->state = JOB_RUNNING;
}

/* Leaves the current task, which is done, and frees what nothing will read again. */
static void retire(fragma_job *job)
{
    const struct task *task = &job->tasks[job->current];
    const bool again = task->loop && task->loop->step + 1 < task->loop->steps;
    for (const struct use *use = task->uses; use < task->uses + task->use_count && !again; use++) {
        struct store *store = use->store;
        if (use->last_task != job->current)
            continue;
        if (store->scratch)
            store_clear(store);
        else if (store->fixed || store->references == use->holds)
            store_drop_surfaces(store);
    }
    job->done_weight += task->weight;
    job->current++;
    job->started = MAX(job->started, job->current);
}

static fragma_status advance(fragma_job *job)
{
    if (job->submission.closed)
        return submission_settle(job);
    if (job->transfer.surface)
        return transfer_advance(job);
    if (job->current == job->task_count) {
        submission_drain(job);
        return FRAGMA_OK;
    }
    struct task *task = &job->tasks[job->current];
    if (task->done) {
        retire(job);
        return FRAGMA_OK;
    }
    switch (task->kind) {
    case TASK_PASS:
        return stage_advance(job);
    case TASK_HOST:
        return host_task_advance(job, task);
    case TASK_READ:
        return read_task_advance(job, task);
    default:
        return loop_advance(job, task);
    }
}

static bool is_finished(const fragma_job *job)
{
    return job->current == job->task_count && !job->transfer.surface && !job->submission.count &&
           !job->submission.closed;
}

static fragma_status report_progress(fragma_job *job, bool tell)
{
    const fragma_context_desc *desc = &job->context->desc;
    if (tell && job->total_weight > 0) {
        const double now = (job->done_weight + stage_progress(job)) / job->total_weight;
        job->progress = is_finished(job) ? 1 : CLAMP(now, job->progress, 0.9999);
    }
    if ((tell && desc->progress && desc->progress(desc->user, job->progress)) ||
        atomic_load(&job->cancelled))
        return FAIL(FRAGMA_ERROR_CANCELLED, "the job was cancelled");
    return FRAGMA_OK;
}

/* Near its end a step has no room for another piece, and only waits for the one in flight. */
static bool is_out_of_time(const fragma_job *job, bool waited_in_vain)
{
    if (isinf(job->budget_ms))
        return false;
    const double left_ms = job->deadline_ms - os_now_ms();
    if (job->submission.closed)
        return waited_in_vain && left_ms <= 0;
    return job->worked && left_ms <= job->budget_ms / 5;
}

static fragma_status work(fragma_job *job)
{
    TRY(report_progress(job, false));
    if (job->context->device.lost)
        TRY(recover(job, device_check(&job->context->device)));
    if (job->device_was_rebuilt)
        TRY(rewind_job(job));
    for (bool waited = false; !is_finished(job) && !is_out_of_time(job, waited);) {
        waited = job->submission.closed;
        const bool moving = job->transfer.surface;
        const fragma_status status = advance(job);
        /* What fails while draws settle cannot be pinned on one of them. */
        if (status)
            TRY(waited && !device_is_lost(&job->context->device) ? status : recover(job, status));
        TRY(report_progress(job, waited || moving));
    }
    return FRAGMA_OK;
}

void scheduler_run(fragma_job *job, double budget_ms)
{
    if (job->state == JOB_RECORDING)
        seal(job);
    job->budget_ms = budget_ms;
    job->deadline_ms = os_now_ms() + budget_ms;
    job->worked = false;
    const fragma_status status = work(job);
    if (status || is_finished(job))
        job_end(job, status);
    else if (submission_drain(job))
        job->submission.left_ms = os_now_ms();
}
