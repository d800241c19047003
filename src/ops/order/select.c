/* Selection by counting. Each round counts a line's keys in the eight bins of a range, and goes on
 * in the bin that holds the rank. One fragment does all that for a short line. For a long one each
 * round is a few passes, and a sample suggests the first range, which only saves time. */
#include "ops/order/order.h"

#include "base/numbers.h"

enum {
    BIN_BITS = 3,
    CHUNK_SHIFT = 8,
    MASK_CELLS = 2,
    STATE_CELLS = 3,
    COUNT_CELLS = 2,
    SUM_CELLS = 4
};

/* The logarithm of the fragments that take turns along a row. */
enum { MOST_TURNS_SHIFT = 3 };

/* What the passes of a selection share. */
struct job {
    struct op *op;
    const struct selection_desc *desc;
    int lines, per_cell;
    bool wide;
    uint32_t coding[4]; /* As in shaders/order/ranges.glsl. */
};

/* Each line has `height` rows of `width` units of `cells` cells. A fragment reads a block of units,
 * and `sharers` neighbours read the same block. */
struct blocks {
    int width, height, cells;
    int across, down, sharers;
};

static int rounds_for(fragma_type type)
{
    return divide_up(8 * (int)fragma_type_size(type), BIN_BITS) + 1;
}

int order_longest_short_line(const struct op_limits *limits, fragma_type type)
{
    const int cells = MAX_FRAGMENT_ITERATIONS / rounds_for(type) - 2;
    return MIN(cells, limits->max_footprint) * 16 / (int)fragma_type_size(type);
}

int order_most_searches(const struct op_limits *limits)
{
    return (limits->max_outputs - MASK_CELLS) / COUNT_CELLS;
}

static int blocks_down(const struct blocks *blocks)
{
    return divide_up(blocks->height, blocks->down);
}

static int64_t top_of(const struct blocks *blocks, int64_t y)
{
    return y / blocks_down(blocks) * blocks->height + y % blocks_down(blocks) * blocks->down;
}

static struct cells window_of(const void *data, struct rect fragments)
{
    const struct blocks *blocks = data;
    const int64_t pitch = (int64_t)blocks->across * blocks->cells;
    return (struct cells){fragments.x / blocks->sharers * pitch, top_of(blocks, fragments.y),
                          divide_up(fragments.x + fragments.width, blocks->sharers) * pitch,
                          top_of(blocks, (int64_t)fragments.y + fragments.height)};
}

static struct footprint footprint_of(struct op *op, struct blocks blocks)
{
    struct blocks *kept = op_allocate(op, sizeof *kept);
    if (kept)
        *kept = blocks;
    return footprint_computed(window_of, kept);
}

static const struct footprint own_row = {.y = {FOLLOWS_Y, 1}};

static struct store *cells(struct op *op, int width, int height)
{
    return op_scratch(op, (struct shape){width, height, 4, FRAGMA_U32});
}

static struct store *new_result(const struct job *job, int count)
{
    return op_scratch(job->op, (struct shape){count * job->per_cell, job->lines, 1,
                                              store_shape(job->desc->lines).type});
}

static struct shader *counting_shader(const struct job *job, const char *file, int searches)
{
    return op_shader(job->op, file, "#define WIDE %d\n#define PER_CELL %d\n#define SEARCHES %d\n",
                     job->wide, job->per_cell, searches);
}

/* `sampled` is as in shaders/order/select_short.glsl. */
static struct store *select_short(const struct job *job, struct store *rows, float sampled)
{
    struct store *found = new_result(job, job->desc->count * (sampled > 0 ? 2 : 1));
    const int length = row_elements(rows);
    op_pass(job->op,
            &(struct pass_desc){.shader = counting_shader(job, "order/select_short.glsl", 1),
                                .inputs = {{"lines", rows, LAYOUT_PACKED, own_row},
                                           {"ranks", job->desc->ranks, LAYOUT_PACKED, own_row}},
                                .outputs = {{found, LAYOUT_PACKED}},
                                .uniforms = {{"coding", job->coding, 4},
                                             UNIFORM_INTS("row_length", length),
                                             UNIFORM_INTS("first_rank", job->desc->first),
                                             UNIFORM_FLOATS("sampled", sampled)},
                                .work = rounds_for(store_shape(rows).type) * (4.0 + length),
                                .any_storage = true});
    return found;
}

static struct store *start_searches(const struct job *job)
{
    const struct selection_desc *desc = job->desc;
    const double length =
        (double)row_elements(desc->lines) * store_shape(desc->lines).height / job->lines;
    struct store *bounds =
        select_short(job, desc->sample, (float)(row_elements(desc->sample) / length));
    struct store *states = cells(job->op, STATE_CELLS * desc->count, job->lines);
    op_pass(job->op,
            &(struct pass_desc){.shader = op_shader(job->op, "order/select_start.glsl", "%s", ""),
                                .inputs = {{"bounds", bounds, LAYOUT_PACKED, own_row},
                                           {"ranks", desc->ranks, LAYOUT_PACKED, own_row}},
                                .outputs = {{states, LAYOUT_PACKED, STATE_CELLS}},
                                .uniforms = {UNIFORM_INTS("first_rank", desc->first)},
                                .any_storage = true});
    return states;
}

/* The logarithm of the width of the chunks that cover a line with the least to spare. */
static int choose_chunk(int width, int height)
{
    int best = 0;
    double fewest = 0;
    for (int shift = CHUNK_SHIFT; shift >= 0; shift--) {
        const double count =
            (double)divide_up(width, 1 << shift) * divide_up(height, 1 << (CHUNK_SHIFT - shift));
        if (fewest == 0 || count < 0.9 * fewest) {
            fewest = count;
            best = shift;
        }
    }
    return best;
}

/* Gives the records, and replaces the masks. */
static struct store *count(const struct job *job, struct store *states, struct store **masks)
{
    struct op *op = job->op;
    struct store *lines = job->desc->lines;
    const struct rect grid = layout_grid(store_shape(lines), LAYOUT_PACKED);
    const int rows = grid.height / job->lines;
    int turns = MOST_TURNS_SHIFT;
    while (turns &&
           (8 << turns > grid.width || 1 << (CHUNK_SHIFT + turns) > op->limits.max_footprint ||
            (int64_t)4 << (CHUNK_SHIFT + turns) > (int64_t)grid.width * rows))
        turns--;
    const int shift = choose_chunk(divide_up(grid.width, 1 << turns), rows);
    const struct blocks chunks = {
        grid.width, rows, 1, 1 << (shift + turns), 1 << (CHUNK_SHIFT - shift), 1 << turns};
    const int width = divide_up(grid.width, chunks.across) << turns, down = blocks_down(&chunks);
    const int block = COUNT_CELLS * job->desc->count;
    const struct pass_desc pass = {
        .shader = counting_shader(job, "order/select_count.glsl", job->desc->count),
        .inputs = {{"lines", lines, LAYOUT_PACKED, footprint_of(op, chunks)},
                   {"states", states, LAYOUT_PACKED, {.y = {FOLLOWS_Y, 1.0 / down, 1, 1}}},
                   {"masks", *masks, LAYOUT_PACKED, footprint_blocks(MASK_CELLS, 1)}},
        .outputs = {{cells(op, width * block, job->lines * down), LAYOUT_PACKED, block},
                    {cells(op, width * MASK_CELLS, job->lines * down), LAYOUT_PACKED, MASK_CELLS}},
        .uniforms = {{"coding", job->coding, 4},
                     UNIFORM_INTS("line_size", row_elements(lines), rows),
                     UNIFORM_INTS("shifts", shift, turns),
                     UNIFORM_INTS("line_chunks", down)},
        .work = (1 << CHUNK_SHIFT) * (1 + 0.25 * job->per_cell * job->desc->count),
        .any_storage = true};
    op_pass(op, &pass);
    *masks = pass.outputs[1].store;
    return pass.outputs[0].store;
}

/* Adds up the records, replaces the states, and gives what has been found so far. */
static struct store *narrow(const struct job *job, struct store *records, struct store **states,
                            bool is_guess)
{
    struct op *op = job->op;
    const int searches = job->desc->count;
    const int fan =
        MIN(op->limits.software ? 256 : 64, op->limits.max_footprint / (SUM_CELLS * searches));
    for (int size = COUNT_CELLS; !op->status; size = SUM_CELLS) {
        const struct shape shape = store_shape(records);
        struct blocks blocks = {shape.width / (size * searches), shape.height / job->lines,
                                size * searches, .sharers = searches};
        blocks.across = MIN(blocks.width, fan);
        blocks.down = MIN(blocks.height, fan / blocks.across);
        const int across = divide_up(blocks.width, blocks.across), down = blocks_down(&blocks);
        const bool last = across == 1 && down == 1;
        const int made = last ? STATE_CELLS : SUM_CELLS;
        const struct pass_desc pass = {
            .shader = op_shader(op, last ? "order/select_narrow.glsl" : "order/select_merge.glsl",
                                "#define WIDE %d\n", last && job->wide),
            .inputs = {{"records", records, LAYOUT_PACKED, footprint_of(op, blocks)},
                       {"states", *states, LAYOUT_PACKED, own_row}},
            .outputs = {{cells(op, across * searches * made, job->lines * down), LAYOUT_PACKED,
                         made},
                        {last ? new_result(job, searches) : NULL, LAYOUT_PACKED}},
            .uniforms = {{"coding", job->coding, 4},
                         UNIFORM_INTS("searches", searches),
                         UNIFORM_INTS("record_cells", size),
                         UNIFORM_INTS("block", blocks.across, blocks.down),
                         UNIFORM_INTS("line_size", blocks.width, blocks.height),
                         UNIFORM_INTS("line_blocks", down),
                         UNIFORM_INTS("is_guess", is_guess)},
            .work = 8 + 5.0 * blocks.across * blocks.down,
            .any_storage = true};
        op_pass(op, &pass);
        records = pass.outputs[0].store;
        if (last) {
            *states = records;
            return pass.outputs[1].store;
        }
    }
    return NULL;
}

static void choose_coding(fragma_type type, uint32_t coding[4])
{
    const int size = (int)fragma_type_size(type);
    const uint32_t sign = 1U << (8 * MIN(size, 4) - 1);
    const bool is_real = type_is_float(type);
    coding[0] = sign;
    coding[1] = is_real || type_is_signed_integer(type) ? sign : 0;
    coding[2] = is_real ? sign - 1 : 0;
    coding[3] = !is_real ? sign - 1 : size == 2 ? 0x7c00 : size == 4 ? 0x7f800000 : 0x7ff00000;
}

struct store *order_select(struct op *op, const struct selection_desc *desc)
{
    const fragma_type type = store_shape(desc->lines).type;
    struct job job = {op, desc, store_shape(desc->sample ? desc->sample : desc->lines).height,
                      16 / (int)fragma_type_size(type), type_is_wide(type)};
    choose_coding(type, job.coding);
    if (!desc->sample)
        return select_short(&job, desc->lines, 0);
    struct store *states = start_searches(&job), *found = NULL;
    struct store *masks = op_zeros(op, (struct shape){1, 1, 4, FRAGMA_U32});
    /* The first round may only find that the sample misled. */
    for (int round = 0; round <= rounds_for(type) && !op->status; round++)
        found = narrow(&job, count(&job, states, &masks), &states, !round);
    return op->status ? NULL : found;
}
