/* A merge sort within each row, which the device holds whole. The rows of a longer line then go
 * through a bitonic network, whose every step merges two of them. So no read depends on the data
 * by more than a row. */
#include "ops/order/order.h"

#include "base/numbers.h"

enum { LONGEST_SHARE = 64 };

struct merge {
    int width, line_rows;
    int run, share;
    int partner_x, partner_y;
};

int order_longest_row(const struct op_limits *limits)
{
    int row = 1;
    while (row < 1 << 28 && 4 * (int64_t)row <= limits->max_window)
        row *= 2;
    return row;
}

/* Both runs of each pair within the fragments' rows. */
static struct cells own_window(const void *data, struct rect fragments)
{
    const struct merge *merge = data;
    const int64_t pair = 2 * (int64_t)merge->run, left = (int64_t)fragments.x * merge->share;
    const int64_t right = left + (int64_t)fragments.width * merge->share;
    return (struct cells){left / pair * pair, fragments.y, (right + pair - 1) / pair * pair,
                          (int64_t)fragments.y + fragments.height};
}

static struct cells other_window(const void *data, struct rect fragments)
{
    const struct merge *merge = data;
    struct cells cells = own_window(data, fragments);
    if (!merge->partner_y)
        return cells;
    cells.top = INT64_MAX;
    cells.bottom = 0;
    for (int y = fragments.y; y < fragments.y + fragments.height; y++) {
        const int row = y % merge->line_rows, partner = row ^ merge->partner_y;
        const int64_t read = partner < merge->line_rows ? y - row + partner : y;
        cells.top = MIN(cells.top, read);
        cells.bottom = MAX(cells.bottom, read + 1);
    }
    return cells;
}

static int group_size(const struct op *op)
{
    return op->limits.max_outputs >= 8 ? 8 : 4;
}

static struct store *merge_runs(struct op *op, struct store *items, struct merge wanted)
{
    struct merge *merge = op_allocate(op, sizeof *merge);
    if (!merge)
        return NULL;
    const bool scatters = op->limits.in_place;
    *merge = wanted;
    merge->share = scatters ? MIN(merge->run, LONGEST_SHARE) : group_size(op);
    struct store *merged = op_scratch(op, store_shape(items));
    op_pass(
        op,
        &(struct pass_desc){
            .shader = op_shader(op, "order/sort_merge.glsl",
                                "#define GROUP %d\n#define SCATTERS %d\n#define SAME_ROW %d\n",
                                group_size(op), scatters, !merge->partner_y),
            .inputs = {{"own", items, LAYOUT_PACKED, footprint_computed(own_window, merge)},
                       {"other", items, LAYOUT_PACKED, footprint_computed(other_window, merge)}},
            .outputs = {{merged, LAYOUT_PACKED, merge->share}},
            .uniforms = {UNIFORM_INTS("width", merge->width), UNIFORM_INTS("run", merge->run),
                         UNIFORM_INTS("line_rows", merge->line_rows),
                         UNIFORM_INTS("partner", merge->partner_x, merge->partner_y),
                         UNIFORM_INTS("share", merge->share)},
            .work = 40 + 4.0 * merge->share,
            .any_storage = true,
            .scatters = scatters});
    return merged;
}

struct store *order_sort(struct op *op, struct store *items, int line_rows)
{
    const int width = store_shape(items).width, group = group_size(op);
    struct store *sorted = op_scratch(op, store_shape(items));
    op_pass(op, &(struct pass_desc){
                    .shader = op_shader(op, "order/sort_groups.glsl", "#define GROUP %d\n", group),
                    .inputs = {{"items", items, LAYOUT_PACKED, footprint_blocks(group, 1)}},
                    .outputs = {{sorted, LAYOUT_PACKED, group}},
                    .uniforms = {UNIFORM_INTS("width", width)},
                    .work = 3.0 * group,
                    .any_storage = true});
    for (int run = group; run < width; run *= 2)
        sorted = merge_runs(op, sorted, (struct merge){width, line_rows, run, .partner_x = run});
    /* The first step of each stage pairs rows as in a mirror, so every step sorts upwards, and rows
     * that a line lacks count as infinite. */
    for (int64_t half = 1; half < line_rows; half *= 2)
        for (int64_t stride = half; stride; stride /= 2)
            sorted = merge_runs(
                op, sorted,
                (struct merge){width, line_rows, width,
                               .partner_y = (int)(stride == half ? 2 * half - 1 : stride)});
    return op->status ? NULL : sorted;
}
