#include "ops/resize_paths.h"

enum { STEEP_RATIO = 2 };

static struct pass_input weights(struct op *op, const char *name, const struct weight_table *table,
                                 enum follows follows)
{
    const struct weight_filler filler = {.table = *table};
    const struct table_desc desc = {weight_table_shape(table), &filler, sizeof filler,
                                    weight_table_fill, weight_filler_row};
    return resize_table(op, name, &desc, follows);
}

/* No texture has 64-bit pixels, so a fragment takes a cell: two values, of two pixels at most. */
static void take_cells(struct op *op, struct pass_desc *pass, int channels)
{
    const double cells = channels / 2.0; /* In a pixel. */
    struct span *across = &pass->inputs[0].footprint.x;
    across->before = (across->before + across->scale) * cells;
    across->after = (across->after + across->scale) * cells;
    pass->inputs[1].footprint.y = (struct span){FOLLOWS_X, 1 / cells, 1, 1};
    pass->inputs[0].layout = pass->outputs[0].layout = LAYOUT_PACKED;
    pass->shader = op_shader(op, "resize/nearest_wide.glsl", "#define CHANNELS %d\n", channels);
}

void resize_nearest(struct op *op, const struct resize *resize)
{
    struct footprint footprint = {0};
    const struct weight_table across =
        weight_table_plan(&(struct resize_stage){.axis = resize->across}, 1, &footprint.x);
    const struct weight_table down =
        weight_table_plan(&(struct resize_stage){.axis = resize->down}, 1, &footprint.y);
    footprint.x.follows = FOLLOWS_X;
    footprint.y.follows = FOLLOWS_Y;
    struct pass_desc pass = {
        .inputs = {{"source", resize->source, LAYOUT_PIXELS, footprint},
                   weights(op, "columns", &across, FOLLOWS_X),
                   weights(op, "rows", &down, FOLLOWS_Y)},
        .outputs = {{resize->target}},
        .uniforms = {UNIFORM_FLOATS("max_value", resize->max_value)},
        .work = 3,
    };
    const struct shape shape = store_shape(resize->source);
    if (type_is_wide(shape.type))
        take_cells(op, &pass, shape.channels);
    else
        pass.shader =
            resize_shader(op, resize, "resize/nearest.glsl", resize->source, resize->target, "");
    op_pass(op, &pass);
}

/* A store, and where its corner lies in the input of the stage that reads it. */
struct placed {
    struct store *store;
    int x, y;
};

static void add_stage(struct op *op, const struct resize *resize, const struct resize_stage *stage,
                      enum follows along, struct placed from, struct store *to)
{
    struct footprint footprint = footprint_blocks(1, 1);
    struct span *span = along == FOLLOWS_X ? &footprint.x : &footprint.y;
    const struct weight_table table = weight_table_plan(stage, 4, span);
    span->follows = along;
    footprint =
        (struct footprint){span_shifted(footprint.x, -from.x), span_shifted(footprint.y, -from.y)};
    op_pass(op, &(struct pass_desc){
                    .shader = resize_shader(op, resize, "resize/pixels.glsl", from.store, to, ""),
                    .inputs = {{"source", from.store, LAYOUT_PIXELS, footprint},
                               weights(op, "weights", &table, along)},
                    .outputs = {{to}},
                    .uniforms = {UNIFORM_INTS("across", along == FOLLOWS_X),
                                 UNIFORM_INTS("corner", from.x, from.y),
                                 UNIFORM_INTS("steps", table.steps),
                                 UNIFORM_FLOATS("max_value", resize->max_value)},
                    .work = 1.25 * table.steps + 1,
                });
}

/* Runs the stages from `stage` on over `lines` rows or columns, into `target` unless it is NULL. */
static struct store *add_stages(struct op *op, const struct resize *resize,
                                struct resize_stage stage, enum follows along, struct placed from,
                                int lines, struct store *target)
{
    struct shape shape = {lines, lines, store_shape(resize->source).channels, FRAGMA_F32};
    for (;; stage = stage_next(&stage)) {
        *(along == FOLLOWS_X ? &shape.width : &shape.height) = stage_outputs(&stage);
        struct store *to = target && !stage.to_chunk ? target : op_scratch(op, shape);
        add_stage(op, resize, &stage, along, from, to);
        if (!stage.to_chunk)
            return to;
        from = (struct placed){.store = to};
    }
}

/* Fetches in all, with `first` filtered first. */
static double cost(const struct axis *first, const struct axis *second)
{
    return first->outputs * (range_length(axis_used(second)) * axis_taps(first) +
                             second->outputs * axis_taps(second));
}

/* Nearly all the work of a steep shrink is its first axis, which the pass in strips can take. */
static bool shrink_steeply(struct op *op, const struct resize *resize)
{
    const struct range used = axis_used(&resize->across);
    const int first = (int)used.first, width = range_length(used);
    const struct axis crop =
        axis_create(resize->across.inputs, width, first, width, FRAGMA_FILTER_NEAREST);
    struct store *half =
        axis_ratio(&resize->down) < STEEP_RATIO ? NULL : resize_strips(op, resize, &crop, NULL);
    if (!half)
        return false;
    add_stages(op, resize, stage_first(&resize->across), FOLLOWS_X, (struct placed){half, first, 0},
               resize->down.outputs, resize->target);
    return true;
}

/* The first axis is filtered only in the lines that the second uses. */
void resize_pixels(struct op *op, const struct resize *resize)
{
    if (shrink_steeply(op, resize))
        return;
    const struct axis *across = &resize->across, *down = &resize->down;
    const bool across_first = axis_is_unchanged(down) || (!axis_is_unchanged(across) &&
                                                          cost(across, down) < cost(down, across));
    const struct axis *first = across_first ? across : down, *second = across_first ? down : across;
    const struct range lines = axis_used(second);
    const int x = across_first ? 0 : (int)lines.first, y = across_first ? (int)lines.first : 0;
    const bool only = axis_is_unchanged(second);
    struct store *half = add_stages(
        op, resize, stage_first(first), across_first ? FOLLOWS_X : FOLLOWS_Y,
        (struct placed){resize->source, -x, -y}, range_length(lines), only ? resize->target : NULL);
    if (!only)
        add_stages(op, resize, stage_first(second), across_first ? FOLLOWS_Y : FOLLOWS_X,
                   (struct placed){half, x, y}, first->outputs, resize->target);
}
