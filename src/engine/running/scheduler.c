#include "engine/running/scheduler.h"

#include "base/numbers.h"
#include "base/status.h"
#include "engine/running/host_tasks.h"
#include "engine/running/loop.h"
#include "engine/running/recovery.h"
#include "gl/wrap.h"
#include "gl/wrap_buffer.h"

#include <math.h>

/* Beyond this many runs in flight, their buffers would pile up without bound. */
enum { MOST_RUNS = 8, SPARE_SUBMISSIONS = 4 };

/* Whether nothing will read the store after its last use in this run. */
static bool is_used_up(const fragma_job *job, const struct use *use)
{
    const struct store *store = use->store;
    if (store->references != use->holds)
        return false;
    return !job->pager.keeps_surfaces || (store->writer == job && !store->fed_back);
}

/* Leaves the current task, which is done, and frees what nothing will read again. */
static void leave_task(fragma_job *job)
{
    const struct task *task = &job->tasks[job->current];
    const bool again = task->loop && task->loop->step + 1 < task->loop->steps;
    for (const struct use *use = task->uses; use < task->uses + task->use_count && !again; use++) {
        if (use->last_task != job->current)
            continue;
        if (use->store->kind == STORE_SCRATCH)
            store_clear(use->store);
        else if (store_is_external(use->store) || is_used_up(job, use))
            store_drop_surfaces(use->store);
    }
    job->done_weight += task->weight;
    job->current++;
    job->started = MAX(job->started, job->current);
}

static struct outcome advance_pass(fragma_job *job)
{
    const struct outcome outcome =
        pager_advance(&job->pager, (struct chain_request){.context = job->context,
                                                          .tasks = &job->tasks[job->current],
                                                          .first = job->current,
                                                          .count = job->task_count - job->current,
                                                          .memory = job->queue.memory,
                                                          .ran_out = job->memory_failures != 0,
                                                          .can_wait = job->queue.mode <= RUN_STEP});
    if (job->pager.phase != PAGER_IDLE)
        job->started = MAX(job->started, job->current + (size_t)job->pager.chain.plan.pass_count);
    return outcome;
}

static struct outcome advance_loop(fragma_job *job, struct task *task)
{
    const struct loop *loop = task->loop;
    const int saved_step = loop->saved_step;
    bool repeats;
    COMPLETE(loop_advance(task, &job->transfer, &job->queue, &repeats));
    if (loop->saved_step != saved_step)
        job->resets = 0;
    if (!repeats)
        return DONE;
    for (size_t i = loop->first; i < loop->last; i++)
        task_restart(&job->tasks[i]);
    job->current = loop->first;
    return AGAIN;
}

static struct outcome advance_task(fragma_job *job, struct task *task)
{
    switch (task->kind) {
    case TASK_PASS:
        return advance_pass(job);
    case TASK_HOST:
        return host_task_advance(task, &job->transfer, &job->queue);
    case TASK_READ:
        return read_task_advance(task, &job->transfer, &job->queue);
    case TASK_EXCHANGE:
        if (job->queue.mode != RUN_PREPARE)
            ENSURE(buffer_exchange(&job->context->device, store_texture(task->uses->store),
                                   !task->input_count));
        return DONE;
    default:
        return advance_loop(job, task);
    }
}

/* Done once every task has been issued. */
static struct outcome advance(fragma_job *job)
{
    if (job->transfer.surface) {
        COMPLETE(transfer_advance(&job->transfer, &job->queue));
        return AGAIN;
    }
    if (job->current == job->task_count)
        return DONE;
    struct task *task = &job->tasks[job->current];
    if (!task->done)
        COMPLETE(advance_task(job, task));
    task->done = true;
    leave_task(job);
    return AGAIN;
}

static bool is_finished(const fragma_job *job)
{
    return job_is_issued(job) && queue_is_idle(&job->queue);
}

static fragma_status report_progress(fragma_job *job, bool tell)
{
    const fragma_context_desc *desc = &job->context->desc;
    tell &= job->queue.mode <= RUN_STEP;
    if (tell && job->total_weight > 0) {
        const double now = (job->done_weight + pager_progress(&job->pager)) / job->total_weight;
        job->progress = is_finished(job) ? 1 : CLAMP(now, job->progress, 0.9999);
    }
    if ((tell && desc->progress && desc->progress(desc->user, job->progress)) ||
        atomic_load(&job->cancelled))
        return FAIL(FRAGMA_ERROR_CANCELLED, "the job was cancelled");
    return FRAGMA_OK;
}

/* Near its end a step has no room for another piece, and only waits for those in flight. */
static bool has_time_to_work(const struct queue *queue)
{
    return queue->mode != RUN_STEP || !queue->worked ||
           queue_time_left_ms(queue) > queue->budget_ms / 5;
}

static fragma_status refuse_to_wait(const fragma_job *job)
{
    const struct task *task = &job->tasks[job->current];
    return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                "%s needs the host in the middle of the job, since one of its arrays does not fit "
                "the device or is on its way to host memory. Such a job cannot be submitted: step "
                "it, or wait for it",
                task->kind == TASK_PASS ? task->pass.shader->name : "a read");
}

/* Retires the oldest submission, if the device passes it in time. */
static fragma_status retire(fragma_job *job, double timeout_ms, bool *retired)
{
    const struct outcome outcome = queue_retire(&job->queue, timeout_ms);
    *retired = outcome.kind != OUTCOME_WAIT;
    if (outcome.status)
        return recover(job, outcome.status, true);
    if (job->state == JOB_SUBMITTED)
        job->finished = MIN(queue_finished_run(&job->queue), job->submitted);
    return report_progress(job, *retired || timeout_ms > 0);
}

static fragma_status retire_passed(fragma_job *job)
{
    for (bool retired = true;
         retired && !queue_is_idle(&job->queue) && has_time_to_work(&job->queue);)
        TRY(retire(job, 0, &retired));
    return FRAGMA_OK;
}

static fragma_status work(fragma_job *job, enum goal goal)
{
    struct queue *queue = &job->queue;
    while (has_time_to_work(queue)) {
        const bool moving = job->transfer.surface;
        const struct outcome outcome = advance(job);
        if (outcome.kind == OUTCOME_DONE && (goal == GOAL_ISSUED || queue_is_idle(queue)))
            break;
        if (outcome.kind == OUTCOME_FAILED) {
            TRY(recover(job, outcome.status, false));
        } else if (outcome.kind == OUTCOME_AGAIN) {
            TRY(report_progress(job, moving));
        } else if (queue->mode > RUN_STEP) {
            return queue->mode == RUN_SUBMIT ? refuse_to_wait(job) : FRAGMA_OK;
        } else {
            bool retired;
            TRY(retire(job, fmax(queue_time_left_ms(queue), 0), &retired));
            if (!retired && queue_time_left_ms(queue) <= 0)
                break;
        }
    }
    return FRAGMA_OK;
}

static fragma_status check_textures(fragma_job *job)
{
    const uint64_t stamp = ++job->context->stamp;
    for (size_t i = 0; i < job->store_count; i++) {
        struct store *store = job->stores[i];
        if (store_is_wrapped(store) && store->stamp != stamp)
            TRY(texture_check_wrapped(&job->context->device,
                                      &store->resident[LAYOUT_PIXELS]->texture));
        store->stamp = stamp;
    }
    return FRAGMA_OK;
}

/* Waits for what other jobs are still bringing to the memory that this one uses. */
static fragma_status await_others(fragma_job *job)
{
    for (size_t i = 0; i < job->store_count; i++) {
        const struct store *store = store_root(job->stores[i]);
        FOR_EACH (fragma_job, other, &job->context->jobs)
            if (store->arriving && other != job && store->arriving_from == &other->queue)
                TRY(scheduler_run(other, RUN_BLOCKING, 0, GOAL_FINISHED));
    }
    return FRAGMA_OK;
}

/* The submissions whose results this job has used came before its own, so they can be checked. */
static fragma_status check_others(const fragma_job *job)
{
    for (size_t i = 0; i < job->store_count; i++) {
        const struct store *store = job->stores[i];
        if (store->live && store->writer != job)
            TRY(scheduler_run(store->writer, RUN_STEP, 0, GOAL_FINISHED));
    }
    return FRAGMA_OK;
}

static fragma_status resume(fragma_job *job)
{
    TRY(report_progress(job, false));
    if (job->context->device.lost)
        TRY(recover(job, device_check(&job->context->device), true));
    if (job->device_was_rebuilt)
        TRY(rewind_job(job));
    return retire_passed(job);
}

static fragma_status run(fragma_job *job, enum goal goal)
{
    if (!job_is_issued(job) && job->context->adopted)
        TRY(check_textures(job));
    if (!job_is_issued(job) && job->queue.mode <= RUN_STEP)
        TRY(await_others(job));
    TRY(work(job, goal));
    if (job->queue.mode == RUN_SUBMIT) {
        queue_flush(&job->queue);
        const fragma_status status = device_check(&job->context->device);
        return status ? recover(job, status, true) : FRAGMA_OK;
    }
    return job->state == JOB_RUNNING && is_finished(job) ? check_others(job) : FRAGMA_OK;
}

static fragma_status leave(fragma_job *job, fragma_status status)
{
    if (!status && job->state == JOB_SUBMITTED && is_finished(job)) {
        job->finished = job->submitted;
        job->progress = 1;
    }
    if (status || (job->state == JOB_RUNNING && is_finished(job)))
        job_end(job, status);
    queue_leave(&job->queue);
    context_leave(job->context);
    return job_status(job);
}

fragma_status scheduler_run(fragma_job *job, enum run_mode mode, double budget_ms, enum goal goal)
{
    if (job->state == JOB_ENDED)
        return job_status(job);
    TRY(context_enter(job->context));
    queue_enter(&job->queue, mode, budget_ms);
    if (job->state < JOB_RUNNING) {
        job->state = mode == RUN_PREPARE ? JOB_PREPARED : JOB_RUNNING;
        job->pager.keeps_surfaces = mode == RUN_PREPARE;
        job_restart(job);
        if (!job->pager.keeps_surfaces)
            private_pool_release(&job->pager.pool, true);
    }
    const fragma_status status = resume(job);
    return leave(job, status ? status : run(job, goal));
}

/* Makes the job's results usable, in the order of GL's commands. */
static void publish(fragma_job *job)
{
    for (const struct task *task = job->tasks; task < job->tasks + job->task_count; task++)
        for (int i = task->input_count; i < task->use_count; i++) {
            struct store *store = task->uses[i].store;
            if (store->kind != STORE_SCRATCH) {
                store->writer = job;
                store->live = true;
            }
        }
}

static fragma_status submit(fragma_job *job)
{
    TRY(resume(job));
    for (bool retired; job->submitted - job->finished >= MOST_RUNS && !queue_is_idle(&job->queue);)
        TRY(retire(job, INFINITY, &retired));
    job_restart(job);
    job->queue.run = ++job->submitted;
    publish(job);
    TRY(run(job, GOAL_ISSUED));
    if (job->submitted == 1)
        submissions_stock(job->context, SPARE_SUBMISSIONS);
    return FRAGMA_OK;
}

fragma_status scheduler_submit(fragma_job *job)
{
    TRY(context_enter(job->context));
    queue_enter(&job->queue, RUN_SUBMIT, 0);
    job->state = JOB_SUBMITTED;
    job->pager.keeps_surfaces = true;
    return leave(job, submit(job));
}
