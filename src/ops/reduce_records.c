/* The passes that make records and merge them. */
#include "ops/reduce_records.h"

#include "base/numbers.h"
#include "base/status.h"
#include "ops/reduce.h"

#include <stdio.h>

/* Merging spreads spends 66 loop iterations on each record. */
enum { MERGE_FAN = 64 };

struct tree_series reduce_plan_series(const struct op *op, struct shape shape, fragma_collapse axis,
                                      int kinds, enum layout layout)
{
    /* A spread, which comes with two other kinds, takes one lane. */
    const int lanes = kinds > 2 ? 1 : op->limits.max_outputs / kinds;
    return tree_plan_series(shape, axis,
                            (struct tree_limits){op->limits.software, op->limits.max_footprint,
                                                 lanes, layout == LAYOUT_PIXELS});
}

struct store *reduce_flat_view(struct op *op, struct store *store)
{
    const struct shape shape = store_shape(store);
    const int64_t elements = (int64_t)shape.width * shape.height;
    if (shape.height == 1)
        return store;
    if (elements > INT32_MAX)
        return NULL;
    return op_reshape(op, store, (struct shape){(int)elements, 1, shape.channels, shape.type});
}

fragma_status reduce_check_axis(fragma_collapse axis)
{
    if ((unsigned)axis > FRAGMA_COLLAPSE_Y)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the axis %d is not a fragma_collapse", (int)axis);
    return FRAGMA_OK;
}

struct shape reduce_collapse(struct shape shape, fragma_collapse axis)
{
    shape.width = axis == FRAGMA_COLLAPSE_Y ? shape.width : 1;
    shape.height = axis == FRAGMA_COLLAPSE_X ? shape.height : 1;
    return shape;
}

struct store *records_scratch(struct op *op, struct tree_grid grid)
{
    if ((int64_t)grid.width * grid.channels >= INT32_MAX) {
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                          "%d columns of %d channels are too many to reduce one by one", grid.width,
                          grid.channels));
        return NULL;
    }
    return op_scratch(op, (struct shape){grid.width * grid.channels, grid.height, 4, FRAGMA_U32});
}

struct merge_macros records_merge_macros(fragma_type type, enum record_kind kind)
{
    const bool reals = type_is_float(type) && (kind == RECORD_SUM || kind == RECORD_SPREAD);
    const char *job = kind >= RECORD_LOWEST   ? "EXTREMES"
                      : kind == RECORD_SPREAD ? "SPREADS"
                                              : "SUMS";
    struct merge_macros macros;
    (void)snprintf(macros.text, sizeof macros.text, "#define MERGE_%s\n#define SUM_KIND %d\n", job,
                   reals ? KIND_FLOAT : KIND_SIGNED);
    return macros;
}

static struct store *merge_kind(struct op *op, const struct records *records, int kind,
                                const struct tree_level *level)
{
    struct store *const *stores = records->stores;
    struct store *merged = records_scratch(op, level->records);
    const struct pass_desc pass = {
        .shader = op_shader(op, "reduce/merge.glsl", "%s",
                            records_merge_macros(records->type, (enum record_kind)kind).text),
        .inputs = {{"records", stores[kind], LAYOUT_PACKED, level->footprint},
                   {"sums", stores[RECORD_SUM], LAYOUT_PACKED, level->footprint},
                   {"counts", stores[RECORD_COUNTS], LAYOUT_PACKED, level->footprint}},
        .outputs = {{merged, LAYOUT_PACKED}},
        .uniforms = {UNIFORM_INTS("highest", kind == RECORD_HIGHEST),
                     UNIFORM_TYPE("type", records->type),
                     UNIFORM_INTS("skip_nan", records->skip_nan),
                     UNIFORM_INTS("extent", records->grid.width, records->grid.height),
                     UNIFORM_INTS("fan", level->across, level->down),
                     UNIFORM_INTS("channels", records->grid.channels)},
        .work = level->across * level->down * (kind == RECORD_SPREAD ? 32 : 2),
        .any_storage = true};
    op_pass(op, &pass);
    return merged;
}

static void merge_level(struct op *op, struct records *records, fragma_collapse axis)
{
    const struct tree_level level = tree_plan_level(records->grid, axis, MERGE_FAN);
    const struct records before = *records;
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        if (before.stores[kind])
            records->stores[kind] = merge_kind(op, &before, kind, &level);
    records->grid = level.records;
}

void records_merge(struct op *op, struct records *records, fragma_collapse axis)
{
    while (op->status == FRAGMA_OK && !tree_is_done(records->grid, axis))
        merge_level(op, records, axis);
}

void records_merge_nearly(struct op *op, struct records *records)
{
    const fragma_collapse axis = FRAGMA_COLLAPSE_ALL;
    while (op->status == FRAGMA_OK &&
           !tree_is_done(tree_plan_level(records->grid, axis, MERGE_FAN).records, axis))
        merge_level(op, records, axis);
}

/* One bit per record_kind. */
static unsigned kinds_for(uint32_t statistics, bool floats, bool skip_nan)
{
    unsigned kinds = 0;
    if (statistics & (FRAGMA_STAT_SUM | FRAGMA_STAT_MEAN))
        kinds |= 1U << RECORD_SUM;
    if (statistics & (FRAGMA_STAT_VAR | FRAGMA_STAT_STD))
        kinds |= 1U << RECORD_SUM | 1U << RECORD_COUNTS | 1U << RECORD_SPREAD;
    if (statistics & (FRAGMA_STAT_MIN | FRAGMA_STAT_ARGMIN))
        kinds |= 1U << RECORD_LOWEST;
    if (statistics & (FRAGMA_STAT_MAX | FRAGMA_STAT_ARGMAX))
        kinds |= 1U << RECORD_HIGHEST;
    const uint32_t counted =
        FRAGMA_STAT_NANS | FRAGMA_STAT_INFS |
        (skip_nan ? FRAGMA_STAT_SUM | FRAGMA_STAT_MEAN | FRAGMA_STAT_COUNT : 0);
    if (!kinds || (floats && (statistics & counted)))
        kinds |= 1U << RECORD_COUNTS;
    return kinds;
}

static struct shader *first_shader(struct op *op, struct shape shape,
                                   const struct tree_series *series, unsigned kinds,
                                   enum layout layout)
{
    return op_shader(op, "reduce/first.glsl",
                     "#define KIND %d\n#define BYTES %zu\n#define ELEMENT_BYTES %zu\n"
                     "#define BATCH %d\n#define LANES %d\n#define SOFTWARE %d\n"
                     "#define SUM %u\n#define COUNTS %u\n#define SPREAD %u\n"
                     "#define LOWEST %u\n#define HIGHEST %u\n"
                     "#define PIXELS %d\n#define SAMPLER %s\n",
                     (int)value_kind(shape.type), fragma_type_size(shape.type),
                     series->turn > 1 ? shape_pixel_bytes(shape) : 0, series->turn * series->lanes,
                     series->lanes, op->limits.software, kinds >> RECORD_SUM & 1,
                     kinds >> RECORD_COUNTS & 1, kinds >> RECORD_SPREAD & 1,
                     kinds >> RECORD_LOWEST & 1, kinds >> RECORD_HIGHEST & 1, series->pixels,
                     layout_sampler(shape.type, layout));
}

static void first_pass(struct op *op, struct store *source, fragma_collapse axis, unsigned kinds,
                       struct records *records)
{
    const struct shape shape = store_shape(source);
    int outputs = 0;
    for (int kind = 0; kind < RECORD_KINDS; kind++)
        outputs += (int)(kinds >> kind & 1);
    const enum layout layout = layout_choose(op, source);
    const struct tree_series series = reduce_plan_series(op, shape, axis, outputs, layout);
    const int row_step = axis == FRAGMA_COLLAPSE_ALL ? shape.width : axis == FRAGMA_COLLAPSE_Y;
    struct pass_desc pass = {
        .shader = first_shader(op, shape, &series, kinds, layout),
        .inputs = {{"source", source, layout,
                    tree_series_footprint(&series, fragma_type_size(shape.type))}},
        .uniforms = {SERIES_UNIFORMS(shape, series), UNIFORM_INTS("skip_nan", records->skip_nan),
                     UNIFORM_INTS("index_steps", axis != FRAGMA_COLLAPSE_Y, row_step)},
        .work = series.lanes * MIN(series.length, series.down ? shape.height : shape.width),
        .any_storage = true};
    struct pass_output *output = pass.outputs;
    for (int kind = 0; kind < RECORD_KINDS; kind++) {
        if (kinds >> kind & 1) {
            records->stores[kind] = records_scratch(op, series.records);
            *output++ = (struct pass_output){
                .store = records->stores[kind], .layout = LAYOUT_PACKED, .block_x = series.lanes};
        }
    }
    records->grid = series.records;
    op_pass(op, &pass);
}

/* A first pass for the plain sums of a large array of f32 down its columns. Returns false, having
 * added nothing, where it does not apply. */
static bool sum_columns(struct op *op, struct store *source, struct records *records)
{
    enum {
        CELLS = 4, /* As in the shader. */
        SHORTEST = 128,
        LONGEST = 1024,
        ENOUGH_FRAGMENTS = 4096,
        FEWEST_CELLS = 1 << 16
    };
    const struct shape shape = store_shape(source);
    const struct rect grid = layout_grid(shape, LAYOUT_PACKED);
    const int length = (int)CLAMP(rect_area(grid) / CELLS / ENOUGH_FRAGMENTS, SHORTEST, LONGEST);
    if (!op->limits.in_place || shape.type != FRAGMA_F32 || grid.width < CELLS ||
        grid.height < SHORTEST || grid.height > INT32_MAX / 2 || rect_area(grid) < FEWEST_CELLS ||
        op_prefers_pixels(op, source) || CELLS * length > op->limits.max_footprint)
        return false;
    records->grid =
        (struct tree_grid){shape.width, divide_up(shape.height, length), shape.channels};
    records->stores[RECORD_SUM] = records_scratch(op, records->grid);
    op_pass(op, &(struct pass_desc){
                    .shader = op_shader(op, "reduce/columns.glsl", "%s", ""),
                    .inputs = {{"source", source, LAYOUT_PACKED, footprint_blocks(CELLS, length)}},
                    .outputs = {{records->stores[RECORD_SUM], LAYOUT_PACKED, 4 * CELLS, 1}},
                    .uniforms = {UNIFORM_INTS("grid", grid.width, grid.height),
                                 UNIFORM_INTS("series_length", length)},
                    .work = CELLS * length,
                    .scatters = true});
    return true;
}

struct records records_begin(struct op *op, struct store *source, uint32_t statistics,
                             bool skip_nan, fragma_collapse axis)
{
    const struct shape shape = store_shape(source);
    const bool floats = type_is_float(shape.type);
    struct records records = {.type = shape.type, .skip_nan = skip_nan && floats};
    if (op->status != FRAGMA_OK)
        return records;
    records.total = (uint64_t)(axis == FRAGMA_COLLAPSE_Y ? 1 : shape.width) *
                    (uint64_t)(axis == FRAGMA_COLLAPSE_X ? 1 : shape.height);

    struct store *flat = axis == FRAGMA_COLLAPSE_ALL ? reduce_flat_view(op, source) : NULL;
    source = flat ? flat : source;
    unsigned kinds = kinds_for(statistics, floats, skip_nan);
    if (axis == FRAGMA_COLLAPSE_Y && kinds == 1U << RECORD_SUM && sum_columns(op, source, &records))
        return records;
    if (kinds == (1U << RECORD_KINDS) - 1 && op->limits.max_outputs < RECORD_KINDS) {
        first_pass(op, source, axis, 1U << RECORD_HIGHEST, &records);
        kinds &= ~(1U << RECORD_HIGHEST);
    }
    first_pass(op, source, axis, kinds, &records);
    return records;
}

struct records records_gather(struct op *op, struct store *source, uint32_t statistics,
                              bool skip_nan, fragma_collapse axis)
{
    struct records records = records_begin(op, source, statistics, skip_nan, axis);
    records_merge(op, &records, axis);
    return records;
}
