#include "engine/running/loop.h"

#include "base/os.h"
#include "base/status.h"

#include <math.h>

/* A reset loses at most this many tiles' time, and checkpoints take at most this part of it. */
enum { TILES_PER_CHECKPOINT = 100, TIME_PER_CHECKPOINT_COST = 50 };

static fragma_status turn(struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        if (!carry->output->on_host && !store_any_surface(carry->output))
            continue; /* Taken already, by a turn that ran out of memory. */
        struct store *made = store_take(carry->output);
        if (!made)
            return FAIL_MEMORY();
        if (carry->previous)
            store_drop_surfaces(carry->previous);
        store_release(&carry->previous);
        carry->previous = made;
    }
    loop->step++;
    loop->turned = true;
    return FRAGMA_OK;
}

static bool checkpoint_is_due(const fragma_job *job, struct loop *loop)
{
    if (job->context->adopted) /* Only its host can rebuild it. */
        return false;
    const double now_ms = os_now_ms();
    if (loop->saved_ms == 0)
        loop->saved_ms = now_ms;
    const double interval_ms = fmax(TILES_PER_CHECKPOINT * job->context->tile_ms,
                                    TIME_PER_CHECKPOINT_COST * loop->save_cost_ms);
    if (loop->saving_since_ms == 0 && now_ms - loop->saved_ms >= interval_ms)
        loop->saving_since_ms = now_ms;
    return loop->saving_since_ms != 0;
}

static void keep_checkpoint(fragma_job *job, struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        store_release(&carry->saved);
        carry->saved = store_retain(carry->previous);
    }
    loop->saved_step = loop->step;
    loop->saved_ms = os_now_ms();
    loop->save_cost_ms = loop->saved_ms - loop->saving_since_ms;
    loop->saving_since_ms = 0;
    job->resets = 0;
}

fragma_status loop_advance(fragma_job *job, struct task *task)
{
    struct loop *loop = task->loop;
    if (!loop->turned && loop->step + 1 == loop->steps) {
        for (struct carry *carry = loop->carries; carry; carry = carry->next) {
            if (carry->previous)
                store_drop_surfaces(carry->previous);
            store_release(&carry->previous);
        }
        task->done = true;
        return FRAGMA_OK;
    }
    if (!loop->turned)
        TRY(turn(loop));
    if (checkpoint_is_due(job, loop)) {
        if (submission_drain(job)) {
            loop->saving_since_ms = 0; /* The wait is no part of its cost. */
            return FRAGMA_OK;
        }
        for (struct carry *carry = loop->carries; carry; carry = carry->next)
            if (!carry->previous->on_host)
                return transfer_start_fetch(job, carry->previous);
        keep_checkpoint(job, loop);
    }
    loop->turned = false;
    for (size_t i = loop->first; i < loop->last; i++)
        job->tasks[i].done = false;
    job->current = loop->first;
    return FRAGMA_OK;
}

void loop_restore(struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        store_release(&carry->previous);
        carry->previous = carry->saved ? store_retain(carry->saved) : NULL;
    }
    loop->step = loop->saved_step;
    loop->turned = false;
    loop->saving_since_ms = 0;
}

void loop_release(struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        store_release(&carry->previous);
        store_release(&carry->saved);
    }
}
