#include "ops/resize_paths.h"

static struct sharing one_pixel(int batch)
{
    return (struct sharing){
        .samples = 1, .channels = 1, .groups = 1, .lanes = 1, .stride = 1, .batch = batch};
}

void resize_nearest(struct op *op, const struct resize *resize)
{
    struct footprint footprint;
    const struct weight_table across =
        weight_table_plan(&(struct stage){.axis = resize->across}, one_pixel(1), &footprint.x);
    const struct weight_table down =
        weight_table_plan(&(struct stage){.axis = resize->down}, one_pixel(1), &footprint.y);
    footprint.x.follows = FOLLOWS_X;
    footprint.y.follows = FOLLOWS_Y;
    struct pass_desc pass = {
        .shader =
            resize_shader(op, resize, "resize_nearest.glsl", resize->source, resize->target, ""),
        .inputs = {{"source", resize->source, LAYOUT_PIXELS, footprint},
                   resize_weights(op, &across, FOLLOWS_X),
                   resize_weights(op, &down, FOLLOWS_Y)},
        .outputs = {{resize->target}},
        .uniforms = {UNIFORM_FLOATS("max_value", resize->max_value)},
        .work = 3,
    };
    pass.inputs[1].name = "columns";
    pass.inputs[2].name = "rows";
    op_pass(op, &pass);
}

static void add_stage(struct op *op, const struct resize *resize, const struct stage *stage,
                      enum follows along, struct store *from, struct store *to)
{
    struct footprint footprint = footprint_blocks(1, 1);
    struct span *span = along == FOLLOWS_X ? &footprint.x : &footprint.y;
    const struct weight_table table = weight_table_plan(stage, one_pixel(4), span);
    span->follows = along;
    op_pass(op, &(struct pass_desc){
                    .shader = resize_shader(op, resize, "resize_pixels.glsl", from, to, ""),
                    .inputs = {{"source", from, LAYOUT_PIXELS, footprint},
                               resize_weights(op, &table, along)},
                    .outputs = {{to}},
                    .uniforms = {UNIFORM_INTS("across", along == FOLLOWS_X),
                                 UNIFORM_INTS("steps", table.steps),
                                 UNIFORM_FLOATS("max_value", resize->max_value)},
                    .work = 1.25 * table.steps + 1,
                });
}

/* Filters `from` along one axis, into the resize's target if it is the last, and returns that. */
static struct store *add_axis(struct op *op, const struct resize *resize, enum follows along,
                              struct store *from, bool last)
{
    struct stage stage = stage_first(along == FOLLOWS_X ? &resize->across : &resize->down);
    for (;; stage = stage_next(&stage)) {
        struct shape shape = store_shape(from);
        shape.type = FRAGMA_F32;
        *(along == FOLLOWS_X ? &shape.width : &shape.height) = stage_outputs(&stage);
        struct store *to = last && !stage.to_chunk ? resize->target : op_scratch(op, shape);
        add_stage(op, resize, &stage, along, from, to);
        if (!stage.to_chunk)
            return to;
        from = to;
    }
}

/* Fetches in all, with `first` filtered first. */
static double cost(const struct axis *first, const struct axis *second)
{
    return first->outputs *
           (second->inputs * axis_taps(first) + second->outputs * axis_taps(second));
}

void resize_pixels(struct op *op, const struct resize *resize)
{
    const struct axis *across = &resize->across, *down = &resize->down;
    if (axis_is_unchanged(down) || axis_is_unchanged(across)) {
        add_axis(op, resize, axis_is_unchanged(down) ? FOLLOWS_X : FOLLOWS_Y, resize->source, true);
        return;
    }
    const bool across_first = cost(across, down) < cost(down, across);
    struct store *half =
        add_axis(op, resize, across_first ? FOLLOWS_X : FOLLOWS_Y, resize->source, false);
    add_axis(op, resize, across_first ? FOLLOWS_Y : FOLLOWS_X, half, true);
}
