#include "engine/recording/hazards.h"

#include "base/status.h"
#include "engine/running/scheduler.h"

/* Views that lie side by side in one picture share no byte, though their rows alternate. */
static bool memory_overlaps(const struct store *a, const struct store *b)
{
    const uintptr_t start = (uintptr_t)b->backing.data, end = start + (size_t)b->backing.row_bytes;
    const size_t stride = b->backing.stride;
    for (int y = 0; y < a->shape.height; y++) {
        const uintptr_t left = (uintptr_t)a->backing.data + (size_t)y * a->backing.stride;
        const size_t row = left < end ? 0 : (left - end) / stride + 1; /* The first to end later. */
        if (row >= (size_t)b->shape.height)
            return false;
        if (start + row * stride < left + a->backing.row_bytes)
            return true;
    }
    return false;
}

static bool surfaces_overlap(const struct surface *a, const struct surface *b)
{
    const struct host_range *left = &a->texture.range, *right = &b->texture.range;
    if (left->buffer || right->buffer)
        return a != b && left->buffer == right->buffer && left->offset < right->end &&
               right->offset < left->end;
    const struct host_image *first = &a->texture.host, *second = &b->texture.host;
    return a->texture.name == b->texture.name && first->level == second->level &&
           first->layer == second->layer;
}

/* Whether writing one store would change another. */
static bool is_alias(const struct store *written, const struct store *other)
{
    if (other == written || other->parent)
        return false;
    const struct surface *surface = other->resident[LAYOUT_PIXELS];
    if (store_is_wrapped(written))
        return surface && surfaces_overlap(surface, written->resident[LAYOUT_PIXELS]);
    return written->backing.kind == BACKING_MEMORY && other->backing.kind == BACKING_MEMORY &&
           store_is_callers(other) && memory_overlaps(written, other);
}

static bool uses(const fragma_job *job, const struct store *written, bool itself)
{
    for (size_t i = 0; i < job->store_count; i++)
        if ((itself && job->stores[i] == written) || is_alias(written, job->stores[i]))
            return true;
    return false;
}

/* Once issued, a read has the contents of its source in GL's order. */
static void issue_reads(fragma_job *job)
{
    if (!job->computes && job->state != JOB_SUBMITTED && !job_is_issued(job))
        (void)scheduler_run(job, RUN_SUBMIT, 0, GOAL_ISSUED); /* Its own calls tell a failure. */
}

/* A job keeps copies of what it has read, and reads again after a reset. It knows of a write only
 * through the array that was written. */
fragma_status hazards_clear_for_write(const struct store *store, const fragma_job *writer)
{
    if (writer && uses(writer, store, false))
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the output shares its memory or texture with an input or another output");
    FOR_EACH (fragma_job, job, &store->context->jobs) {
        if (job == writer || job->state == JOB_SUBMITTED || !uses(job, store, true))
            continue;
        issue_reads(job);
        if (job->state != JOB_ENDED && (job->computes || !job_is_issued(job)))
            return FAIL(FRAGMA_ERROR_NOT_READY,
                        "the array is in use by a job that has not finished");
    }
    return FRAGMA_OK;
}

void hazards_clear_for_submit(const fragma_job *writer)
{
    FOR_EACH (fragma_job, job, &writer->context->jobs)
        for (size_t i = 0; job != writer && !job->computes && i < writer->store_count; i++)
            if (writer->stores[i]->writer == writer && uses(job, writer->stores[i], true))
                issue_reads(job);
}
