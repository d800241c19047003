#include "engine/running/job.h"

#include "base/numbers.h"
#include "base/os.h"
#include "base/status.h"
#include "engine/running/uniforms.h"

/* A pass's first probe is small: its uniforms may have made every fragment far slower. */
enum { FIRST_POINTS = 16, POINT_GROWTH = 32 };

static struct input_form describe_input(struct tiler *tiler, const struct abilities *can,
                                        const struct use *use, const struct surface *surface)
{
    const struct form *form = &surface->form;
    const struct rect grid = layout_grid(form->shape, form->layout);
    const fragma_type stored = surface->texture.format.upload.type;
    const bool linear = use->linear && type_in_shader(stored) == FRAGMA_F32;
    const bool by_hand = linear && stored == FRAGMA_F32 && !can->filters_f32;
    const bool windowed = form->window.width < grid.width || form->window.height < grid.height;
    /* Each state of a sampler is another compilation for llvmpipe, and a fetch needs none. */
    const bool sampled = tiler->task->pass.shader->source->inputs[use->input].use != INPUT_FETCHED;
    tiler->inputs[use->input] = surface;
    tiler->bindings.inputs[use->input].texture = &surface->texture;
    tiler->bindings.inputs[use->input].linear = sampled && linear && !by_hand;
    tiler->bindings.inputs[use->input].border = sampled ? use->border : FRAGMA_BORDER_CLAMP;
    return (struct input_form){
        .windowed = windowed || tiler->task->pass.any_storage,
        .folded = form->fold_shift != 0 || (tiler->task->pass.any_storage && !form->buffer),
        .buffer = form->buffer,
        .padded = form->layout == LAYOUT_WORDS,
        .block_x = (uint8_t)(form->block_x > 1 ? form->block_x : 0),
        .block_y = (uint8_t)(form->block_y > 1 ? form->block_y : 0),
        .border = (uint8_t)use->border,
        .filter_by_hand = sampled && by_hand,
        .linear = sampled && linear,
    };
}

/* The outputs' layers take the shader's locations in its order of declaration. */
static void bind_outputs(struct tiler *tiler, struct surface *const *surfaces, int count)
{
    const struct source_output *output = tiler->task->pass.shader->source->outputs;
    int element = 0;
    for (int i = 0; i < count; i++)
        for (int layer = 0; layer < surfaces[i]->texture.spec.layers; layer++) {
            tiler->bindings.outputs[output->location + element].texture = &surfaces[i]->texture;
            tiler->bindings.outputs[output->location + element].layer = layer;
            if (++element >= output->elements) {
                output++;
                element = 0;
            }
        }
}

fragma_status tiler_start(fragma_job *job, const struct task *task, struct surface *const *surfaces,
                          struct rect fragments, bool guard_reach)
{
    struct tiler *tiler = &job->tiler;
    struct shader *shader = task->pass.shader;
    *tiler = (struct tiler){.task = task, .most_points = FIRST_POINTS};
    struct variant variant = shader_plain_variant(job->context, shader);
    for (int i = 0; i < task->input_count; i++) {
        const struct use *use = &task->uses[i];
        variant.inputs[use->input] =
            describe_input(tiler, &job->context->device.can, use, surfaces[i]);
        variant.guard_reach |=
            guard_reach && shader->from_user && variant.inputs[use->input].windowed;
    }
    bind_outputs(tiler, surfaces + task->input_count, task->use_count - task->input_count);

    const struct surface *target = surfaces[task->input_count];
    tiler->window = form_texels(&target->form);
    tiler->window.x = target->form.window.x / target->form.block_x;
    tiler->window.y = target->form.window.y / target->form.block_y;
    tiler->texels = layout_grid(target->texture.spec.shape, LAYOUT_PIXELS);
    tiler->fold_shift = target->form.fold_shift;
    /* A built-in shader has one variant for both, which saves compiling. */
    variant.target_windowed = !shader->from_user || tiler->window.width < task->pass.width ||
                              tiler->window.height < task->pass.height;
    variant.target_folded = tiler->fold_shift != 0 || task->pass.any_storage;
    fragments.x -= tiler->window.x;
    fragments.y -= tiler->window.y;
    const struct rect region = tiler->fold_shift ? tiler->texels : fragments;
    cutter_start(&tiler->cutter, region);
    tiler->area = rect_area(region);
    return shader_find_variant(shader, &variant, &tiler->compiled);
}

static bool is_guarded(const struct tiler *tiler)
{
    return tiler->compiled->variant.guard_loops || tiler->compiled->variant.guard_reach;
}

/* Whether faults need a draw of their own, because a count of the sound fragments cannot be had. */
static bool needs_audit(const fragma_job *job)
{
    return job->context->device.can.es || job->tiler.task->pass.shader->source->has_discard;
}

static fragma_status bind(fragma_job *job, struct draw_values values)
{
    struct device *device = &job->context->device;
    draw_bind(device, &job->tiler.compiled->program, &job->tiler.bindings);
    uniforms_supply(device, &job->tiler, &values);
    /* After a failure the framebuffer might still be the host's. */
    return device_take_error(device);
}

static void cover(fragma_job *job, struct rect tile, GLuint *query)
{
    struct device *device = &job->context->device;
    if (!is_guarded(&job->tiler) || needs_audit(job))
        draw_cover(device, tile);
    if (!is_guarded(&job->tiler))
        return;
    if (needs_audit(job))
        uniforms_supply(device, &job->tiler, &(struct draw_values){.audit = true});
    tally_begin(device, query);
    draw_cover(device, tile);
    tally_end(device);
}

static uint32_t hash_bindings(const struct draw_bindings *bindings)
{
    uint32_t hash = 1;
    for (int i = 0; i < MAX_INPUTS + MAX_OUTPUTS; i++) {
        const bool input = i < MAX_INPUTS;
        const struct texture *texture =
            input ? bindings->inputs[i].texture : bindings->outputs[i - MAX_INPUTS].texture;
        if (!texture)
            continue;
        const struct shape shape = texture->spec.shape;
        /* llvmpipe also specialises on sides that are powers of two. */
        const int powers =
            !(shape.width & (shape.width - 1)) + 2 * !(shape.height & (shape.height - 1));
        const int sampling = input ? powers * !(texture->spec.uneven || texture->buffer) +
                                         4 * bindings->inputs[i].linear
                                   : 0;
        hash =
            (hash ^ (texture->format.internal << 8 | (uint32_t)(sampling << 3 | shape.channels))) *
            16777619U;
    }
    return hash;
}

static bool is_warm(const struct compiled *compiled, uint32_t hash)
{
    for (size_t i = 0; i < MIN(compiled->warm_count, COUNT_OF(compiled->warm)); i++)
        if (compiled->warm[i] == hash)
            return true;
    return false;
}

/* Drivers finish compiling at the first draw. An empty one keeps that out of the tiles' times. */
static fragma_status warm_up(fragma_job *job, uint32_t hash)
{
    struct tiler *tiler = &job->tiler;
    struct device *device = &job->context->device;
    const double start_ms = os_now_ms();
    TRY(bind(job, (struct draw_values){0}));
    cover(job, (struct rect){0}, &job->submission.queries[0]);
    struct compiled *compiled = tiler->compiled;
    compiled->warm[compiled->warm_count++ % COUNT_OF(compiled->warm)] = hash;
    context_trace(job->context, "compile", tiler->task->pass.shader->name, start_ms,
                  os_now_ms() - start_ms);
    submission_close(job);
    return device_take_error(device);
}

static int points_to_probe(const struct tiler *tiler, uint64_t area)
{
    const struct shader *shader = tiler->task->pass.shader;
    const struct loop *loop = tiler->task->loop;
    /* A point has no neighbours, so it might write where the real fragment is discarded. */
    if (shader_cost(shader) != COST_UNEVEN ||
        (shader->source->has_derivatives && shader->source->has_discard))
        return 0;
    /* The step before has shown the cost of every place. */
    if (area <= tiler->cleared_area ||
        (loop && loop->step > loop->saved_step && area == tiler->area))
        return 0;
    return MIN(pace_probe_points(area), tiler->most_points);
}

static fragma_status probe(fragma_job *job, struct rect tile, int points)
{
    struct tiler *tiler = &job->tiler;
    struct device *device = &job->context->device;
    const bool counts = is_guarded(tiler) && !needs_audit(job);
    tiler->probed_area = rect_area(tile);
    tiler->probed_points = points;
    TRY(bind(job, (struct draw_values){.probe = tile, .points = points}));
    submission_add(job, (struct submitted){.task = tiler->task,
                                           .compiled = tiler->compiled,
                                           .area = rect_area(tile),
                                           .points = points});
    if (counts) /* The count is not needed, but without it llvmpipe would compile again. */
        tally_begin(device, &job->submission.queries[0]);
    draw_points(device, tile, points);
    if (counts)
        tally_end(device);
    submission_close(job);
    return device_take_error(device);
}

void tiler_judge_probe(fragma_job *job, bool passed)
{
    struct tiler *tiler = &job->tiler;
    if (passed && tiler->probed_points < pace_probe_points(tiler->probed_area))
        tiler->most_points *= POINT_GROWTH;
    else if (passed)
        tiler->cleared_area = tiler->probed_area;
}

static fragma_status draw_tile(fragma_job *job, struct rect tile)
{
    struct tiler *tiler = &job->tiler;
    struct device *device = &job->context->device;
    TRY(bind(job, (struct draw_values){0}));
    GLuint *query = &job->submission.queries[job->submission.count];
    struct submitted *draw = submission_add(job, (struct submitted){.task = tiler->task,
                                                                    .compiled = tiler->compiled,
                                                                    .area = rect_area(tile)});
    if (tiler->task->pass.shader->source->has_discard)
        draw_clear(device, &tiler->bindings, tile);
    cover(job, tile, query);
    draw_flush(device);
    TRY(device_take_error(device));
    draw->tallied = is_guarded(tiler);
    draw->sound_tally = needs_audit(job) ? 0 : (uint32_t)draw->area;
    return FRAGMA_OK;
}

fragma_status tiler_advance(fragma_job *job)
{
    struct tiler *tiler = &job->tiler;
    struct compiled *compiled = tiler->compiled;
    const uint32_t hash = hash_bindings(&tiler->bindings);
    if (!compiled->program.name || !is_warm(compiled, hash)) {
        if (submission_drain(job))
            return FRAGMA_OK;
        job->worked = true;
        return compiled->program.name
                   ? warm_up(job, hash)
                   : shader_compile(job->context, tiler->task->pass.shader, compiled);
    }

    const double work = tiler->task->pass.work;
    struct tile_cutter rest = tiler->cutter;
    const struct rect tile =
        cutter_take(&rest, pace_area(&compiled->pace, work, job_target_ms(job)));
    const uint64_t area = rect_area(tile);
    const int points = points_to_probe(tiler, area);
    const bool alone = points || rest.count;
    if ((alone || !submission_has_room(job, compiled->pace.ms_per_unit * work * (double)area)) &&
        submission_drain(job))
        return FRAGMA_OK;
    job->worked = true;
    if (points)
        return probe(job, tile, points);

    TRY(draw_tile(job, tile));
    tiler->cutter = rest;
    tiler->drawn += area;
    tiler->cleared_area = 0;
    if (rest.count)
        submission_close(job);
    else
        tiler->task = NULL;
    return FRAGMA_OK;
}
