/* On llvmpipe a fetch costs the same whatever its size, so both passes read and write 16-byte cells
 * and compute four rows at once. The first filters downwards, where channels do not matter, and
 * leaves *columns*: a cell holds the same word of four rows. The second filters across, and finds
 * four rows of any sample in one fetch, however the sample is aligned. */
#include "ops/resize_paths.h"

#include "base/numbers.h"

#include <math.h>
#include <stdio.h>

enum {
    ROWS = 4,
    COLUMNS_PER_FRAGMENT = 8,
    BATCH_DOWN = 2,
    /* Rounding in a sum of this many taps stays far below a level of 8 bits, or of 16. */
    MAX_BYTE_TAPS = 2000,
    MAX_TAPS = 400,
    FEW_PIXELS = 1 << 18 /* They take far less time than compiling other passes would. */
};

_Static_assert(2 * MAX_BYTE_TAPS <= MAX_FRAGMENT_ITERATIONS, "four lanes span under two windows");

struct plan {
    /* Samples in a word of a column. Two of 16 bits do for bytes, unless premultiplying or linear
     * light makes small values matter; otherwise a word is a float. */
    int word_samples;
    int target_cells;       /* That a fragment writes in each row. */
    struct range fragments; /* Of the first pass along a row: those that the second one uses. */
    struct weight_table down, across;
    struct footprint source, columns;
};

static bool has_words(fragma_type type)
{
    return type_in_shader(type) == FRAGMA_F32;
}

static int cell_samples(fragma_type type)
{
    return 16 / (int)fragma_type_size(type);
}

static bool suits(const struct op *op, struct shape from, struct shape to,
                  const struct sweep *sweep)
{
    const struct stage *down = &sweep->down;
    const double taps =
        MAX(axis_taps(&sweep->across), down->to_chunk ? down->to_chunk : axis_taps(&down->axis));
    /* What grows tall and shrinks wide must be filtered across first. */
    const double width = range_length(axis_used(&sweep->across));
    const double ends = width * range_length(axis_used(&down->axis)) + (double)to.width * to.height;
    return op->limits.software && op->limits.max_outputs >= COLUMNS_PER_FRAGMENT &&
           has_words(from.type) && has_words(to.type) &&
           taps <= (to.type == FRAGMA_U8 ? MAX_BYTE_TAPS : MAX_TAPS) &&
           width * to.height <= MAX(4 * ends, FEW_PIXELS) &&
           MAX(from.width, to.width) < INT32_MAX / 8;
}

/* Three channels do not fill a cell evenly, so a fragment also computes the two pixels that it
 * shares with its neighbours. */
static struct sharing share_across(int samples, int channels, int stride)
{
    const int pixels = divide_up(samples + (channels == 3 ? 2 : 0), channels);
    const int groups = divide_up(pixels, 4);
    return (struct sharing){samples, channels, groups, pixels / groups, stride, 1};
}

static int first_column(const struct plan *plan)
{
    return (int)plan->fragments.first * COLUMNS_PER_FRAGMENT;
}

static struct plan plan_passes(const struct resize *resize, struct shape to,
                               const struct sweep *sweep)
{
    const struct shape from = store_shape(resize->source);
    const bool bytes = from.type == FRAGMA_U8 && to.type == FRAGMA_U8;
    struct plan plan = {
        .word_samples = bytes && !resize->alpha && !resize->linear ? 2 : 1,
        .target_cells = to.type == FRAGMA_U8 ? 1 : 2,
    };
    const int samples = COLUMNS_PER_FRAGMENT * plan.word_samples;
    const struct range used = axis_used(&sweep->across);
    plan.fragments = (struct range){used.first * from.channels / samples,
                                    divide_up((int)used.end * from.channels, samples)};
    const double source_cells = (double)samples / cell_samples(from.type);
    plan.source = footprint_blocks(source_cells, 1);
    plan.source.x = span_shifted(plan.source.x, (double)plan.fragments.first * source_cells);
    plan.down = weight_table_plan(&sweep->down, (struct sharing){ROWS, 1, 1, ROWS, 1, BATCH_DOWN},
                                  &plan.source.y);
    plan.source.y.follows = FOLLOWS_Y;

    /* A step across takes as many columns as there are channels. */
    struct span steps;
    const struct sharing sharing =
        share_across(plan.target_cells * cell_samples(to.type), to.channels, plan.word_samples);
    plan.across = weight_table_plan(&(struct stage){.axis = sweep->across}, sharing, &steps);
    plan.columns = footprint_blocks(1, 1);
    plan.columns.x = (struct span){FOLLOWS_X, steps.scale * to.channels, steps.before * to.channels,
                                   steps.after * to.channels};
    plan.columns.x = span_shifted(plan.columns.x, -first_column(&plan));
    return plan;
}

/* The most cells that one fragment reads along a span. */
static double span_cells(struct span span)
{
    return ceil(span.scale + span.before + span.after) + 1;
}

static bool can_be_paged(const struct op *op, const struct plan *plan)
{
    const int weights = weight_table_shape(&plan->across).width * plan->across.sharing.groups;
    const double source = span_cells(plan->source.y) * ceil(plan->source.x.scale);
    return MAX(MAX(source, weights), span_cells(plan->columns.x)) <= op->limits.max_footprint;
}

static struct store *filter_down(struct op *op, const struct resize *resize,
                                 const struct plan *plan)
{
    struct store *columns = op_scratch(
        op, (struct shape){range_length(plan->fragments) * COLUMNS_PER_FRAGMENT,
                           divide_up(stage_outputs(&plan->down.stage), ROWS), 4, FRAGMA_U32});
    char macros[32];
    (void)snprintf(macros, sizeof macros, "#define WORD_SAMPLES %d\n", plan->word_samples);
    op_pass(op, &(struct pass_desc){
                    .shader = resize_shader(op, resize, "resize_down.glsl", resize->source, columns,
                                            macros),
                    .inputs = {{"source", resize->source, LAYOUT_WORDS, plan->source},
                               resize_weights(op, &plan->down, FOLLOWS_Y)},
                    .outputs = {{columns, LAYOUT_WORDS, COLUMNS_PER_FRAGMENT, 1}},
                    .uniforms = {UNIFORM_INTS("steps", plan->down.steps),
                                 UNIFORM_INTS("skipped", (int)plan->fragments.first)},
                    .work = 4 * plan->down.steps + 16,
                });
    return columns;
}

static void filter_across(struct op *op, const struct resize *resize, const struct plan *plan,
                          struct store *columns, struct store *to)
{
    const struct sharing *sharing = &plan->across.sharing;
    char macros[192];
    (void)snprintf(macros, sizeof macros,
                   "#define WORD_SAMPLES %d\n#define CELLS %d\n#define CHANNELS %d\n"
                   "#define GROUPS %d\n#define LANES %d\n#define MAY_HOLD_NAN %d\n",
                   plan->word_samples, plan->target_cells, sharing->channels, sharing->groups,
                   sharing->lanes, type_is_float(store_shape(resize->source).type));
    const int fetches =
        plan->across.steps * sharing->groups * (sharing->channels + sharing->stride);
    op_pass(op, &(struct pass_desc){
                    .shader = resize_shader(op, resize, "resize_across.glsl", columns, to, macros),
                    .inputs = {{"columns", columns, LAYOUT_WORDS, plan->columns},
                               resize_weights(op, &plan->across, FOLLOWS_X)},
                    .outputs = {{to, LAYOUT_WORDS, plan->target_cells, ROWS}},
                    .uniforms = {UNIFORM_INTS("steps", plan->across.steps),
                                 UNIFORM_INTS("first_column", first_column(plan)),
                                 UNIFORM_FLOATS("max_value", resize->max_value)},
                    .work = 2 * fetches + 16,
                });
}

bool resize_words(struct op *op, const struct resize *resize, struct sweep *sweep)
{
    const struct shape from = store_shape(resize->source);
    const struct shape to = {sweep->across.outputs, stage_outputs(&sweep->down), from.channels,
                             sweep->to ? store_shape(sweep->to).type : FRAGMA_F32};
    if (!suits(op, from, to, sweep) || op_prefers_pixels(op, resize->source))
        return false;
    const struct plan plan = plan_passes(resize, to, sweep);
    if (!can_be_paged(op, &plan))
        return false;
    if (!sweep->to)
        sweep->to = op_scratch(op, to);
    filter_across(op, resize, &plan, filter_down(op, resize, &plan), sweep->to);
    return true;
}
