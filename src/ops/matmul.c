#include "ops/matmul.h"

#include "base/numbers.h"

/* What one pass reads. */
struct stretch {
    int start, end;
    int per_cell, block_cells;
    int rows, blocks; /* Down one product. */
    int strides[2];
};

int64_t matmul_height(struct matmul_size size)
{
    return (int64_t)(size.batch - 1) * (int64_t)round_up((size_t)size.rows, MATMUL_BLOCK_ROWS) +
           size.rows;
}

static struct cells first_window(const void *data, struct rect fragments)
{
    const struct stretch *at = data;
    const int64_t top = fragments.y, last = top + fragments.height - 1;
    struct cells cells = {at->start / at->per_cell, 0, divide_up(at->end, at->per_cell), at->rows};
    if (at->strides[0] || top / at->blocks == last / at->blocks) {
        cells.top = top / at->blocks * at->strides[0] + top % at->blocks * MATMUL_BLOCK_ROWS;
        cells.bottom = last / at->blocks * at->strides[0] +
                       MIN((last % at->blocks + 1) * MATMUL_BLOCK_ROWS, at->rows);
    }
    return cells;
}

static struct cells second_window(const void *data, struct rect fragments)
{
    const struct stretch *at = data;
    const int64_t top = fragments.y, last = top + fragments.height - 1;
    return (struct cells){(int64_t)fragments.x * at->block_cells,
                          top / at->blocks * at->strides[1] + at->start,
                          ((int64_t)fragments.x + fragments.width) * at->block_cells,
                          last / at->blocks * at->strides[1] + at->end};
}

static struct shader *matmul_shader(struct op *op, fragma_type type, const struct stretch *stretch)
{
    return op_shader(op, "matmul.glsl",
                     "#define VECTOR %s\n#define WHOLE %d\n#define PER_CELL %d\n#define CELLS %d\n"
                     "#define BLOCK_CELLS %d\n",
                     type == FRAGMA_F64 ? "dvec2" : vector_name(type, 4), type == FRAGMA_I32,
                     stretch->per_cell, stretch->block_cells,
                     stretch->block_cells * MATMUL_BLOCK_ROWS);
}

struct store *matmul_record(struct op *op, struct store *first, struct store *second,
                            struct matmul_size size)
{
    const fragma_type type = store_shape(first).type;
    const struct shape shape = {size.columns, (int)matmul_height(size), 1, type};
    const int longest = MIN(MATMUL_STRETCH, op->limits.max_footprint / 8 * 4);
    struct stretch stretch = {
        .per_cell = 16 / (int)fragma_type_size(type),
        .block_cells = op->limits.max_outputs >= 8 ? 2 : 1,
        .rows = size.rows,
        .blocks = divide_up(size.rows, MATMUL_BLOCK_ROWS),
        .strides = {store_shape(first).height > size.rows ? size.rows : 0,
                    store_shape(second).height > size.inner ? size.inner : 0}};
    struct shader *shader = matmul_shader(op, type, &stretch);
    /* Reads outside a store repeat its edge, so one cell of zeros serves for all. */
    struct store *sums = op_zeros(op, (struct shape){stretch.per_cell, 1, 1, type});
    while (stretch.end < size.inner && !op->status) {
        stretch.start = stretch.end;
        stretch.end += MIN(longest, size.inner - stretch.end);
        struct stretch *kept = op_allocate(op, sizeof *kept);
        if (kept)
            *kept = stretch;
        const struct pass_desc pass = {
            .shader = shader,
            .inputs = {{"first", first, LAYOUT_PACKED, footprint_computed(first_window, kept)},
                       {"second", second, LAYOUT_PACKED, footprint_computed(second_window, kept)},
                       {"so_far", sums, LAYOUT_PACKED,
                        footprint_blocks(stretch.block_cells, MATMUL_BLOCK_ROWS)}},
            .outputs = {{op_scratch(op, shape), LAYOUT_PACKED, stretch.block_cells,
                         MATMUL_BLOCK_ROWS}},
            .uniforms = {UNIFORM_INTS("stretch", stretch.start, stretch.end),
                         UNIFORM_INTS("size", divide_up(size.columns, stretch.per_cell), size.rows),
                         UNIFORM_INTS("strides", stretch.strides[0], stretch.strides[1])},
            .work = 16 + 2.0 * stretch.block_cells * (stretch.end - stretch.start),
            .any_storage = true};
        op_pass(op, &pass);
        sums = pass.outputs[0].store;
    }
    return op->status ? NULL : sums;
}
