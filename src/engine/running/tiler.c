#include "engine/running/tiler.h"

#include "base/numbers.h"
#include "base/status.h"
#include "engine/running/style.h"
#include "os/system.h"

/* A pass's first probe is small: its uniforms may have made every fragment far slower. */
enum { FIRST_POINTS = 16, POINT_GROWTH = 32 };

/* A submitted job cannot wait to learn a new program's pace, so it starts with tiles of this many
 * units. A shader for which those take too long is of no use in every frame. */
enum { UNMEASURED_UNITS = 1 << 18 };

void tiler_start(struct tiler *tiler, struct rect fragments)
{
    const struct bound_pass *pass = &tiler->pass;
    struct rect region = fragments;
    region.x -= pass->window.x;
    region.y -= pass->window.y;
    if (pass->task->pass.dispatch)
        region = groups_covering(&pass->task->pass.dispatch->groups, fragments);
    else if (pass->fold_shift)
        region = pass->texels;
    cutter_start(&tiler->cutter, region);
    tiler->area = rect_area(region);
    tiler->untouched = tiler->area == rect_area(pass->texels);
    tiler->drawn = tiler->cleared_area = tiler->probe.area = 0;
    tiler->most_points = FIRST_POINTS;
}

/* glGetError waits for a driver's own thread, so a submitted job asks only at its end. */
static fragma_status take_error(struct queue *queue)
{
    return queue->mode == RUN_SUBMIT ? FRAGMA_OK : device_take_error(&queue->context->device);
}

static fragma_status issue(const struct bound_pass *pass, struct queue *queue, struct tile tile)
{
    struct device *device = &queue->context->device;
    for (int i = 0; i < pass->task->use_count; i++)
        if (pass->surfaces[i]->form.buffer)
            TRY(queue_hold(queue, pass->surfaces[i]));
    style_bind(device, pass, tile, queue->open);
    TRY(take_error(queue));
    style_run(device, pass, tile, queue->open);
    return FRAGMA_OK;
}

/* Drivers finish compiling at the first draw. An empty one keeps that out of the tiles' times. */
static fragma_status warm_up(struct tiler *tiler, struct queue *queue)
{
    struct device *device = &queue->context->device;
    const double start_ms = os_now_ms();
    TRY(queue_open(queue));
    TRY(issue(&tiler->pass, queue, (struct tile){0}));
    pass_mark_warm(&tiler->pass);
    context_trace(queue->context, "compile", tiler->pass.task->pass.shader->name, start_ms,
                  os_now_ms() - start_ms);
    queue_flush(queue);
    return device_take_error(device);
}

static struct outcome make_ready(struct tiler *tiler, struct queue *queue)
{
    struct compiled *compiled = tiler->pass.compiled;
    struct shader *shader = tiler->pass.task->pass.shader;
    /* Storage is not on the device yet, and no shader may run without its buffers. */
    if (compiled->program.ready &&
        (pass_is_warm(&tiler->pass) || task_has_storage(tiler->pass.task)))
        return DONE;
    queue_flush(queue);
    if (queue->mode == RUN_PREPARE) {
        bool busy = queue->worked && queue_time_left_ms(queue) <= 0;
        if (!busy)
            ENSURE(shader_start(queue->context, shader, compiled, &busy));
        queue->worked = true;
        queue->unprepared |= busy;
        if (busy)
            return DONE;
    }
    queue->worked = true;
    ENSURE(compiled->program.ready ? warm_up(tiler, queue)
                                   : shader_compile(queue->context, shader, compiled));
    return AGAIN;
}

static int points_to_probe(const struct tiler *tiler, uint64_t area)
{
    const struct shader *shader = tiler->pass.task->pass.shader;
    const struct loop *loop = tiler->pass.task->loop;
    if (shader_cost(shader) != COST_UNEVEN || tiler->pass.task->pass.scatters ||
        tiler->pass.task->pass.dispatch)
        return 0;
    /* The step before has shown the cost of every place. */
    if (area <= tiler->cleared_area ||
        (loop && loop->step > loop->saved_step && area == tiler->area))
        return 0;
    return MIN(pace_probe_points(area), tiler->most_points);
}

static struct outcome judge_probe(struct tiler *tiler, struct queue *queue)
{
    COMPLETE(queue_drain(queue));
    if (tiler->probe.passed && tiler->probe.points < pace_probe_points(tiler->probe.area))
        tiler->most_points *= POINT_GROWTH;
    else if (tiler->probe.passed)
        tiler->cleared_area = tiler->probe.area;
    tiler->probe.area = 0;
    return DONE;
}

static fragma_status draw_tile(struct tiler *tiler, struct queue *queue, struct tile tile)
{
    const struct bound_pass *pass = &tiler->pass;
    const struct variant *variant = &pass->compiled->variant;
    if (task_has_storage(pass->task) && !tiler->buffers.context)
        TRY(groups_upload(queue->context, pass, &tiler->buffers));
    groups_bind(&tiler->buffers);
    if (!tiler->drawn)
        style_begin(&queue->context->device, pass);
    TRY(queue_open(queue));
    struct draw *draw =
        queue_add_draw(queue, (struct draw){pass->task, pass->compiled, rect_area(tile.texels),
                                            tile.points, &tiler->probe.passed});
    TRY(issue(pass, queue, tile));
    /* New uniforms or data may have made it slow, and a watchdog times what is flushed together. */
    if (queue->mode != RUN_SUBMIT)
        draw_flush(&queue->context->device);
    TRY(take_error(queue));
    /* A probe's points are not counted, but a flag that one has raised must be taken down. */
    draw->guarded = (variant->guard_loops || variant->guard_reach) &&
                    (!tile.points || variant->style != STYLE_DRAW);
    return FRAGMA_OK;
}

static struct outcome finish(struct tiler *tiler, struct queue *queue)
{
    /* llvmpipe's barrier waits for the draws, which the queue does within the call's budget. */
    if (tiler->pass.compiled->variant.style == STYLE_IN_PLACE && queue->mode <= RUN_STEP)
        COMPLETE(queue_drain(queue));
    if (tiler->buffers.context)
        COMPLETE(queue_drain(queue));
    style_finish(&queue->context->device, &tiler->pass);
    if (tiler->buffers.context)
        ENSURE(groups_download(&tiler->pass, &tiler->buffers));
    groups_release(&tiler->buffers);
    return outcome_of(take_error(queue));
}

static enum company company_for(const struct tiler *tiler, const struct pace *pace, uint64_t area,
                                bool is_last)
{
    const struct task *task = tiler->pass.task;
    if (is_last)
        return COMPANY_ANY;
    const bool growing = 2 * (double)area * task->pass.work > pace->trusted_units;
    return growing || shader_cost(task->pass.shader) == COST_UNEVEN ? COMPANY_IDLE : COMPANY_NONE;
}

struct outcome tiler_advance(struct tiler *tiler, struct queue *queue)
{
    if (tiler->drawn == tiler->area)
        return finish(tiler, queue);
    COMPLETE(make_ready(tiler, queue));
    if (queue->mode == RUN_PREPARE)
        return DONE;
    if (tiler->probe.area)
        COMPLETE(judge_probe(tiler, queue));

    const bool can_wait = queue->mode != RUN_SUBMIT;
    const double work = tiler->pass.task->pass.work;
    struct pace pace = tiler->pass.compiled->pace;
    if (!can_wait)
        pace.trusted_units = MAX(pace.trusted_units, UNMEASURED_UNITS);
    struct tile_cutter rest = tiler->cutter;
    const struct rect tile = cutter_take(&rest, pace_area(&pace, work, queue_target_ms(queue)));
    const uint64_t area = rect_area(tile);
    const int points = can_wait ? points_to_probe(tiler, area) : 0;
    COMPLETE(queue_admit(queue,
                         points ? COMPANY_IDLE : company_for(tiler, &pace, area, !rest.count),
                         pace.ms_per_unit * work * (double)area));
    queue->worked |= points || rest.count;
    ENSURE(draw_tile(tiler, queue, (struct tile){tile, points, tiler->untouched && !points}));
    if (points) {
        tiler->probe.area = area;
        tiler->probe.points = points;
    } else {
        tiler->cutter = rest;
        tiler->drawn += area;
        tiler->cleared_area = 0;
        tiler->untouched = false;
    }
    if (points || rest.count)
        queue_flush(queue);
    return AGAIN;
}
