#include "plan/resize_strips.h"

#include "base/numbers.h"

#include <math.h>
#include <string.h>

enum {
    CELL_BYTES = 16,
    CELL_WORDS = 4,
    MOST_CELLS = 40 /* In a row of a fragment. More take too long to compile. */
};

_Static_assert(sizeof(struct strip_step) == (size_t)2 * CELL_BYTES, "the shader reads two cells");

/* How far the reads of fragments stray from `scale` times their number. */
static void widen_span(struct span *span, int64_t fragment, struct range reads)
{
    span->before = fmax(span->before, (double)fragment * span->scale - (double)reads.first);
    span->after = fmax(span->after, (double)reads.end - (double)(fragment + 1) * span->scale);
}

static int count_fragments(const struct strip_columns *columns)
{
    return divide_up(columns->axis.outputs * columns->channels, STRIP_SAMPLES);
}

/* Empty for a group past the last output. */
static struct range group_outputs(const struct strip_columns *columns, int64_t fragment, int group)
{
    const int64_t first =
        fragment * STRIP_SAMPLES / columns->channels + (int64_t)group * columns->lanes;
    return (struct range){first, MIN(first + columns->lanes, columns->axis.outputs)};
}

/* The taps that a group needs, counted as its first lane has them. */
static struct range group_taps(const struct strip_columns *columns, int64_t fragment, int group)
{
    const struct range outputs = group_outputs(columns, fragment, group);
    if (outputs.first >= outputs.end)
        return axis_reads(&columns->axis, outputs.end - 1);
    struct range taps = {INT64_MAX, INT64_MIN};
    for (int lane = 0; lane < range_length(outputs); lane++) {
        const struct range reads = axis_reads(&columns->axis, outputs.first + lane);
        taps.first = MIN(taps.first, reads.first - lane * columns->half_step / 2);
        taps.end = MAX(taps.end, reads.end - lane * columns->half_step / 2);
    }
    return taps;
}

static bool columns_fit(const struct strip_columns *columns, struct span *span)
{
    const double pixel_cells = (double)columns->pixel_bytes / CELL_BYTES;
    *span = (struct span){
        FOLLOWS_X, axis_ratio(&columns->axis) * STRIP_SAMPLES / columns->channels * pixel_cells,
        -INFINITY, -INFINITY};
    for (int fragment = 0; fragment < count_fragments(columns); fragment++)
        for (int group = 0; group < columns->groups; group++) {
            const struct range taps = group_taps(columns, fragment, group);
            if (range_length(taps) > columns->taps)
                return false;
            const int64_t cell = (int64_t)floor((double)taps.first * pixel_cells);
            widen_span(span, fragment, (struct range){cell, cell + columns->cells});
        }
    return true;
}

/* The shaders. Each has the taps for a filter of STRIP_DEPTH pixels at the ratios from `low` to
 * `high`; narrower filters fit it at higher ratios too. */
static const struct variant {
    int half_step;
    double low, high;
} variants[] = {{1, 0, 1}, {3, 1, 1.5}, {4, 1.5, 2}, {6, 2, 3}, {8, 3, 4}, {12, 4, 6}, {16, 6, 8}};

static int variant_taps(const struct variant *variant, int lanes)
{
    const double step = variant->half_step / 2.0, ratios[] = {variant->low, variant->high};
    double taps = 0;
    for (size_t i = 0; i < COUNT_OF(ratios); i++)
        taps = fmax(taps, STRIP_DEPTH * fmax(ratios[i], 1) + (lanes - 1) * fabs(step - ratios[i]));
    return (int)ceil(taps + variant->half_step % 2 * 0.5);
}

static bool try_variant(struct strip_columns *columns, int half_step, int taps, struct span *span)
{
    const int bytes = columns->pixel_bytes, alignment = bytes & -bytes;
    columns->half_step = half_step;
    columns->taps = taps;
    columns->pixels = (columns->lanes - 1) * half_step / 2 + taps;
    columns->cells = divide_up(columns->pixels * bytes + CELL_BYTES - alignment, CELL_BYTES);
    return columns->groups * columns->cells <= MOST_CELLS && columns_fit(columns, span);
}

bool strip_columns_plan(const struct axis *axis, struct shape source, struct strip_columns *columns,
                        struct span *span)
{
    /* Three channels do not fill a strip evenly, so it has parts of six pixels. */
    static const int lanes[] = {8, 8, 6, 4};
    *columns = (struct strip_columns){.axis = *axis,
                                      .channels = source.channels,
                                      .pixel_bytes = (int32_t)shape_pixel_bytes(source),
                                      .groups = source.channels == 1 ? 2 : 1,
                                      .lanes = lanes[source.channels - 1]};
    if (axis->filter == FRAGMA_FILTER_NEAREST && try_variant(columns, 2, 1, span))
        return true;
    for (const struct variant *variant = variants; variant < variants + COUNT_OF(variants);
         variant++)
        if ((axis_ratio(axis) <= variant->high || variant == variants + COUNT_OF(variants) - 1) &&
            try_variant(columns, variant->half_step, variant_taps(variant, columns->lanes), span))
            return true;
    return false;
}

struct shape strip_columns_shape(const struct strip_columns *columns)
{
    const int weights = columns->groups * columns->lanes * divide_up(columns->taps, CELL_WORDS);
    return (struct shape){1 + weights, count_fragments(columns), CELL_WORDS, FRAGMA_U32};
}

void strip_columns_fill(void *plan, int64_t row, void *cells)
{
    const struct strip_columns *columns = plan;
    const int pitch = divide_up(columns->taps, CELL_WORDS) * CELL_WORDS;
    for (int group = 0; group < columns->groups; group++) {
        const struct range outputs = group_outputs(columns, row, group);
        const int64_t first = group_taps(columns, row, group).first;
        ((int32_t *)cells)[group] = (int32_t)first * columns->pixel_bytes;
        for (int lane = 0; lane < range_length(outputs); lane++) {
            const struct range reads = axis_reads(&columns->axis, outputs.first + lane);
            const int64_t tap = reads.first - first - lane * columns->half_step / 2;
            const int64_t at = (int64_t)(group * columns->lanes + lane) * pitch + tap;
            axis_weights(&columns->axis, outputs.first + lane, reads,
                         (float *)cells + CELL_WORDS + at);
        }
    }
}

/* Goes through the steps of a strip. It writes them unless `steps` is NULL. */
struct walk {
    const struct strip_rows *rows;
    struct range outputs;
    struct strip_step *steps;
    int count;
    struct range reads;
    bool too_deep;
    double totals[STRIP_DEPTH]; /* Of the weights of the outputs that are open, by their number. */
};

static void add_step(struct walk *walk, int64_t row)
{
    if (walk->steps)
        walk->steps[walk->count].row = (int32_t)row;
    walk->count++;
}

static void end_turn(struct walk *walk)
{
    if (walk->steps)
        walk->steps[walk->count - 1].ends_turn = 1;
}

static void add_input(struct walk *walk, int64_t output, int64_t input)
{
    const struct axis *axis = &walk->rows->axis;
    for (int i = 0; walk->steps && i < STRIP_DEPTH && output + i < walk->outputs.end; i++) {
        const struct range reads = axis_reads(axis, output + i);
        double *total = &walk->totals[(output + i) % STRIP_DEPTH];
        if (input == reads.first)
            *total = axis_total_weight(axis, output + i);
        if (input >= reads.first && input < reads.end)
            walk->steps[walk->count].weights[i] =
                (float)(axis_weight(axis, output + i, input) / *total);
    }
    add_step(walk, input);
}

static void walk_shrinking(struct walk *walk)
{
    const struct axis *axis = &walk->rows->axis;
    int64_t input = walk->reads.first;
    for (int64_t output = walk->outputs.first; output < walk->outputs.end; output++) {
        const struct range reads = axis_reads(axis, output);
        const int before = walk->count;
        for (input = MAX(input, reads.first); input < reads.end; input++)
            add_input(walk, output, input);
        while (walk->count == before || walk->count % walk->rows->batch)
            add_step(walk, input - 1);
        end_turn(walk);
        const int64_t unopened = output + STRIP_DEPTH;
        walk->too_deep |= unopened < walk->outputs.end && axis_reads(axis, unopened).first < input;
    }
    walk->reads.end = input;
}

static void walk_growing(struct walk *walk)
{
    const struct axis *axis = &walk->rows->axis;
    int64_t output = walk->outputs.first, end = walk->reads.first;
    while (output < walk->outputs.end) {
        const int before = walk->count;
        end++;
        for (; output < walk->outputs.end; output++) {
            const struct range reads = axis_reads(axis, output);
            if (reads.end > end)
                break;
            const int64_t skipped = reads.first - (end - STRIP_DEPTH);
            walk->too_deep |= skipped < 0;
            if (walk->steps)
                axis_weights(axis, output, reads, walk->steps[walk->count].weights + skipped);
            add_step(walk, output);
        }
        if (walk->count == before)
            add_step(walk, -1);
        end_turn(walk);
    }
    walk->reads.end = end;
}

static struct walk walk_strip(const struct strip_rows *rows, int64_t strip,
                              struct strip_step *steps)
{
    const int64_t first = strip * rows->height;
    struct walk walk = {.rows = rows,
                        .outputs = {first, MIN(first + rows->height, rows->axis.outputs)},
                        .steps = steps,
                        .reads = axis_reads(&rows->axis, first)};
    if (rows->grows)
        walk_growing(&walk);
    else
        walk_shrinking(&walk);
    return walk;
}

bool strip_rows_plan(const struct axis *axis, int batch, int height, struct strip_rows *rows,
                     struct span *span)
{
    *rows = (struct strip_rows){*axis, axis_ratio(axis) <= 1, batch, height, 0};
    *span = (struct span){FOLLOWS_Y, axis_ratio(axis) * height, -INFINITY, -INFINITY};
    for (int strip = 0; strip < divide_up(axis->outputs, height); strip++) {
        const struct walk walk = walk_strip(rows, strip, NULL);
        if (walk.too_deep)
            return false;
        rows->steps = MAX(rows->steps, walk.count);
        widen_span(span, strip, walk.reads);
    }
    return true;
}

struct shape strip_rows_shape(const struct strip_rows *rows)
{
    return (struct shape){1 + 2 * rows->steps, divide_up(rows->axis.outputs, rows->height),
                          CELL_WORDS, FRAGMA_U32};
}

void strip_rows_fill(void *rows, int64_t strip, void *cells)
{
    struct strip_start *start = cells;
    const struct walk walk = walk_strip(rows, strip, (struct strip_step *)(start + 1));
    *start = (struct strip_start){(int32_t)walk.reads.first, (int32_t)walk.reads.end,
                                  (int32_t)walk.outputs.first, (int32_t)walk.outputs.end};
}
