/* One statistic as an array, finished on the device. */
#include "ops/reduce.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/reduce_records.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum {
    LOWEST_STATISTICS = FRAGMA_STAT_MIN | FRAGMA_STAT_ARGMIN,
    HIGHEST_STATISTICS = FRAGMA_STAT_MAX | FRAGMA_STAT_ARGMAX,
    SPREAD_STATISTICS = FRAGMA_STAT_VAR | FRAGMA_STAT_STD,
    POSITIONS = FRAGMA_STAT_ARGMIN | FRAGMA_STAT_ARGMAX,
    COUNTS = FRAGMA_STAT_COUNT | FRAGMA_STAT_NANS | FRAGMA_STAT_INFS
};

static enum record_kind kind_of(fragma_statistic statistic)
{
    if (statistic & LOWEST_STATISTICS)
        return RECORD_LOWEST;
    if (statistic & HIGHEST_STATISTICS)
        return RECORD_HIGHEST;
    if (statistic & SPREAD_STATISTICS)
        return RECORD_SPREAD;
    return statistic & COUNTS ? RECORD_COUNTS : RECORD_SUM;
}

static void finish_pass(struct op *op, const struct records *records, fragma_statistic statistic,
                        fragma_type type, bool audit, struct store *target)
{
    struct store *own = records->stores[kind_of(statistic)];
    struct store *sums = records->stores[RECORD_SUM], *counts = records->stores[RECORD_COUNTS];
    const int per_cell = 16 / (int)fragma_type_size(type);
    const struct footprint footprint = footprint_blocks(per_cell, 1);
    const struct pass_desc pass = {
        .shader = op_shader(op, "reduce/finish.glsl", "#define DIVIDES %d\n",
                            (statistic & (FRAGMA_STAT_MEAN | SPREAD_STATISTICS)) != 0),
        .inputs = {{"records", own, LAYOUT_WORDS, footprint},
                   {"sums", sums ? sums : own, LAYOUT_WORDS, footprint},
                   {"counts", counts ? counts : own, LAYOUT_WORDS, footprint}},
        .outputs = {{target, LAYOUT_WORDS}},
        .uniforms = {UNIFORM_INTS("statistic", (int32_t)statistic),
                     UNIFORM_TYPE("type", records->type), UNIFORM_TYPE("result_type", type),
                     UNIFORM_INTS("skip_nan", records->skip_nan),
                     UNIFORM_INTS("has_counts", counts != NULL),
                     UNIFORM_UINTS("total", (uint32_t)records->total,
                                   (uint32_t)(records->total >> 32)),
                     UNIFORM_INTS("row_values", records->grid.width * records->grid.channels),
                     UNIFORM_INTS("audit", audit)},
        .work = 32 * per_cell,
        .any_storage = true};
    op_pass(op, &pass);
}

/* Whether the types and the count alone show that every result fits. */
static bool surely_fits(const struct records *records, fragma_statistic statistic, fragma_type type)
{
    if (type_is_float(type))
        return true;
    const double total = (double)records->total;
    if (statistic & (POSITIONS | COUNTS))
        return total < ldexp(1, type_magnitude_bits(type)) &&
               (type_is_signed_integer(type) || !records->skip_nan);
    if (type_is_float(records->type) || statistic == FRAGMA_STAT_VAR)
        return false;
    /* The deviation of a signed type can round up to just past its largest value. */
    const double terms = statistic == FRAGMA_STAT_SUM   ? total
                         : statistic == FRAGMA_STAT_STD ? 2
                                                        : 1;
    return type_holds_sums(type, terms, records->type);
}

static fragma_status refuse_misfits(const struct host_call *call)
{
    uint64_t misfits;
    memcpy(&misfits, call->inputs[0], sizeof misfits);
    if (misfits == 0)
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_OVERFLOW,
                "overflow: %s cannot hold %" PRIu64 " of the results; ask for a wider type, or f64",
                fragma_type_name(*(const fragma_type *)call->data), misfits);
}

static void audit_results(struct op *op, const struct records *records, fragma_statistic statistic,
                          struct shape shape)
{
    const struct rect cells = layout_grid(shape, LAYOUT_WORDS);
    struct records misfits = {.grid = {cells.width, cells.height, 1}, .type = FRAGMA_U32};
    misfits.stores[RECORD_SUM] = records_scratch(op, misfits.grid);
    finish_pass(op, records, statistic, shape.type, true, misfits.stores[RECORD_SUM]);
    records_merge(op, &misfits, FRAGMA_COLLAPSE_ALL);
    fragma_type *type = op_allocate(op, sizeof *type);
    if (!type)
        return;
    *type = shape.type;
    op_host(op, &(struct host_desc){.function = refuse_misfits,
                                    .data = type,
                                    .inputs = {misfits.stores[RECORD_SUM]}});
}

void records_finish(struct op *op, const struct records *records, fragma_statistic statistic,
                    struct store *target)
{
    if (op->status != FRAGMA_OK)
        return;
    const struct shape shape = store_shape(target);
    if (!surely_fits(records, statistic, shape.type))
        audit_results(op, records, statistic, shape);
    finish_pass(op, records, statistic, shape.type, false, target);
}

void op_reduce(struct op *op, struct store *source, fragma_statistic statistic, bool skip_nan,
               fragma_collapse axis, struct store *target)
{
    const struct records records = records_gather(op, source, statistic, skip_nan, axis);
    records_finish(op, &records, statistic, target);
}

static fragma_type default_type(fragma_statistic statistic, fragma_type input)
{
    if (statistic & (FRAGMA_STAT_MIN | FRAGMA_STAT_MAX))
        return input;
    if (statistic & (POSITIONS | COUNTS))
        return FRAGMA_I64;
    if (statistic == FRAGMA_STAT_SUM && !type_is_float(input))
        return input == FRAGMA_U64 ? FRAGMA_U64 : FRAGMA_I64;
    return input == FRAGMA_F16 || input == FRAGMA_F32 ? FRAGMA_F32 : FRAGMA_F64;
}

fragma_status fragma_reduce_to_array(fragma_array *array, const fragma_reduce_desc *desc,
                                     fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(array);
    fragma_reduce_desc options;
    TRY(READ_DESC(options, desc));
    TRY(reduce_check_axis(options.axis));
    if (options.statistics > ALL_STATISTICS || options.statistics & (options.statistics - 1))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an array holds one statistic, and %#x is not one",
                    options.statistics);
    const fragma_statistic statistic = MAX(options.statistics, FRAGMA_STAT_SUM);

    struct shape shape = reduce_collapse(array_shape(array), options.axis);
    shape.type =
        options.into ? array_shape(options.into).type : default_type(statistic, shape.type);
    shape.type = options.type ? options.type : shape.type;
    TRY(shape_check(shape));
    const bool is_colour = statistic & (FRAGMA_STAT_MEAN | FRAGMA_STAT_MIN | FRAGMA_STAT_MAX);

    struct op op;
    TRY(op_begin(&op, fragma_array_context(array), options.job));
    struct store *source = op_input(&op, array);
    struct store *target = op_result(&op, shape, is_colour ? array_alpha(array) : FRAGMA_ALPHA_NONE,
                                     options.into, result);
    op_reduce(&op, source, statistic, options.skip_nan != 0, options.axis, target);
    return op_end(&op);
}
