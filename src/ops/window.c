/* A window is one along rows and then one down columns. */
#include <fragma/window.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/lines.h"

#include <math.h>

/* Longer runs of totals get a window of their own. */
enum { MAX_COARSE_COUNT = 24 };

/* One axis of the operation. */
struct sweep {
    struct lines lines;
    bool minimum;
    int size;       /* As asked for. */
    double divisor; /* Of a mean. */
    float gain;     /* As in the shader. */
};

/* Item i of the target combines `size` items of the source, from item i + start. With `totals`, it
 * is from item i * size + start. */
struct slide {
    struct line_pass pass;
    int start, size;
    int skipped; /* Items after the first block that `coarse` stands for. */
    int coarse_start, coarse_count;
    bool divides;
};

static void add_pass(const struct sweep *sweep, const struct slide *slide)
{
    const struct lines *lines = &sweep->lines;
    const struct line_pass *pass = &slide->pass;
    const int length = line_length(lines, pass->source);
    const int spacing = pass->totals ? slide->size : pass->block;
    const int tail_start = pass->block + slide->skipped;
    const int tail_count = slide->size - 1 - slide->skipped;
    const double scale = 1 / (sweep->divisor * sweep->gain);
    struct pass_desc desc = {
        .shader = line_shader(lines, pass, "lines/window.glsl",
                              slide->divides ? "#define DIVIDES 1\n" : "#define DIVIDES 0\n"),
        .inputs = {line_input(lines, pass, "head", pass->source, spacing, slide->start,
                              pass->block),
                   line_input(lines, pass, "tail", pass->source, spacing,
                              (double)slide->start + tail_start, tail_count),
                   line_input(lines, pass, "first", pass->source, 0, 0, 1),
                   line_input(lines, pass, "last", pass->source, 0, length - 1, 1)},
        .outputs = {line_output(lines, pass)},
        .uniforms = {UNIFORM_INTS("length_of_source", length), UNIFORM_INTS("spacing", spacing),
                     UNIFORM_INTS("start", slide->start), UNIFORM_INTS("size", slide->size),
                     UNIFORM_INTS("tail_start", tail_start),
                     UNIFORM_INTS("coarse_start", slide->coarse_start),
                     UNIFORM_INTS("coarse_count", slide->coarse_count),
                     UNIFORM_INTS("length_of_coarse", line_length(lines, pass->coarse)),
                     UNIFORM_UINTS("reverse", sweep->minimum ? UINT32_MAX : 0),
                     UNIFORM_FLOATS("gain", sweep->gain),
                     UNIFORM_FLOATS("divisor", (float)sweep->divisor),
                     UNIFORM_FLOATS("reciprocal", (float)scale, (float)(scale - (float)scale)),
                     UNIFORM_INTS("excess", MAX(sweep->size / 2 - (length - 1), 0),
                                  MAX((sweep->size - 1) / 2 - (length - 1), 0))},
        .work = 4.0 * (pass->block + tail_count) + slide->coarse_count};
    if (pass->coarse)
        desc.inputs[4] = line_input(lines, pass, "coarse", pass->coarse, 1, slide->coarse_start,
                                    slide->coarse_count);
    op_pass(lines->op, &desc);
}

/* Each level is at least twice as coarse as the last, which bounds the recursion. */
static void add_slide(const struct sweep *sweep, struct store *source, struct store *target,
                      int start, int size, bool divides)
{
    const struct lines *lines = &sweep->lines;
    if (lines->op->status)
        return;
    const int block = line_block(lines, target, lines->op->limits.max_outputs);
    struct slide slide = {
        .pass = {.source = source, .target = target, .block = block, .fetched = 1},
        .start = start,
        .size = size,
        .divides = divides};
    /* All windows of a block hold this many of the following blocks, and the tail is not empty. */
    const int whole = (size - block) / block;
    if (whole > 1) {
        const int64_t blocks = ((int64_t)line_length(lines, source) - start + block - 1) / block;
        struct store *totals = line_totals(lines, source, (int)MIN(blocks, INT32_MAX));
        const struct line_pass pass = {source, totals, .totals = true, .block = 1, .fetched = 1};
        add_pass(sweep, &(struct slide){.pass = pass, .start = start, .size = block});
        slide.skipped = whole * block;
        slide.pass.coarse = totals;
        slide.coarse_start = 1;
        slide.coarse_count = whole;
    }
    if (whole > MAX_COARSE_COUNT) {
        struct store *totals = slide.pass.coarse;
        slide.pass.coarse =
            line_totals(lines, source, divide_up(line_length(lines, target), block));
        slide.coarse_start = 0;
        slide.coarse_count = 1;
        add_slide(sweep, totals, slide.pass.coarse, 1, whole, false);
    }
    add_pass(sweep, &slide);
}

static void add_sweep(struct sweep sweep, struct store *source, struct store *target)
{
    /* The shader accounts for what overhangs the line, so that part can be left out. */
    const int length = line_length(&sweep.lines, source);
    const int before = MIN(sweep.size / 2, length - 1);
    const int after = MIN((sweep.size - 1) / 2, length - 1);
    const bool mean = sweep.lines.combiner != COMBINE_KEYS;
    const bool may_overflow =
        sweep.lines.combiner == COMBINE_PAIRS && type_is_float(store_shape(source).type);
    sweep.gain = may_overflow ? ldexpf(1, -1 - ilogb(sweep.size)) : 1;
    add_slide(&sweep, source, target, -before, before + 1 + after, mean);
}

static enum combiner choose_combiner(fragma_type type, const fragma_window_desc *desc)
{
    if (desc->op != FRAGMA_WINDOW_MEAN)
        return COMBINE_KEYS;
    const double largest_sum =
        ldexp((double)desc->width * desc->height, 8 * (int)fragma_type_size(type));
    return !type_is_float(type) && largest_sum <= 0x1p24 ? COMBINE_FLOATS : COMBINE_PAIRS;
}

/* The narrowest type that hands the rows' results on without loss. */
static fragma_type type_between(fragma_type type, enum combiner combiner, int width)
{
    if (combiner == COMBINE_KEYS)
        return type;
    if (combiner == COMBINE_PAIRS)
        return type_is_float(type) ? FRAGMA_F32 : FRAGMA_U64;
    return type == FRAGMA_U8 && width <= UINT16_MAX / UINT8_MAX ? FRAGMA_U16 : FRAGMA_F32;
}

static void add_window(struct op *op, struct store *source, struct store *target,
                       const fragma_window_desc *desc)
{
    struct shape shape = store_shape(source);
    const enum combiner combiner = choose_combiner(shape.type, desc);
    struct sweep across = {.lines = {op, false, combiner, shape.channels},
                           .minimum = desc->op == FRAGMA_WINDOW_MIN,
                           .size = shape.width > 1 ? desc->width : 1};
    struct sweep down = across;
    down.lines.vertical = true;
    down.size = shape.height > 1 ? desc->height : 1;
    across.divisor = across.size;
    down.divisor = down.size;

    if (across.size == 1 && down.size == 1) {
        op_copy(op, source, target);
    } else if (across.size == 1 || down.size == 1) {
        add_sweep(down.size == 1 ? across : down, source, target);
    } else {
        if (combiner == COMBINE_FLOATS) {
            down.divisor *= across.divisor;
            across.divisor = 1;
        }
        shape.type = type_between(shape.type, combiner, across.size);
        struct store *rows = op_scratch(op, shape);
        add_sweep(across, source, rows);
        add_sweep(down, rows, target);
    }
}

fragma_status fragma_window(fragma_array *input, const fragma_window_desc *desc,
                            fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(input);
    fragma_window_desc options;
    TRY(READ_DESC(options, desc));
    if (options.width < 1 || options.height < 1)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the window %dx%d is empty", options.width,
                    options.height);
    if ((unsigned)options.op > FRAGMA_WINDOW_MAX)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_window_op", (int)options.op);

    struct op op;
    TRY(op_begin(&op, fragma_array_context(input), options.job));
    struct store *source = op_narrow(&op, op_input(&op, input), "window");
    struct store *target =
        op_result(&op, store_shape(source), array_alpha(input), options.into, result);
    if (target)
        add_window(&op, source, target, &options);
    return op_end(&op);
}
