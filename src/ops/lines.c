#include "ops/lines.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>

enum { MAX_BLOCK = 16, MAX_DOUBLE_CELLS = 2 /* More take long to compile. */ };

static int value_bytes(const struct store *store)
{
    return MAX((int)fragma_type_size(store_shape(store).type), 1);
}

int line_length(const struct lines *lines, const struct store *store)
{
    const struct shape shape = store_shape(store);
    return lines->vertical ? shape.height : shape.width;
}

int line_lanes(const struct lines *lines, const struct line_pass *pass)
{
    if (!lines->vertical)
        return lines->channels;
    const int cell = 16 / value_bytes(pass->target);
    return pass->totals ? CLAMP(16 / value_bytes(pass->source), cell, 4 * cell) : cell;
}

int line_stride(const struct lines *lines, const struct line_pass *pass, const struct store *store)
{
    const int values = lines->vertical ? line_lanes(lines, pass) : store_shape(store).channels;
    return values * value_bytes(store);
}

int line_block(const struct lines *lines, struct store *target, int max_cells)
{
    const struct line_pass pass = {.target = target};
    const int stride = line_stride(lines, &pass, target);
    int block = MAX_BLOCK;
    if (lines->combiner == COMBINE_DOUBLES && !lines->native_doubles)
        max_cells = MIN(max_cells, MAX(MAX_DOUBLE_CELLS, stride / 8));
    while (block * stride > max_cells * 16)
        block /= 2;
    return MAX(block, 1);
}

struct store *line_totals(const struct lines *lines, const struct store *source, int length)
{
    struct shape shape = store_shape(source);
    const bool wide = lines->combiner == COMBINE_PAIRS || lines->combiner == COMBINE_LONGS ||
                      type_is_wide(shape.type);
    if (wide)
        shape.type = FRAGMA_U64;
    else if (lines->combiner == COMBINE_INTS)
        shape.type = lines->short_sums ? FRAGMA_U16 : FRAGMA_I32;
    else if (!lines->vertical)
        shape.type = FRAGMA_U32;
    if (lines->vertical) {
        shape.height = length;
        return op_scratch(lines->op, shape);
    }
    /* A total fills whole cells, so that one fragment can write it. */
    shape.width = length;
    shape.channels = wide && lines->channels <= 2 ? 2 : 4;
    return op_scratch(lines->op, shape);
}

/* Such an item is fetched with the cell after its first, whether it reaches that or not. */
static bool may_straddle(int stride)
{
    return stride % 16 != 0 && 16 % stride != 0;
}

struct pass_input line_input(const struct lines *lines, const struct line_pass *pass,
                             const char *name, struct store *store, int spacing, double first,
                             double count)
{
    const int stride = line_stride(lines, pass, store);
    const double cells = stride / 16.0, after = first + count - spacing;
    struct footprint footprint = {
        {FOLLOWS_X, spacing * cells, -first * cells, after * cells + may_straddle(stride)},
        {FOLLOWS_Y, 1, 0, 0}};
    if (lines->vertical)
        footprint = (struct footprint){{FOLLOWS_X, cells, 0, 0}, //
                                       {FOLLOWS_Y, spacing, -first, after}};
    return (struct pass_input){
        .name = name, .store = store, .layout = LAYOUT_PACKED, .footprint = footprint};
}

struct pass_output line_output(const struct lines *lines, const struct line_pass *pass)
{
    const int stride = line_stride(lines, pass, pass->target);
    const int items = pass->totals ? 1 : pass->block;
    if (lines->vertical)
        return (struct pass_output){pass->target, LAYOUT_PACKED, stride / 16, items};
    return (struct pass_output){pass->target, LAYOUT_PACKED, items * stride / 16, 1};
}

struct definitions {
    char text[128];
};

static struct definitions define_store(const char *name, const struct store *store, int stride,
                                       int cells)
{
    struct definitions result = {""};
    if (store)
        (void)snprintf(result.text, sizeof result.text,
                       "#define %s_TYPE %d\n#define %s_STRIDE %d\n#define %s_CELLS %d\n", name,
                       (int)store_shape(store).type, name, stride, name, cells);
    return result;
}

static struct definitions define_input(const char *name, const struct store *store, int stride)
{
    const int cells = stride % 16 == 0 ? stride / 16 : 1 + may_straddle(stride);
    return define_store(name, store, stride, cells);
}

struct shader *line_shader(const struct lines *lines, const struct line_pass *pass,
                           const char *file, const char *more, ...)
{
    char own[512];
    va_list arguments;
    va_start(arguments, more);
    (void)vsnprintf(own, sizeof own, more, arguments);
    va_end(arguments);
    const struct pass_output output = line_output(lines, pass);
    const int lanes = line_lanes(lines, pass);
    const int source_stride = line_stride(lines, pass, pass->source) * pass->fetched;
    return op_shader(
        lines->op, file,
        "#define VERTICAL %d\n#define COMBINER %d\n#define LANES %d\n"
        "#define QUADS %d\n#define QUAD_LANES %d\n"
        "#define NATIVE_DOUBLES %d\n#define BLOCK %d\n%s%s%s%s",
        lines->vertical, (int)lines->combiner, lanes, divide_up(lanes, 4), MIN(lanes, 4),
        lines->native_doubles, pass->block,
        define_input("SOURCE", pass->source, source_stride).text,
        define_input("COARSE", pass->coarse, line_stride(lines, pass, pass->coarse)).text,
        define_store("TARGET", pass->target, line_stride(lines, pass, pass->target),
                     output.block_x * output.block_y)
            .text,
        own);
}
