#include "engine/running/recovery.h"

#include "base/numbers.h"
#include "base/status.h"
#include "engine/data/staging.h"
#include "engine/running/loop.h"
#include "platform/headless.h"

#include <math.h>

/* A reset that was another context's fault counts for less. */
enum { MOST_RESETS = 16, GUILTY_RESET = 4, MOST_MEMORY_FAILURES = 32, LEAST_MEMORY = 4 << 10 };

static const double least_tile_ms = 0.5;

/* After an error any of them may be other than it seems. */
static void forget_objects(fragma_context *context)
{
    pool_trim(context, true);
    stagings_destroy(context, &context->stagings);
    submissions_trim(context);
    shaders_forget_programs(context);
    device_delete_objects(&context->device);
}

/* Replaces the lost GL context with a new one. Only what is on the host survives. */
static fragma_status rebuild_context(fragma_context *context)
{
    const bool innocent = context->device.innocent;
    context->counters.resets++;
    if (context->adopted)
        return FAIL(FRAGMA_ERROR_DEVICE_LOST,
                    "the driver has reset the device; the host must make its context anew");
    FOR_EACH (fragma_job, job, &context->jobs) {
        job_abandon_work(job);
        job->device_was_rebuilt = job->state == JOB_RUNNING || job->state == JOB_SUBMITTED;
    }
    FOR_EACH (struct store, store, &context->stores)
        store_drop_surfaces(store);
    forget_objects(context);
    if (!device_await_reset(&context->device))
        return FAIL(FRAGMA_ERROR_DEVICE_LOST, "the device was reset, and did not come back");

    headless_leave(context->headless);
    headless_destroy(context->headless);
    context->headless = NULL;
    struct headless *fresh = NULL;
    if (headless_create(context->info.index, context->device.can.es, &fresh) ||
        headless_enter(fresh)) {
        headless_destroy(fresh);
        return FAIL(FRAGMA_ERROR_DEVICE_LOST, "the device was reset, and did not come back: %s",
                    fragma_last_error());
    }
    context->headless = fresh;
    device_restart(&context->device);
    if (!innocent)
        context->tile_ms = fmax(context->tile_ms / 4, fmin(context->tile_ms, least_tile_ms));
    context_log(context, FRAGMA_LOG_WARNING,
                "the driver reset the device; going on with tiles of %g ms", context->tile_ms);
    return FRAGMA_OK;
}

/* Whether something that the task made is lost, and a later task or the caller wants it. */
static bool is_missed(const struct task *task, uint64_t needed)
{
    for (int i = task->input_count; i < task->use_count; i++) {
        const struct store *store = task->uses[i].store;
        if (!store->on_host && (store->stamp == needed || store->kind != STORE_SCRATCH))
            return true;
    }
    return task->interrupted;
}

static bool must_redo(const fragma_job *job, const struct task *task, uint64_t needed)
{
    if (!task->loop)
        return !task->done || is_missed(task, needed);
    bool redo = !job->tasks[task->loop->last].done;
    for (size_t i = task->loop->first; i < task->loop->last && task->kind == TASK_REPEAT; i++)
        redo |= is_missed(&job->tasks[i], needed);
    return redo;
}

static bool needs_store(const struct use *use)
{
    return !use->carry || !use->carry->saved;
}

/* Walks back from the last task, stamping the stores that those to be run will read. False where
 * one would meet the caller's memory after a later task has changed it. */
static bool mark_tasks(fragma_job *job, uint64_t needed)
{
    for (size_t t = job->task_count; t--;) {
        struct task *task = &job->tasks[t];
        if (must_redo(job, task, needed))
            task_restart(task);
        if (!task->done && task->kind == TASK_REPEAT)
            loop_restore(task->loop);
        for (int i = task->use_count - 1; i >= 0 && !task->done; i--) {
            struct store *store = task->uses[i].store;
            if (store_root(store)->overwritten == needed)
                return false;
            if (needs_store(&task->uses[i]))
                store->stamp = i < task->input_count ? needed : 0;
        }
        for (int i = task->input_count; i < task->use_count && t < job->started; i++)
            if (store_is_external(task->uses[i].store))
                task->uses[i].store->overwritten = needed;
    }
    return true;
}

fragma_status rewind_job(fragma_job *job)
{
    const uint64_t needed = ++job->context->stamp;
    job->device_was_rebuilt = false;
    if (job->state == JOB_SUBMITTED)
        return FAIL(FRAGMA_ERROR_DEVICE_LOST,
                    "the driver reset the device, and what the job had submitted is lost");
    bool possible = mark_tasks(job, needed);
    for (size_t i = 0; i < job->store_count; i++)
        possible &= job->stores[i]->stamp != needed || job->stores[i]->on_host;
    if (!possible)
        return FAIL(FRAGMA_ERROR_DEVICE_LOST, "the driver reset the device, and the work cannot be "
                                              "redone: one of its inputs is gone");
    job->current = 0;
    job->done_weight = 0;
    for (size_t t = 0; t < job->task_count; t++)
        if (job->tasks[t].loop)
            job->done_weight += job->tasks[t].weight * job->tasks[t].loop->step;
    return FRAGMA_OK;
}

static fragma_status recover_from_reset(fragma_job *job)
{
    job->resets += job->context->device.innocent ? 1 : GUILTY_RESET;
    TRY(rebuild_context(job->context));
    if (job->resets > MOST_RESETS)
        return FAIL(FRAGMA_ERROR_DEVICE_LOST,
                    "the driver keeps resetting the device, even with tiles of %g ms: one fragment "
                    "may run too long. Spread its work over more steps",
                    job->context->tile_ms);
    return rewind_job(job);
}

/* First makes room by moving all else to the host, and from then on halves the pages. */
static fragma_status recover_memory(fragma_job *job)
{
    struct queue *queue = &job->queue;
    const uint64_t wanted = job->pager.phase > PAGER_PAGE ? job->pager.bytes : queue->memory;
    const uint64_t memory =
        wanted < queue->memory && !job->memory_failures ? wanted : MIN(wanted, queue->memory) / 2;
    if (job->memory_failures == MOST_MEMORY_FAILURES ||
        (job->memory_failures && memory < LEAST_MEMORY))
        return FRAGMA_ERROR_MEMORY;
    /* Earlier tasks are still in flight, and must be checked and delivered. */
    queue->timestamps_failed = true; /* Taking one may be what failed. */
    while (!queue_is_idle(queue))
        TRY(queue_retire(queue, INFINITY).status);
    queue->timestamps_failed = false;
    job_abandon_work(job);
    forget_objects(job->context);
    queue->memory = MAX(memory, LEAST_MEMORY);
    job->memory_failures++;
    context_log(job->context, FRAGMA_LOG_DEBUG, "out of memory; going on within %.0f bytes",
                (double)queue->memory);
    return device_take_error(&job->context->device);
}

/* Runs a paged pass again without its guard for reach, to learn which guard had the fault. */
static bool retry_suspect(fragma_job *job)
{
    const struct task *suspect = job->queue.suspect;
    job->queue.suspect = NULL;
    if (!suspect || job->state != JOB_RUNNING || job->pager.phase == PAGER_IDLE ||
        job->pager.suspect)
        return false;
    job_abandon_work(job);
    job->pager.suspect = suspect;
    return true;
}

fragma_status recover(fragma_job *job, fragma_status failure, bool retiring)
{
    struct device *device = &job->context->device;
    const bool ran_out = device->ran_out && failure == FRAGMA_ERROR_MEMORY;
    device->ran_out = false;
    if (!device_is_lost(device) && retry_suspect(job))
        return FRAGMA_OK;
    if (!device->lost && ran_out && !retiring && job->queue.mode <= RUN_STEP)
        failure = recover_memory(job);
    return device->lost ? recover_from_reset(job) : failure;
}

static fragma_status compile(fragma_context *context, struct shader *shader, bool waits,
                             struct compiled *compiled)
{
    bool busy = false;
    if (!waits)
        TRY(shader_start(context, shader, compiled, &busy));
    return busy ? FRAGMA_OK : shader_compile(context, shader, compiled);
}

fragma_status compile_with_recovery(fragma_context *context, struct shader *shader, bool waits,
                                    struct compiled **compiled)
{
    const struct variant variant = shader_plain_variant(context, shader);
    TRY(shader_find_variant(shader, &variant, compiled));
    if ((*compiled)->program.ready)
        return FRAGMA_OK;
    TRY(context_enter(context));
    fragma_status status = compile(context, shader, waits, *compiled);
    if (status == FRAGMA_ERROR_DEVICE_LOST && !(status = rebuild_context(context)))
        status = compile(context, shader, waits, *compiled);
    context_leave(context);
    return status;
}
