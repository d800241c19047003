#include "plan/tree.h"

#include "base/numbers.h"

enum {
    SHORT_ROW = 64, /* Elements below which a series down a column is the better one. */
    INTERLEAVED_ARRAY = 1 << 18, /* Elements from which an array outgrows the caches. */
    INTERLEAVED_ROW = 2048,
    USUAL_LENGTH = 1024,
    COLUMN_LENGTH = 128,
    MOST_LANES = 4,
    GPU_INTERLEAVE = 32,
    /* llvmpipe shades 4 x 2 fragments in step, and a CPU's prefetcher wants long runs. Longer ones
     * would break MAX_FRAGMENT_ITERATIONS. */
    SOFTWARE_INTERLEAVE = 4,
    SOFTWARE_INTERLEAVED_LENGTH = 2304
};

/* Each run of `sharing` neighbours reads within the same `cells`. */
static struct span shared_span(double cells, int sharing)
{
    const double each = cells / sharing;
    return (struct span){FOLLOWS_X, each, cells - each, cells - each};
}

static struct tree_series plan_down(struct shape shape, struct tree_limits limits)
{
    struct tree_series series = {
        .down = true,
        .pixels = limits.pixels,
        .length = COLUMN_LENGTH,
        .turn = 1,
        .interleave = 1,
        .lanes = 1,
        .records = {shape.width, divide_up(shape.height, COLUMN_LENGTH), shape.channels}};
    const int in_cell = limits.pixels ? 1 : 16 / (int)fragma_type_size(shape.type);
    while (shape.width >= SHORT_ROW &&
           2 * series.lanes <= MIN(limits.lanes, MIN(in_cell, MOST_LANES)))
        series.lanes *= 2;
    return series;
}

/* Larger elements leave a fetch no more than one value of a channel. */
static int turn_of(int element_bytes)
{
    if (element_bytes == 3)
        return 16;
    return 8 % element_bytes == 0 ? 16 / element_bytes : 1;
}

static struct tree_series plan_along(struct shape shape, struct tree_limits limits)
{
    /* Sixteen elements fill whole cells, whatever their size. */
    const int channels = shape.channels;
    const int element_bytes = limits.pixels ? 16 : (int)shape_pixel_bytes(shape);
    const int cells = TREE_FOOTPRINT * channels / (2 * channels - 1);
    struct tree_series series = {.pixels = limits.pixels,
                                 .length = MIN(cells / element_bytes * 16, USUAL_LENGTH),
                                 .turn = turn_of(element_bytes),
                                 .interleave = 1,
                                 .lanes = 1,
                                 .records = {0, shape.height, channels}};
    const int interleave = limits.software ? SOFTWARE_INTERLEAVE : GPU_INTERLEAVE;
    const int interleaved_length = limits.software ? SOFTWARE_INTERLEAVED_LENGTH : series.length;
    if (channels == 1 && shape.width >= INTERLEAVED_ROW &&
        (int64_t)shape.width * shape.height >= INTERLEAVED_ARRAY &&
        (2 * interleave - 1) * (interleaved_length / 16 * element_bytes) <= limits.footprint) {
        series.interleave = interleave;
        series.length = interleaved_length;
    }
    const int bundle = series.length * series.interleave;
    series.records.width = shape.width / bundle * series.interleave +
                           MIN(series.interleave, divide_up(shape.width % bundle, series.turn));
    return series;
}

struct tree_series tree_plan_series(struct shape shape, fragma_collapse axis,
                                    struct tree_limits limits)
{
    const bool down = axis == FRAGMA_COLLAPSE_Y ||
                      (axis == FRAGMA_COLLAPSE_ALL && shape.width < MIN(SHORT_ROW, shape.height));
    return down ? plan_down(shape, limits) : plan_along(shape, limits);
}

struct footprint tree_series_footprint(const struct tree_series *series, size_t value_bytes)
{
    const double value_cells =
        series->pixels ? 1.0 / series->records.channels : (double)value_bytes / 16;
    if (series->down)
        return footprint_blocks(value_cells * series->lanes, series->length);
    const int sharing = series->records.channels * series->interleave;
    struct footprint footprint = footprint_blocks(1, 1);
    footprint.x = shared_span(value_cells * series->length * sharing, sharing);
    return footprint;
}

bool tree_is_done(struct tree_grid records, fragma_collapse axis)
{
    return (axis == FRAGMA_COLLAPSE_Y || records.width == 1) &&
           (axis == FRAGMA_COLLAPSE_X || records.height == 1);
}

struct tree_level tree_plan_level(struct tree_grid records, fragma_collapse axis, int fan)
{
    const int channels = records.channels;
    struct tree_level level = {.across = 1, .down = 1};
    if (axis != FRAGMA_COLLAPSE_Y)
        level.across = MIN(records.width, MIN(fan, TREE_FOOTPRINT / (2 * channels - 1)));
    const bool whole_rows = level.across == records.width;
    if (axis == FRAGMA_COLLAPSE_Y || (axis == FRAGMA_COLLAPSE_ALL && whole_rows))
        level.down = MIN(records.height, fan / level.across);

    level.footprint = footprint_blocks(1, level.down);
    if (whole_rows)
        level.footprint.x = (struct span){FOLLOWS_NOTHING, 0, 0, 0};
    else if (level.across > 1)
        level.footprint.x = shared_span(level.across * channels, channels);
    level.records = (struct tree_grid){divide_up(records.width, level.across),
                                       divide_up(records.height, level.down), channels};
    return level;
}
