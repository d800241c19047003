#include "engine/recording/reach.h"

#include "base/numbers.h"

struct reach {
    const struct use *use;
    struct footprint around;
    int elements;
    int depth, height; /* Of the outputs, in slices and in the rows of all of them. */
};

/* The window in elements, for the rows of a volume. Those of a slice are read whole, unless only
 * the row itself is. */
static struct rect window_of_slabs(const struct reach *reach, struct shape shape, struct rect area)
{
    const struct use *use = reach->use;
    const int depth = use_depth(use, reach->depth), slices = MAX(depth, 1);
    const int rows = reach->height / MAX(reach->depth, 1), own_rows = shape.height / slices;
    if (reach->around.y.before == 0 && depth == reach->depth && own_rows == rows)
        return footprint_window(&reach->around, area, shape.width, shape.height, use->border);
    const int first = area.y / rows, last = (area.y + area.height - 1) / rows;
    const struct rect slabs = {area.x, first, area.width, last + 1 - first};
    struct rect window = footprint_window(&reach->around, slabs, shape.width, slices, use->border);
    window.y *= own_rows;
    window.height *= own_rows;
    return window;
}

/* A window that wraps goes on from the start of the row, which the end of the last cell is not. */
static int64_t cells_up_to(int64_t end, struct shape shape)
{
    const int64_t bytes = (int64_t)shape_pixel_bytes(shape), inside = MIN(end, shape.width);
    return (inside * bytes + 15) / 16 + ((end - inside) * bytes + 15) / 16;
}

static struct cells find_cells(const void *data, struct rect area)
{
    const struct reach *reach = data;
    const struct use *use = reach->use;
    const struct shape shape = use_store(use)->shape;
    area.x *= reach->elements;
    area.width = (int)MIN((int64_t)area.width * reach->elements, INT32_MAX - area.x);
    const struct rect window =
        reach->depth || use->depth
            ? window_of_slabs(reach, shape, area)
            : footprint_window(&reach->around, area, shape.width, shape.height, use->border);
    struct cells cells = {window.x, window.y, (int64_t)window.x + window.width,
                          (int64_t)window.y + window.height};
    if (use->layout == LAYOUT_PACKED) {
        cells.left = cells.left * (int64_t)shape_pixel_bytes(shape) / 16;
        cells.right = cells_up_to(cells.right, shape);
    }
    return cells;
}

void reach_convert(struct op *op, struct task *task)
{
    for (struct use *use = task->uses; use < task->uses + task->input_count; use++) {
        if (use->footprint.x.follows == FOLLOWS_NOTHING ||
            !(task->pass.elements || task->pass.depth || use->depth))
            continue;
        struct reach *reach = op_allocate(op, sizeof *reach);
        if (!reach)
            return;
        *reach = (struct reach){use, use->footprint, MAX(task->pass.elements, 1), task->pass.depth,
                                task->pass.height};
        use->footprint = footprint_computed(find_cells, reach);
    }
}
