#include "engine/running/submission.h"

#include "base/status.h"
#include "engine/data/staging.h"
#include "gl/dispatch.h"
#include "gl/sync.h"

#include <math.h>
#include <stdlib.h>

static struct submission *create(void)
{
    struct submission *submission = calloc(1, sizeof *submission);
    if (submission)
        list_start(&submission->stagings);
    return submission;
}

struct submission *submission_acquire(fragma_context *context)
{
    struct node *last = context->submissions.previous;
    if (last == &context->submissions)
        return create();
    list_remove(last);
    return (struct submission *)last;
}

void submissions_stock(fragma_context *context, int count)
{
    for (struct submission *spare; count-- && (spare = create()) != NULL;) {
        for (int i = 0; i < 2 && context->device.can.has_clock; i++)
            query_create(&context->device, &spare->timestamps[i]);
        list_append(&context->submissions, &spare->node);
    }
}

void submissions_trim(fragma_context *context)
{
    FOR_EACH (struct submission, spare, &context->submissions) {
        for (int i = 0; i < MOST_DRAWS && context->depth; i++)
            query_destroy(&context->device, &spare->queries[i]);
        for (int i = 0; i < 2 && context->depth; i++)
            query_destroy(&context->device, &spare->timestamps[i]);
        if (context->depth)
            state_delete(&context->device.state, OBJECT_BUFFER, &spare->fault_flags);
        list_remove(&spare->node);
        free((void *)spare->held);
        free(spare);
    }
}

void submission_learn(fragma_context *context, const struct submission *submission,
                      double elapsed_ms)
{
    const struct timing *timing = &submission->timing;
    const double error = pace_error(timing->predicted_ms, elapsed_ms, submission->draw_count);
    for (int i = 0; i < submission->draw_count; i++) {
        const struct draw *draw = &submission->draws[i];
        struct pace *pace = &draw->compiled->pace;
        const double work = draw->task->pass.work;
        if (draw->points)
            *draw->passed = pace_record_probe(pace, draw->area, work, draw->points, elapsed_ms);
        else
            pace_record_tile(pace, (struct tile_time){draw->area, work, draw->ms_per_unit * error,
                                                      elapsed_ms, timing->target_ms});
    }
    context->counters.tiles++;
    context->counters.longest_tile_ms = fmax(context->counters.longest_tile_ms, elapsed_ms);
    context_trace(context, "tile", submission->draws->task->pass.shader->name, timing->earliest_ms,
                  elapsed_ms);
}

const struct draw *submission_find_fault(fragma_context *context,
                                         const struct submission *submission)
{
    bool raised[FAULT_FLAGS], taken = false;
    for (int i = 0; i < submission->draw_count; i++) {
        const struct draw *draw = &submission->draws[i];
        const bool flagged = draw->compiled->variant.style != STYLE_DRAW;
        if (!draw->guarded)
            continue;
        if (flagged && !taken)
            faults_take(&context->device, submission->fault_flags, raised);
        taken |= flagged;
        if (flagged ? raised[i]
                    : occlusion_read(&context->device, submission->queries[i]) != draw->sound_count)
            return draw;
    }
    return NULL;
}

fragma_status submission_deliver(fragma_context *context, const struct submission *submission)
{
    const struct download *download = &submission->download;
    if (download->task)
        TRY(download->buffer ? band_collect(context, &download->band, download->buffer)
                             : band_copy_out(&download->band, &download->surface->texture));
    return submission->call ? task_call_host(submission->call, submission->call_step) : FRAGMA_OK;
}

void submission_release(fragma_context *context, struct submission *submission, bool delivered)
{
    if (context->depth)
        fence_destroy(&context->device, &submission->fence);
    if (context->depth && !delivered) /* Some may be raised. */
        state_delete(&context->device.state, OBJECT_BUFFER, &submission->fault_flags);
    (delivered ? stagings_release : stagings_destroy)(context, &submission->stagings);
    while (submission->held_count)
        surface_release(&submission->held[--submission->held_count]);
    if (submission->download.store)
        submission->download.store->arriving--;
    if (submission->download.task && !delivered)
        submission->download.task->interrupted = true;
    if (submission->call && !delivered)
        submission->call->interrupted = true;
    submission->download = (struct download){0};
    submission->call = NULL;
    submission->fence = NULL;
    submission->draw_count = 0;
    submission->staged_bytes = 0;
    list_move_to_end(&context->submissions, &submission->node);
}
