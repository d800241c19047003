/* A window is one down columns and then one along rows. In that order no pass along a row widens
 * its values, so every block starts at the same byte of a cell. */
#include <fragma/window.h>

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/cast.h"
#include "ops/lines.h"

#include <math.h>

enum {
    MAX_COARSE_COUNT = 6, /* Longer runs of totals get a window of their own. */
    MAX_BLOCK_CELLS = 8   /* That a block of a row should read. More take long to compile. */
};

/* One axis of the operation. */
struct window_axis {
    struct lines lines;
    int size;      /* As asked for. */
    int divisor;   /* Of a mean, or 0 for none. */
    int excess[2]; /* These two are as in the shaders. */
    float gain;
};

/* Item i of the target combines `size` items of the source, from item i + start. With `totals`, it
 * is from item i * size + start. */
struct slide {
    struct line_pass pass;
    int start, size;
    int skipped; /* Items after the first block that `coarse` stands for. */
    int coarse_start, coarse_count;
    bool finishes; /* The last pass of its axis. */
};

/* The items that a fragment reads from its head and its tail. */
static int head_count(const struct slide *slide)
{
    const int block = slide->pass.block;
    return slide->pass.totals || slide->skipped ? block : block + slide->size - 1;
}

static int tail_count(const struct slide *slide)
{
    return slide->skipped ? slide->size - slide->skipped - 1 : 0;
}

static struct shader *slide_shader(const struct window_axis *sweep, const struct slide *slide)
{
    const struct lines *lines = &sweep->lines;
    const struct line_pass *pass = &slide->pass;
    const int size = slide->size - slide->skipped;
    int group = pass->block;
    while (group > size)
        group /= 2;
    const int stride = line_stride(lines, pass, pass->source);
    const int skew = lines->vertical ? 0 : (int)((unsigned)slide->start * (unsigned)stride % 16);
    const int head = divide_up(skew + head_count(slide) * stride, 16);
    const int tail = slide->skipped ? divide_up(skew + tail_count(slide) * stride, 16) : 0;
    return line_shader(lines, pass, "lines/window.glsl",
                       "#define TOTALS %d\n#define GROUP %d\n#define GROUPS %d\n#define MIDDLE %d\n"
                       "#define SKEW %d\n#define HEAD_CELLS %d\n#define FETCHED_CELLS %d\n"
                       "#define FETCHED_EIGHTS %d\n#define DIVIDES %d\n#define EXCESS %d\n",
                       pass->totals, group, pass->block / group, size - group, skew, head,
                       head + tail, lines->vertical ? 1 : divide_up(head + tail, 8),
                       slide->finishes && sweep->divisor,
                       slide->finishes && (sweep->excess[0] || sweep->excess[1]));
}

/* The first 64 bits of 1 / divisor, from the highest that is set. */
static uint64_t reciprocal_digits(int divisor)
{
    const uint64_t by = (uint64_t)MAX(divisor, 1);
    const uint64_t top = (UINT64_C(1) << (32 + ilogb((double)by))) - 1;
    return top / by << 32 | (top % by << 32 | UINT32_MAX) / by;
}

static void add_pass(const struct window_axis *sweep, const struct slide *slide)
{
    const struct lines *lines = &sweep->lines;
    const struct line_pass *pass = &slide->pass;
    const int length = line_length(lines, pass->source), block = pass->block;
    const int tail_start = slide->start + block + slide->skipped;
    const double cells = lines->vertical ? 0 : line_stride(lines, pass, pass->source) / 16.0;
    const double halved = type_is_float(store_shape(pass->target).type) ? 0.5 : 1;
    const double scale = halved / (MAX(sweep->divisor, 1) * (double)sweep->gain);
    const uint64_t digits = reciprocal_digits(sweep->divisor);
    const struct f64_bits inverse = f64_bits(scale / halved);
    struct pass_desc desc = {
        .shader = slide_shader(sweep, slide),
        .inputs = {line_input(lines, pass, "head", pass->source, block, slide->start,
                              head_count(slide)),
                   line_input(lines, pass, "tail", pass->source, block, tail_start,
                              tail_count(slide)),
                   line_input(lines, pass, "first", pass->source, 0, 0, 1),
                   line_input(lines, pass, "last", pass->source, 0, length - 1, 1)},
        .outputs = {line_output(lines, pass)},
        .uniforms = {UNIFORM_INTS("length_of_source", length),
                     UNIFORM_INTS("starts", slide->start, tail_start),
                     UNIFORM_INTS("start_cells", (int32_t)floor(slide->start * cells),
                                  (int32_t)floor(tail_start * cells)),
                     UNIFORM_INTS("coarse_start", slide->coarse_start),
                     UNIFORM_INTS("coarse_count", slide->coarse_count),
                     UNIFORM_FLOATS("gain", sweep->gain),
                     UNIFORM_INTS("divisor", sweep->divisor),
                     UNIFORM_FLOATS("reciprocal", (float)scale, (float)(scale - (float)scale)),
                     /* The gain is the power of two that brings it between 1 and 2. */
                     UNIFORM_UINTS("wide_reciprocal", (uint32_t)digits, (uint32_t)(digits >> 32),
                                   (uint32_t)-63, 0),
                     {"double_reciprocal", inverse.words, 2},
                     {"excess", sweep->excess, 2}},
        .work = 2.0 * (head_count(slide) + tail_count(slide)) + slide->coarse_count};
    if (pass->coarse)
        desc.inputs[4] = line_input(lines, pass, "coarse", pass->coarse, 1, slide->coarse_start,
                                    slide->coarse_count);
    op_pass(lines->op, &desc);
}

static int choose_block(const struct lines *lines, const struct line_pass *pass)
{
    int block = line_block(lines, pass->target, lines->op->limits.max_outputs);
    while (!lines->vertical &&
           block * line_stride(lines, pass, pass->source) > MAX_BLOCK_CELLS * 16 &&
           block * line_stride(lines, pass, pass->target) % 32 == 0)
        block /= 2;
    return block;
}

/* Each level is at least twice as coarse as the last, which bounds the recursion. */
static void add_slide(const struct window_axis *sweep, struct store *source, struct store *target,
                      int start, int size, bool finishes)
{
    const struct lines *lines = &sweep->lines;
    if (lines->op->status)
        return;
    struct slide slide = {{source, target, .fetched = 1}, start, size, .finishes = finishes};
    const int block = slide.pass.block = choose_block(lines, &slide.pass);
    const int blocks = divide_up(line_length(lines, target), block);
    /* All windows of a block hold this many of the following blocks. */
    const int whole = (size - block) / block;
    if (whole > 0) {
        struct store *totals = line_totals(lines, source, blocks + whole);
        const struct line_pass pass = {source, totals, .totals = true, .block = block,
                                       .fetched = 1};
        add_pass(sweep, &(struct slide){.pass = pass, .start = start, .size = block});
        slide.skipped = whole * block;
        slide.pass.coarse = totals;
        slide.coarse_start = 1;
        slide.coarse_count = whole;
    }
    if (whole > MAX_COARSE_COUNT) {
        struct store *totals = slide.pass.coarse;
        slide.pass.coarse = line_totals(lines, totals, blocks);
        slide.coarse_start = 0;
        slide.coarse_count = 1;
        add_slide(sweep, totals, slide.pass.coarse, 1, whole, false);
    }
    add_pass(sweep, &slide);
}

static void add_sweep(struct window_axis sweep, struct store *source, struct store *target)
{
    /* What overhangs the line from every item is cut off, and a mean makes up for it. */
    const struct shape shape = store_shape(source);
    const int length = line_length(&sweep.lines, source);
    const int before = MIN(sweep.size / 2, length - 1);
    const int after = MIN((sweep.size - 1) / 2, length - 1);
    const enum combiner combiner = sweep.lines.combiner;
    if (combiner != COMBINE_LEAST && combiner != COMBINE_GREATEST) {
        sweep.excess[0] = sweep.size / 2 - before;
        sweep.excess[1] = (sweep.size - 1) / 2 - after;
    }
    sweep.gain = type_is_float(shape.type) ? ldexpf(1, -1 - ilogb(sweep.size)) : 1;
    /* Shaders count items and cells in an int, some blocks beyond the last window. */
    const double cells = sweep.lines.vertical ? 1 : fmax((double)shape_pixel_bytes(shape) / 16, 1);
    if (((double)length + after + 64) * cells > INT32_MAX)
        op_check(sweep.lines.op,
                 FAIL(FRAGMA_ERROR_UNSUPPORTED,
                      "a window of %d along %d elements reaches too far to be counted in 32 bits",
                      sweep.size, length));
    add_slide(&sweep, source, target, -before, before + 1 + after, true);
}

static enum combiner choose_combiner(fragma_type type, int width, int height, fragma_window_op op)
{
    if (op != FRAGMA_WINDOW_MEAN)
        return op == FRAGMA_WINDOW_MIN ? COMBINE_LEAST : COMBINE_GREATEST;
    if (type == FRAGMA_F64)
        return COMBINE_DOUBLES;
    const double largest_sum = ldexp((double)width * height, 8 * (int)fragma_type_size(type));
    return !type_is_float(type) && largest_sum <= 0x1p31 ? COMBINE_INTS : COMBINE_PAIRS;
}

static bool has_short_sums(fragma_type type, int terms)
{
    return type == FRAGMA_U8 && terms <= UINT16_MAX / UINT8_MAX;
}

/* The narrowest type that hands the columns' results on without loss. */
static fragma_type type_between(fragma_type type, enum combiner combiner, int height)
{
    if (combiner == COMBINE_PAIRS)
        return type_is_float(type) ? FRAGMA_F32 : FRAGMA_U64;
    if (combiner == COMBINE_INTS)
        return has_short_sums(type, height) ? FRAGMA_U16 : FRAGMA_I32;
    return type;
}

static void add_window(struct op *op, struct store *source, struct store *target,
                       const fragma_window_desc *desc)
{
    struct shape shape = store_shape(source);
    const int width = shape.width > 1 ? desc->width : 1,
              height = shape.height > 1 ? desc->height : 1;
    const enum combiner combiner = choose_combiner(shape.type, width, height, desc->op);
    const bool mean = desc->op == FRAGMA_WINDOW_MEAN;
    struct window_axis down = {
        {op, true, combiner, .channels = shape.channels}, height, .divisor = mean ? height : 0};
    struct window_axis across = {
        {op, false, combiner, .channels = shape.channels}, width, .divisor = mean ? width : 0};
    const struct glsl_target *glsl = op->limits.glsl;
    down.lines.native_doubles = across.lines.native_doubles =
        combiner == COMBINE_DOUBLES && op->limits.software && !glsl->es && glsl->version >= 400;
    down.lines.short_sums = has_short_sums(shape.type, height);

    if (width == 1 && height == 1) {
        op_copy(op, source, target);
    } else if (width == 1 || height == 1) {
        add_sweep(height == 1 ? across : down, source, target);
    } else {
        if (combiner == COMBINE_INTS) {
            across.divisor *= height;
            down.divisor = 0;
        }
        shape.type = type_between(shape.type, combiner, height);
        struct store *columns = op_scratch(op, shape);
        add_sweep(down, source, columns);
        add_sweep(across, columns, target);
    }
}

static fragma_status choose_type(fragma_type source, const fragma_window_desc *desc,
                                 fragma_type *type)
{
    const fragma_type usual = type_is_wide(source) ? FRAGMA_F32 : source;
    const fragma_type whole =
        type_is_wide(source) && desc->op == FRAGMA_WINDOW_MEAN ? FRAGMA_F64 : source;
    const bool whole_into = desc->into && array_shape(desc->into).type == whole;
    *type = desc->type ? desc->type : whole_into ? whole : usual;
    if (*type == usual || *type == whole)
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "this window of %s gives %s, not %s",
                fragma_type_name(source), fragma_type_name(whole), fragma_type_name(*type));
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
    fragma_type type;
    TRY(choose_type(array_shape(input).type, &options, &type));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(input), options.job));
    struct store *source = op_input(&op, input);
    source = type == FRAGMA_F32 ? op_narrow(&op, source, "window") : op_cast_to(&op, source, type);
    struct store *target =
        op_result(&op, store_shape(source), array_alpha(input), options.into, result);
    if (target)
        add_window(&op, source, target, &options);
    return op_end(&op);
}
