#include "plan/tree.h"

#include "base/numbers.h"

enum {
    SHORT_ROW = 64,      /* Elements below which a series down a column is the better one. */
    WOVEN_ROW = 1 << 18, /* Elements from which a row outgrows the caches. */
    USUAL_LENGTH = 1024,
    GPU_WEAVE = 32,
    /* llvmpipe shades 4 x 2 fragments in step, and a CPU's prefetcher wants long runs. Longer ones
     * would break the error bound of a compensated sum, and MAX_FRAGMENT_ITERATIONS. */
    SOFTWARE_WEAVE = 4,
    SOFTWARE_WOVEN_LENGTH = 2560
};

/* Each run of `sharing` neighbours reads within the same `cells`. */
static struct span shared_span(double cells, int sharing)
{
    const double each = cells / sharing;
    return (struct span){FOLLOWS_X, each, cells - each, cells - each};
}

struct tree_series tree_plan_series(struct shape shape, fragma_collapse axis, bool software,
                                    int max_footprint)
{
    const int channels = shape.channels;
    struct tree_series series = {.weave = 1, .records = {shape.width, shape.height, channels}};
    series.down = axis == FRAGMA_COLLAPSE_Y ||
                  (axis == FRAGMA_COLLAPSE_ALL && shape.width < MIN(SHORT_ROW, shape.height));
    if (series.down) {
        series.length = TREE_FOOTPRINT;
        series.records.height = divide_up(shape.height, series.length);
        return series;
    }

    /* Sixteen elements fill whole cells, whatever their size. */
    const int element_bytes = (int)shape_pixel_bytes(shape);
    const int cells = TREE_FOOTPRINT * channels / (2 * channels - 1);
    series.length = MIN(cells / element_bytes * 16, USUAL_LENGTH);
    const int weave = software ? SOFTWARE_WEAVE : GPU_WEAVE;
    const int woven_length = software ? SOFTWARE_WOVEN_LENGTH : series.length;
    if (channels == 1 && shape.width >= WOVEN_ROW &&
        (2 * weave - 1) * (woven_length / 16 * element_bytes) <= max_footprint) {
        series.weave = weave;
        series.length = woven_length;
    }
    const int bundle = series.length * series.weave;
    series.records.width =
        shape.width / bundle * series.weave + MIN(series.weave, divide_up(shape.width % bundle, 4));
    return series;
}

struct footprint tree_series_footprint(const struct tree_series *series, size_t value_bytes)
{
    const double value_cells = (double)value_bytes / 16;
    if (series->down)
        return footprint_blocks(value_cells, series->length);
    const int sharing = series->records.channels * series->weave;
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
