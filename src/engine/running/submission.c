#include "engine/running/job.h"

#include "base/numbers.h"
#include "base/os.h"
#include "base/status.h"
#include "gl/draw.h"

#include <math.h>

enum { FIRST_BATCH = 8 };

/* A blocking call looks up this often, to notice that it is cancelled. */
static const double longest_wait_ms = 100;

/* Whatever the device's clock says, a submission that was gone this long is not too small. */
static const double longest_absence_ms = 250;

bool submission_has_room(const fragma_job *job, double predicted_ms)
{
    const struct submission *submission = &job->submission;
    return !submission->count || (submission->count < MAX(submission->most, FIRST_BATCH) &&
                                  submission->predicted_ms + predicted_ms <= submission->target_ms);
}

struct submitted *submission_add(fragma_job *job, struct submitted draw)
{
    struct submission *submission = &job->submission;
    if (!submission->count) {
        submission->start_ms = os_now_ms();
        submission->predicted_ms = 0;
        submission->target_ms = job_target_ms(job);
        submission->stamped = job->context->device.can.has_clock && isfinite(job->budget_ms);
        if (submission->stamped)
            stamp_take(&job->context->device, &submission->stamps[0]);
    }
    draw.ms_per_unit = draw.compiled->pace.ms_per_unit;
    submission->predicted_ms += draw.ms_per_unit * draw.task->pass.work * (double)draw.area;
    submission->draws[submission->count] = draw;
    return &submission->draws[submission->count++];
}

void submission_close(fragma_job *job)
{
    if (job->submission.count && job->submission.stamped)
        stamp_take(&job->context->device, &job->submission.stamps[1]);
    job->submission.fence = fence_insert(&job->context->device);
    job->submission.closed = true;
    job->submission.left_ms = 0;
}

bool submission_drain(fragma_job *job)
{
    if (job->submission.count && !job->submission.closed)
        submission_close(job);
    return job->submission.closed;
}

static fragma_status fail_fault(fragma_job *job, const struct submitted *draw)
{
    const struct variant *variant = &draw->compiled->variant;
    if (variant->guard_reach)
        return stage_suspect_reach(job, draw->task, variant->guard_loops);
    return FAIL(FRAGMA_ERROR_LOOP_LIMIT,
                "%s: the driver cut the shader's loops short: it allows about 65,535 iterations "
                "over all the loops of a fragment and its neighbours. Spread the work over more "
                "steps, or use a GPU or a newer Mesa",
                draw->task->pass.shader->name);
}

static fragma_status check_guards(fragma_job *job, int count)
{
    struct device *device = &job->context->device;
    for (int i = 0; i < count; i++) {
        const struct submitted *draw = &job->submission.draws[i];
        if (draw->tallied && tally_read(device, job->submission.queries[i]) != draw->sound_tally) {
            TRY(device_check(device));
            return fail_fault(job, draw);
        }
    }
    return FRAGMA_OK;
}

/* A submission that was left in flight ended somewhere between then and now. On a GPU it may also
 * have waited behind the host's frame, which only the device's clock can tell. */
static double elapsed_ms(const fragma_job *job)
{
    const struct submission *submission = &job->submission;
    const double most = os_now_ms() - submission->start_ms;
    if (submission->count && submission->stamped) {
        const double own =
            stamps_apart_ms(&job->context->device, submission->stamps[0], submission->stamps[1]);
        return fmin(most, fmax(own, most * submission->target_ms / longest_absence_ms));
    }
    if (submission->left_ms == 0 || job->budget_ms == 0)
        return most;
    const double least = submission->left_ms - submission->start_ms;
    return fmin(most, submission->predicted_ms > least ? submission->predicted_ms : 2 * least);
}

static void learn_from_tiles(fragma_job *job, int count, double elapsed)
{
    struct submission *submission = &job->submission;
    const double error = pace_error(submission->predicted_ms, elapsed, count);
    for (int i = 0; i < count; i++) {
        const struct submitted *draw = &submission->draws[i];
        pace_record_tile(&draw->compiled->pace,
                         (struct tile_time){draw->area, draw->task->pass.work,
                                            draw->ms_per_unit * error, elapsed,
                                            submission->target_ms});
    }
    if (elapsed > submission->target_ms)
        submission->most = FIRST_BATCH;
    else if (count >= submission->most)
        submission->most = MIN(2 * count, MOST_BATCHED);
}

static void learn(fragma_job *job, int count, double elapsed)
{
    fragma_context *context = job->context;
    const struct submitted *first = job->submission.draws;
    if (first->points)
        tiler_judge_probe(job, pace_record_probe(&first->compiled->pace, first->area,
                                                 first->task->pass.work, first->points, elapsed));
    else
        learn_from_tiles(job, count, elapsed);
    context->counters.tiles++;
    context->counters.longest_tile_ms = fmax(context->counters.longest_tile_ms, elapsed);
    context_trace(context, "tile", first->task->pass.shader->name, job->submission.start_ms,
                  elapsed);
}

fragma_status submission_settle(fragma_job *job)
{
    struct submission *submission = &job->submission;
    struct device *device = &job->context->device;
    if (!fence_wait(device, submission->fence,
                    fmin(job->deadline_ms - os_now_ms(), longest_wait_ms)))
        return device_check(device);
    const double elapsed = elapsed_ms(job);
    const int count = submission->count;
    fence_destroy(device, submission->fence);
    submission->fence = NULL;
    submission->closed = false;
    submission->count = 0;
    TRY(device_check(device));
    if (count)
        learn(job, count, elapsed);
    TRY(check_guards(job, count));
    return device_take_error(device);
}

void submission_abandon(fragma_job *job)
{
    struct submission *submission = &job->submission;
    struct device *device = &job->context->device;
    if (job->context->depth) {
        /* The device may be reading memory that is about to be freed. */
        if (submission_drain(job))
            while (!device->lost && !fence_wait(device, submission->fence, longest_wait_ms))
                (void)device_check(device);
        if (submission->fence)
            fence_destroy(device, submission->fence);
        for (int i = 0; i < MOST_BATCHED; i++)
            query_destroy(device, &submission->queries[i]);
        for (size_t i = 0; i < COUNT_OF(submission->stamps); i++)
            query_destroy(device, &submission->stamps[i]);
    }
    submission->fence = NULL;
    submission->closed = false;
    submission->count = submission->most = 0;
}
