#include "engine/running/queue.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "engine/data/staging.h"
#include "gl/sync.h"
#include "os/system.h"

#include <math.h>

enum {
    FIRST_BATCH = 16,
    MOST_DRAWING = 2, /* One runs and one waits, so the device is never idle. */
    MOST_LATE = 8,    /* Those of earlier steps, behind the host's frames. */
    MOST_IN_FLIGHT = 64,
    RING_BYTES = 64 << 20
};

/* A blocking call looks up this often, to notice that it is cancelled. */
static const double longest_wait_ms = 100;

/* A wait that took less found its fence passed. */
static const double shortest_wait_ms = 0.05;

static struct moment now(const struct queue *queue)
{
    return (struct moment){os_now_ms(), queue->away_ms};
}

void queue_start(struct queue *queue, fragma_context *context)
{
    *queue = (struct queue){context, context->limits.bytes, .batch = FIRST_BATCH};
    list_start(&queue->submissions);
}

void queue_enter(struct queue *queue, enum run_mode mode, double budget_ms)
{
    queue->mode = mode;
    queue->budget_ms = mode == RUN_STEP || mode == RUN_PREPARE ? budget_ms : INFINITY;
    queue->began_ms = os_now_ms();
    queue->away_ms += queue->left_ms > 0 ? queue->began_ms - queue->left_ms : 0;
    queue->worked = queue->unprepared = false;
}

void queue_leave(struct queue *queue)
{
    queue_flush(queue);
    queue->left_ms = os_now_ms();
}

double queue_time_left_ms(const struct queue *queue)
{
    return isinf(queue->budget_ms) ? INFINITY : queue->began_ms + queue->budget_ms - os_now_ms();
}

double queue_target_ms(const struct queue *queue)
{
    const double tile_ms = queue->context->tile_ms, budget_ms = queue->budget_ms;
    if (queue->mode != RUN_STEP || budget_ms == 0)
        return tile_ms;
    return fmin(tile_ms, fmin(budget_ms / 2, fmax(queue_time_left_ms(queue), budget_ms / 8)));
}

bool queue_is_idle(const struct queue *queue)
{
    return queue->submissions.next == &queue->submissions;
}

static struct submission *oldest(const struct queue *queue)
{
    return (struct submission *)queue->submissions.next;
}

bool queue_owes(const struct queue *queue)
{
    bool owes = false;
    FOR_EACH (struct submission, submission, &queue->submissions) {
        owes |= submission->download.task || submission->call;
        for (int i = 0; i < submission->draw_count; i++)
            owes |= submission->draws[i].guarded;
    }
    return owes;
}

bool queue_holds_surfaces(const struct queue *queue)
{
    FOR_EACH (struct submission, submission, &queue->submissions)
        if (submission->held_count)
            return true;
    return false;
}

uint64_t queue_finished_run(const struct queue *queue)
{
    return queue_is_idle(queue) ? queue->run : oldest(queue)->run - 1;
}

fragma_status queue_open(struct queue *queue)
{
    if (queue->open)
        return FRAGMA_OK;
    queue->open = submission_acquire(queue->context);
    if (!queue->open)
        return FAIL_MEMORY();
    queue->open->run = queue->run;
    queue->open->timing = timing_start(now(queue), 0);
    list_append(&queue->submissions, &queue->open->node);
    return FRAGMA_OK;
}

void queue_flush(struct queue *queue)
{
    struct submission *submission = queue->open;
    struct device *device = &queue->context->device;
    if (!submission)
        return;
    if (submission->draw_count && device->can.has_clock)
        timestamp_take(device, &submission->timestamps[1]);
    submission->fence = fence_insert(device);
    submission->timing.busy = now(queue); /* Some drivers draw before they return. */
    queue->open = NULL;
}

fragma_status queue_fence(struct queue *queue)
{
    TRY(queue_open(queue));
    queue_flush(queue);
    return FRAGMA_OK;
}

struct outcome queue_drain(struct queue *queue)
{
    return queue_is_idle(queue) ? DONE : WAIT;
}

/* A GPU's fences come frames late. What an earlier step issued, and should have finished by now, is
 * taken to be behind the host's own work, and does not hold this step up. */
static bool is_only_late(const struct queue *queue, const struct submission *submission)
{
    return queue->mode == RUN_STEP && !queue->context->device.can.software &&
           submission->timing.earliest_ms + 2 * submission->timing.predicted_ms < queue->began_ms;
}

static bool has_room_in_flight(const struct queue *queue, enum company company)
{
    int all = 0, drawing = 0, late = 0;
    FOR_EACH (struct submission, submission, &queue->submissions) {
        all++;
        if (submission->draw_count && company != COMPANY_IDLE && is_only_late(queue, submission))
            late++;
        else
            drawing += submission->draw_count != 0;
    }
    /* What a step leaves with a software driver takes the host's own cores. */
    const bool single =
        company == COMPANY_IDLE || (queue->mode == RUN_STEP && queue->context->device.can.software);
    return drawing < (single ? 1 : MOST_DRAWING) && late < MOST_LATE && all < MOST_IN_FLIGHT;
}

struct outcome queue_admit(struct queue *queue, enum company company, double predicted_ms)
{
    const struct submission *open = queue->open;
    if (open && open->draw_count) {
        const int batch = queue->mode == RUN_SUBMIT ? MOST_DRAWS : queue->batch;
        if (company == COMPANY_ANY && open->draw_count < batch &&
            open->timing.predicted_ms + predicted_ms <= open->timing.target_ms)
            return DONE;
        queue_flush(queue);
        queue->worked = true;
        return AGAIN;
    }
    return queue->mode == RUN_SUBMIT || has_room_in_flight(queue, company) ? DONE : WAIT;
}

struct draw *queue_add_draw(struct queue *queue, struct draw draw)
{
    struct submission *submission = queue->open;
    if (!submission->draw_count) {
        submission->timing = timing_start(now(queue), queue_target_ms(queue));
        if (queue->context->device.can.has_clock)
            timestamp_take(&queue->context->device, &submission->timestamps[0]);
    }
    draw.ms_per_unit = draw.compiled->pace.ms_per_unit;
    submission->timing.predicted_ms += draw.ms_per_unit * draw.task->pass.work * (double)draw.area;
    submission->draws[submission->draw_count] = draw;
    return &submission->draws[submission->draw_count++];
}

fragma_status queue_hold(struct queue *queue, struct surface *surface)
{
    TRY(queue_open(queue));
    struct submission *open = queue->open;
    TRY(RESERVE(open->held, open->held_capacity, open->held_count + 1));
    open->held[open->held_count++] = surface_retain(surface);
    return FRAGMA_OK;
}

struct outcome queue_stage(struct queue *queue, GLenum target, size_t size,
                           const struct buffer **buffer)
{
    uint64_t staged = 0;
    FOR_EACH (struct submission, submission, &queue->submissions)
        staged += submission->staged_bytes;
    const uint64_t ring = MIN(RING_BYTES, queue->memory / 4);
    if (queue->mode <= RUN_STEP && staged && staged + size > ring)
        return WAIT;
    /* Several fences share the ring, so that its first buffers come back while the last are in use.
     */
    if (queue->open && queue->open->staged_bytes > ring / 8)
        queue_flush(queue);
    struct staging *staging;
    ENSURE(queue_open(queue));
    ENSURE(staging_acquire(queue->context, target, size, &queue->open->stagings, &staging));
    queue->open->staged_bytes += size;
    *buffer = &staging->buffer;
    return DONE;
}

fragma_status queue_download(struct queue *queue, const struct download *download)
{
    TRY(queue_open(queue));
    queue->open->download = *download;
    if (download->store) {
        download->store->arriving++;
        download->store->arriving_from = queue;
    }
    queue_flush(queue);
    return FRAGMA_OK;
}

fragma_status queue_call(struct queue *queue, struct task *task)
{
    queue_flush(queue);
    struct submission *last = (struct submission *)queue->submissions.previous;
    if (queue_is_idle(queue))
        return task_call_host(task, task_step(task));
    if (last->call || last->run != queue->run) {
        TRY(queue_fence(queue));
        last = (struct submission *)queue->submissions.previous;
    }
    last->call = task;
    last->call_step = task_step(task);
    return FRAGMA_OK;
}

static fragma_status fail_fault(struct queue *queue, const struct draw *draw)
{
    const struct variant *variant = &draw->compiled->variant;
    const char *name = draw->task->pass.shader->name;
    if (!variant->guard_reach)
        return FAIL(
            FRAGMA_ERROR_LOOP_LIMIT,
            "%s: the driver cut the shader's loops short: it allows about 65,535 iterations "
            "over all the loops of a fragment and its neighbours. Spread the work over more "
            "steps, or use a GPU or a newer Mesa",
            name);
    const char *input = task_guarded_input(draw->task);
    if (input)
        return FAIL(
            FRAGMA_ERROR_SHADER,
            "%s: the shader reads a mip level of input %s, which can have none; or it reads "
            "beyond its reach%s. Mipmaps need an input that fits one texture, of a type that "
            "the device filters",
            name, input, variant->guard_loops ? ", or the driver cut its loops short" : "");
    queue->suspect = variant->guard_loops ? draw->task : NULL;
    return FAIL(FRAGMA_ERROR_SHADER,
                "%s: the shader reads further from its position than the reach that was stated%s",
                name, variant->guard_loops ? ", or the driver cut its loops short" : "");
}

/* Some drivers drop a submission that outlasts the watchdog, and tell nobody. */
static fragma_status check_watchdog(fragma_context *context, double least_ms)
{
    const double limit_ms = context->info.kind == FRAGMA_DEVICE_GPU ? context->info.watchdog_ms : 0;
    if (context->device.can.tells_resets || limit_ms <= 0 || least_ms < 0.95 * limit_ms)
        return FRAGMA_OK;
    context->device.lost |= !context->adopted;
    return FAIL(FRAGMA_ERROR_DEVICE_LOST,
                "a submission took %.0f ms, so the driver's watchdog may have dropped it, and this "
                "context has no reset notification to tell",
                least_ms);
}

static fragma_status check_draws(struct queue *queue, const struct submission *submission,
                                 double end_ms)
{
    fragma_context *context = queue->context;
    const struct timing *timing = &submission->timing;
    const double clock_ms = context->device.can.has_clock && !queue->timestamps_failed
                                ? timestamps_apart_ms(&context->device, submission->timestamps[0],
                                                      submission->timestamps[1])
                                : -1;
    const double elapsed_ms = timing_elapsed_ms(timing, end_ms, clock_ms, queue->budget_ms == 0);
    const struct draw *faulty = submission_find_fault(context, submission);
    TRY(device_check(&context->device));
    TRY(check_watchdog(context, fmax(timing_least_ms(timing), fmin(clock_ms, elapsed_ms))));
    submission_learn(context, submission, elapsed_ms);
    if (elapsed_ms > timing->target_ms)
        queue->batch = FIRST_BATCH;
    else if (submission->draw_count >= queue->batch)
        queue->batch = MIN(2 * submission->draw_count, MOST_DRAWS);
    return faulty ? fail_fault(queue, faulty) : FRAGMA_OK;
}

struct outcome queue_retire(struct queue *queue, double timeout_ms)
{
    struct device *device = &queue->context->device;
    if (timeout_ms > 0 || queue->open == oldest(queue))
        queue_flush(queue);
    struct submission *submission = oldest(queue);
    const double asked_ms = os_now_ms();
    const bool passed = fence_wait(device, submission->fence, fmin(timeout_ms, longest_wait_ms));
    const struct moment end = now(queue);
    if (!passed || (timeout_ms > 0 && end.wall_ms - asked_ms > shortest_wait_ms))
        submission->timing.busy = end;
    if (!passed) {
        ENSURE(timeout_ms > 0 || queue->mode != RUN_SUBMIT ? device_check(device) : FRAGMA_OK);
        return WAIT;
    }
    ENSURE(submission->draw_count ? check_draws(queue, submission, end.wall_ms)
                                  : device_check(device));
    ENSURE(submission_deliver(queue->context, submission));
    queue->worked |= submission->download.task && queue->budget_ms > 0;
    if (submission->node.next != &queue->submissions)
        timing_follow(&((struct submission *)submission->node.next)->timing, &submission->timing,
                      end);
    submission_release(queue->context, submission, true);
    return DONE;
}

void queue_abandon(struct queue *queue)
{
    struct device *device = &queue->context->device;
    if (queue->context->depth && queue_holds_surfaces(queue)) {
        GLsync fence = fence_insert(device);
        while (!fence_wait(device, fence, longest_wait_ms) && !device_is_lost(device))
            continue;
        fence_destroy(device, &fence);
    }
    FOR_EACH (struct submission, submission, &queue->submissions)
        submission_release(queue->context, submission, false);
    queue->open = NULL;
    queue->batch = FIRST_BATCH;
}
