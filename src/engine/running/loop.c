#include "engine/running/loop.h"

#include "base/status.h"
#include "os/system.h"

#include <math.h>

/* A reset loses at most this many tiles' time, and checkpoints take at most this part of it. */
enum { TILES_PER_CHECKPOINT = 100, TIME_PER_CHECKPOINT_COST = 50 };

static void drop_previous(struct carry *carry)
{
    if (!carry->previous)
        return;
    store_drop_surfaces(carry->previous);
    if (carry->previous->references == 1 && !carry->spare) {
        store_clear(carry->previous);
        carry->spare = store_retain(carry->previous);
    }
    store_release(&carry->previous);
}

static fragma_status hand_on(struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        drop_previous(carry);
        carry->previous = carry->spare ? carry->spare
                                       : store_create(carry->output->context, carry->output->shape);
        carry->spare = NULL;
        if (!carry->previous)
            return FAIL_MEMORY();
        store_move(carry->previous, carry->output);
    }
    loop->step++;
    loop->advanced = true;
    return FRAGMA_OK;
}

static bool checkpoint_is_due(const struct queue *queue, struct loop *loop)
{
    /* Only its host can rebuild an adopted context, and a submission is not redone. */
    if (queue->context->adopted || queue->mode > RUN_STEP)
        return false;
    const double now_ms = os_now_ms();
    if (loop->saved_ms == 0)
        loop->saved_ms = now_ms;
    const double interval_ms = fmax(TILES_PER_CHECKPOINT * queue->context->tile_ms,
                                    TIME_PER_CHECKPOINT_COST * loop->save_cost_ms);
    if (loop->saving_since_ms == 0 && now_ms - loop->saved_ms >= interval_ms)
        loop->saving_since_ms = now_ms;
    return loop->saving_since_ms != 0;
}

static void keep_checkpoint(struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        store_release(&carry->saved);
        carry->saved = store_retain(carry->previous);
    }
    loop->saved_step = loop->step;
    loop->saved_ms = os_now_ms();
    loop->save_cost_ms = loop->saved_ms - loop->saving_since_ms;
    loop->saving_since_ms = 0;
}

struct outcome loop_advance(struct task *task, struct transfer *transfer, struct queue *queue,
                            bool *repeats)
{
    struct loop *loop = task->loop;
    /* By its second step a loop has met every variant. */
    const bool prepared = queue->mode == RUN_PREPARE && loop->step;
    const bool judged = loop->has_flags && !loop->advanced && queue->mode != RUN_PREPARE;
    if (judged)
        COMPLETE(queue_drain(queue));
    const bool settled = judged && loop->flagged_steps != loop->step + 1;
    *repeats = loop->advanced || (loop->step + 1 < loop->steps && !prepared && !settled);
    if (!*repeats) {
        loop->end = (struct loop_end){loop->step + 1, settled};
        for (struct carry *carry = loop->carries; carry; carry = carry->next)
            drop_previous(carry);
        return DONE;
    }
    if (!loop->advanced)
        ENSURE(hand_on(loop));
    if (checkpoint_is_due(queue, loop)) {
        if (!queue_is_idle(queue)) {
            loop->saving_since_ms = 0; /* The wait is no part of its cost. */
            return WAIT;
        }
        for (struct carry *carry = loop->carries; carry; carry = carry->next)
            if (!carry->previous->on_host) {
                ENSURE(transfer_start_fetch(transfer, task, carry->previous));
                return AGAIN;
            }
        keep_checkpoint(loop);
    }
    loop->advanced = false;
    return DONE;
}

void loop_restore(struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        drop_previous(carry);
        carry->previous = carry->saved ? store_retain(carry->saved) : NULL;
    }
    loop->step = loop->saved_step;
    loop->flagged_steps = 0;
    loop->advanced = false;
    loop->saving_since_ms = 0;
}

void loop_release(struct loop *loop)
{
    for (struct carry *carry = loop->carries; carry; carry = carry->next) {
        store_release(&carry->previous);
        store_release(&carry->saved);
        store_release(&carry->spare);
    }
}
