/* Passes that read a table wherever the data say. The pager shows them a large one in slabs. */
#include "ops/order/order.h"

#include "base/numbers.h"

#include <string.h>

enum { BLOCK_CELLS = 256, TALLEST_BLOCK = 32 };

/* What each block of places reads. It is known by the time that the gather is planned. */
struct reach {
    int block_x, block_y; /* In cells of four places. */
    int across, down;
    int per_cell; /* Elements of the table and of the result. */
    struct extent {
        int32_t left, top, right, bottom; /* In elements, with both ends included. */
    } * blocks;
};

static fragma_status keep_extents(const struct host_call *call)
{
    const struct reach *reach = call->data;
    memcpy(reach->blocks, call->inputs[0],
           (size_t)reach->across * (size_t)reach->down * sizeof *reach->blocks);
    return FRAGMA_OK;
}

static struct cells window_of(const void *data, struct rect fragments)
{
    const struct reach *reach = data;
    const int64_t places = (int64_t)4 * reach->block_x;
    const int64_t first = (int64_t)fragments.x * reach->per_cell / places;
    const int64_t last = (((int64_t)fragments.x + fragments.width) * reach->per_cell - 1) / places;
    const int bottom = (fragments.y + fragments.height - 1) / reach->block_y;
    struct extent hull = {INT32_MAX, INT32_MAX, 0, 0};
    for (int64_t y = fragments.y / reach->block_y; y <= MIN(bottom, reach->down - 1); y++)
        for (int64_t x = first; x <= MIN(last, reach->across - 1); x++) {
            const struct extent *block = &reach->blocks[y * reach->across + x];
            hull = (struct extent){MIN(hull.left, block->left), MIN(hull.top, block->top),
                                   MAX(hull.right, block->right), MAX(hull.bottom, block->bottom)};
        }
    return (struct cells){hull.left / reach->per_cell, hull.top,
                          (int64_t)hull.right / reach->per_cell + 1, (int64_t)hull.bottom + 1};
}

struct footprint order_measure_reach(struct op *op, struct store *rows, struct store *columns,
                                     int per_cell)
{
    const struct rect grid = layout_grid(store_shape(rows), LAYOUT_PACKED);
    struct reach *reach = op_allocate(op, sizeof *reach);
    if (!reach)
        return (struct footprint){0};
    reach->per_cell = per_cell;
    reach->block_x = MIN(grid.width, BLOCK_CELLS / MIN(grid.height, TALLEST_BLOCK));
    reach->block_y = MIN(grid.height, BLOCK_CELLS / reach->block_x);
    reach->across = divide_up(grid.width, reach->block_x);
    reach->down = divide_up(grid.height, reach->block_y);
    const struct shape shape = {reach->across, reach->down, 4, FRAGMA_I32};
    reach->blocks = op_allocate(op, (size_t)shape_bytes(shape));
    struct store *extents = op_scratch(op, shape);
    const struct footprint block = footprint_blocks(reach->block_x, reach->block_y);
    op_pass(op,
            &(struct pass_desc){.shader = op_shader(op, "order/extents.glsl", "%s", ""),
                                .inputs = {{"rows", rows, LAYOUT_PACKED, block},
                                           {"columns", columns, LAYOUT_PACKED, block}},
                                .outputs = {{extents, LAYOUT_PACKED}},
                                .uniforms = {UNIFORM_INTS("block", reach->block_x, reach->block_y),
                                             UNIFORM_INTS("size", row_elements(rows), grid.height)},
                                .work = 2.0 * reach->block_x * reach->block_y,
                                .any_storage = true});
    op_host(op, &(struct host_desc){keep_extents,
                                    reach,
                                    {extents},
                                    {op_scratch(op, (struct shape){1, 1, 1, FRAGMA_U8})},
                                    "taking from a large array"});
    return footprint_computed(window_of, reach);
}

struct store *order_record_in_slabs(struct op *op, struct pass_desc *pass, struct shape shape)
{
    struct slab {
        int32_t cells[4];
        struct pass_uniform uniforms[2];
    } *slab = op_allocate(op, sizeof *slab);
    if (!slab)
        return NULL;
    slab->uniforms[0] = (struct pass_uniform){"slab", slab->cells, 4};
    pass->live_uniforms = slab->uniforms;
    pass->inputs[0].footprint.slab = slab->cells;
    pass->inputs[1] =
        (struct pass_input){"so_far", op_zeros(op, shape), LAYOUT_PACKED, footprint_blocks(1, 1)};
    pass->inputs[1].footprint.accumulates = true;
    pass->outputs[0] = (struct pass_output){op_scratch(op, shape), LAYOUT_PACKED};
    pass->any_storage = true;
    op_pass(op, pass);
    return op->status ? NULL : pass->outputs[0].store;
}

struct store *order_gather(struct op *op, struct store *table, struct store *rows,
                           struct store *columns)
{
    const struct shape own = store_shape(table);
    struct shape shape = store_shape(rows);
    shape.type = own.type;
    const int size = (int)fragma_type_size(own.type), per_cell = 16 / size;
    const uint64_t side = (uint64_t)op->limits.max_texture;
    const bool large = shape_bytes(own) > MIN(op->limits.max_memory / 4, 16 * side * side);
    const struct footprint places = footprint_blocks(per_cell / 4.0, 1);
    struct pass_desc pass = {.shader = op_shader(op, "order/gather.glsl",
                                                 "#define ELEMENT_BYTES %d\n#define PER_CELL %d\n",
                                                 size, per_cell),
                             .inputs = {{"table", table, LAYOUT_PACKED,
                                         large ? order_measure_reach(op, rows, columns, per_cell)
                                               : (struct footprint){.window = NULL}},
                                        [2] = {"rows", rows, LAYOUT_PACKED, places},
                                        {"columns", columns, LAYOUT_PACKED, places}},
                             .uniforms = {UNIFORM_INTS("size", row_elements(table), own.height)},
                             .work = 1 + 1.5 * per_cell};
    return order_record_in_slabs(op, &pass, shape);
}

struct store *order_search(struct op *op, struct store *sorted, struct store *keys, bool right)
{
    struct pass_desc pass = {
        .shader = op_shader(op, "order/search.glsl", "%s", ""),
        .inputs = {{"table", sorted, LAYOUT_PACKED},
                   [2] = {"keys", keys, LAYOUT_PACKED, footprint_blocks(1, 1)}},
        .uniforms = {UNIFORM_INTS("row_length", row_elements(sorted)),
                     UNIFORM_INTS("right", right)},
        .work = 48};
    return order_record_in_slabs(op, &pass, store_shape(keys));
}
