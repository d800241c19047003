#include "dialects/mpv/lower.h"

#include "ops/color/mix.h"
#include "ops/convert.h"
#include "ops/resize.h"

/* Covers what the published upscalers read around a pixel with any weight. */
enum { BLEED_RADIUS = 8 };

struct lowering {
    struct op *op;
    const struct mpv_plan *plan;
    fragma_filter filter;
    struct store *const *sources, *const *targets;
    fragma_type floats; /* Of intermediates. */
    struct made {
        struct store *store;
        struct store *pixels; /* The same in LAYOUT_PIXELS, once a pass has needed that. */
    } * made;                 /* By step. */
};

static struct made *made_by(const struct lowering *lowering, const struct mpv_step *step)
{
    return &lowering->made[step - lowering->plan->graph.steps];
}

static struct store *pixels_of(const struct lowering *lowering, const struct mpv_step *step)
{
    struct made *made = made_by(lowering, step);
    if (!made->pixels)
        made->pixels = op_in_layout(lowering->op, made->store, LAYOUT_PIXELS);
    return made->pixels;
}

static struct store *new_texture(const struct lowering *lowering, const struct mpv_step *step)
{
    return op_scratch(lowering->op, (struct shape){step->grid.width, step->grid.height,
                                                   step->channels, lowering->floats});
}

/* The target itself where the step gives a result that nothing else reads. */
static struct store *output_of(const struct lowering *lowering, const struct mpv_step *step)
{
    for (int plane = 0; plane < MPV_PLANE_COUNT && step->uses == 1; plane++)
        if (lowering->plan->results[plane] == step)
            return lowering->targets[plane];
    return new_texture(lowering, step);
}

static void lower_mix(const struct lowering *lowering, const struct mpv_step *step,
                      struct store *output)
{
    struct mix mix = {
        .effect = step->mix.effect, .matrix = step->mix.matrix, .outputs = {{.store = output}}};
    for (int i = 0; i < step->input_count; i++)
        mix.lanes[i] = (struct mix_lane){.store = pixels_of(lowering, step->inputs[i]),
                                         .channel = step->mix.channels[i]};
    op_mix(lowering->op, &mix);
}

static void lower_scale(const struct lowering *lowering, const struct mpv_step *step,
                        struct store *output)
{
    const struct mpv_area area = step->scale.area;
    op_resize(lowering->op, made_by(lowering, step->inputs[0])->store, output, step->scale.alpha,
              FRAGMA_DESC(resize, .filter = lowering->filter, .source_x = area.x,
                          .source_y = area.y, .source_width = area.width,
                          .source_height = area.height));
}

static void lower_bleed(const struct lowering *lowering, const struct mpv_step *step,
                        struct store *output)
{
    struct op *op = lowering->op;
    /* The weights of far pixels are too small for halves. */
    struct store *across =
        op_scratch(op, (struct shape){step->grid.width, step->grid.height, 4, FRAGMA_F32});
    const struct footprint around = footprint_around(BLEED_RADIUS);
    struct pass_desc pass = {
        .inputs = {{"colour", pixels_of(lowering, step->inputs[0]), .footprint = around},
                   {"alpha", pixels_of(lowering, step->inputs[1]), .footprint = around},
                   {"across", across, .footprint = around}},
        .work = 4 * BLEED_RADIUS};
    for (int down = 0; down < 2; down++) {
        pass.shader =
            op_shader(op, "mpv/bleed.glsl",
                      "#define RADIUS %d\n#define DOWN %d\n#define VALUE %s\n#define SKIPS %d\n",
                      BLEED_RADIUS, down, vector_name(FRAGMA_F32, down ? step->channels : 4),
                      op->limits.software);
        pass.outputs[0].store = down ? output : across;
        op_pass(op, &pass);
    }
}

static void lower_hook(const struct lowering *lowering, const struct mpv_step *step,
                       struct store *output)
{
    struct store *inputs[MPV_MAX_BINDS] = {0};
    for (int i = 0; i < step->input_count; i++)
        if (step->inputs[i])
            inputs[i] = pixels_of(lowering, step->inputs[i]);
    mpv_lower_hook(lowering->op, lowering->plan->request, step, inputs, output);
}

/* GLES lets a compute shader write one channel or four. */
static struct store *lower_computed(const struct lowering *lowering, const struct mpv_step *step)
{
    struct store *written =
        op_scratch(lowering->op, (struct shape){step->grid.width, step->grid.height,
                                                step->channels > 1 ? 4 : 1, FRAGMA_F32});
    lower_hook(lowering, step, written);
    if (step->channels == 1 || step->channels == 4)
        return written;
    struct mix mix = {.outputs = {{.store = new_texture(lowering, step)}}};
    for (int i = 0; i < step->channels; i++)
        mix.lanes[i] = (struct mix_lane){.store = written, .channel = i};
    op_mix(lowering->op, &mix);
    return mix.outputs[0].store;
}

/* Whether a step only turns a source into floats, which that source already is. */
static bool is_needless(const struct lowering *lowering, const struct mpv_step *step)
{
    const struct mpv_step *from = step->inputs[0];
    return step->kind == MPV_STEP_MIX && from->kind == MPV_STEP_SOURCE &&
           from->source.as_floats == step &&
           type_is_float(store_shape(lowering->sources[from->source.plane]).type);
}

static struct store *lower_step(const struct lowering *lowering, const struct mpv_step *step)
{
    if (step->kind == MPV_STEP_SOURCE)
        return lowering->sources[step->source.plane];
    if (is_needless(lowering, step))
        return made_by(lowering, step->inputs[0])->store;
    if (mpv_is_computed(step))
        return lower_computed(lowering, step);
    struct store *output = output_of(lowering, step);
    if (step->kind == MPV_STEP_MIX)
        lower_mix(lowering, step, output);
    else if (step->kind == MPV_STEP_SCALE)
        lower_scale(lowering, step, output);
    else if (step->kind == MPV_STEP_BLEED)
        lower_bleed(lowering, step, output);
    else
        lower_hook(lowering, step, output);
    return output;
}

void mpv_lower(struct op *op, const struct mpv_plan *plan, fragma_filter filter,
               struct store *const *sources, struct store *const *targets)
{
    /* Halves are what the shaders are written for, and spare a GPU half of its traffic. */
    const bool halves = !op->limits.software && store_shape(sources[0]).type == FRAGMA_U8;
    const struct lowering lowering = {
        .op = op,
        .plan = plan,
        .filter = filter,
        .sources = sources,
        .targets = targets,
        .floats = halves ? FRAGMA_F16 : FRAGMA_F32,
        .made = op_allocate(op, (size_t)plan->graph.count * sizeof *lowering.made)};
    for (int i = 0; i < plan->graph.count && !op->status; i++)
        if (plan->graph.steps[i].uses > 0)
            lowering.made[i].store = lower_step(&lowering, &plan->graph.steps[i]);
    for (int plane = 0; plane < MPV_PLANE_COUNT && !op->status; plane++) {
        struct store *made =
            plan->results[plane] ? made_by(&lowering, plan->results[plane])->store : NULL;
        if (made != targets[plane])
            op_convert(op, made, targets[plane], FRAGMA_ALPHA_NONE, &(fragma_convert_desc){0});
    }
}
