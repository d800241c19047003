/* One statistic as an array, finished on the device. */
#include "ops/reduce.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/reduce_records.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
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

static struct shader *finish_shader(struct op *op, const struct records *records,
                                    fragma_statistic statistic, bool merges,
                                    struct pass_output output)
{
    char pixel[32] = "";
    if (output.layout == LAYOUT_PIXELS)
        (void)snprintf(pixel, sizeof pixel, "#define PIXEL %s\n",
                       vector_name(store_shape(output.store).type, 4));
    return op_shader(
        op, "reduce/finish.glsl", "#define EXACT %d\n#define DIVIDES %d\n#define MERGES %d\n%s%s",
        statistic == FRAGMA_STAT_COUNT && !type_is_float(store_shape(output.store).type),
        (statistic & (FRAGMA_STAT_MEAN | SPREAD_STATISTICS)) != 0, merges, pixel,
        merges ? records_merge_macros(records->type, kind_of(statistic)).text
               : "#define SUM_KIND FLOAT\n");
}

/* `misfits` may be NULL. */
static void finish_pass(struct op *op, const struct records *records, fragma_statistic statistic,
                        struct pass_output output, struct store *misfits)
{
    struct store *own = records->stores[kind_of(statistic)];
    struct store *sums = records->stores[RECORD_SUM], *counts = records->stores[RECORD_COUNTS];
    const struct shape shape = store_shape(output.store);
    const struct tree_grid grid = records->grid;
    const bool merges = grid.width != shape.width || grid.height != shape.height;
    const int values =
        output.layout == LAYOUT_PIXELS ? shape.channels : 16 / (int)fragma_type_size(shape.type);
    const struct footprint footprint = merges ? (struct footprint){0} : footprint_blocks(values, 1);
    const struct pass_desc pass = {
        .shader = finish_shader(op, records, statistic, merges, output),
        .inputs = {{"records", own, LAYOUT_PACKED, footprint},
                   {"sums", sums ? sums : own, LAYOUT_PACKED, footprint},
                   {"counts", counts ? counts : own, LAYOUT_PACKED, footprint}},
        .outputs = {output, {misfits, LAYOUT_PACKED}},
        .uniforms = {UNIFORM_INTS("statistic", (int32_t)statistic),
                     UNIFORM_TYPE("type", records->type), UNIFORM_TYPE("result_type", shape.type),
                     UNIFORM_INTS("skip_nan", records->skip_nan),
                     UNIFORM_INTS("has_counts", counts != NULL),
                     UNIFORM_INTS("highest", kind_of(statistic) == RECORD_HIGHEST),
                     UNIFORM_UINTS("total", (uint32_t)records->total,
                                   (uint32_t)(records->total >> 32)),
                     UNIFORM_INTS("extent", grid.width, grid.height),
                     UNIFORM_INTS("channels", grid.channels)},
        .work = values * (32 + (merges ? 2 * grid.width * grid.height : 0)),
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
               (type_is_signed_integer(type) || !records->skip_nan || (statistic & COUNTS));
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

static void check_misfits(struct op *op, struct records *misfits, fragma_type target)
{
    records_merge(op, misfits, FRAGMA_COLLAPSE_ALL);
    fragma_type *type = op_allocate(op, sizeof *type);
    if (!type)
        return;
    *type = target;
    op_host(op, &(struct host_desc){.function = refuse_misfits,
                                    .data = type,
                                    .inputs = {misfits->stores[RECORD_SUM]}});
}

void records_finish(struct op *op, struct records records, fragma_statistic statistic,
                    fragma_collapse axis, struct store *target)
{
    /* The last level of spreads takes too many iterations to share a fragment. */
    if (axis == FRAGMA_COLLAPSE_ALL && !records.stores[RECORD_SPREAD])
        records_merge_nearly(op, &records);
    else
        records_merge(op, &records, axis);
    if (op->status != FRAGMA_OK)
        return;
    const struct shape shape = store_shape(target);
    const struct pass_output output = {target, .layout = layout_choose(op, target)};
    const struct rect cells = layout_grid(shape, output.layout);
    struct records misfits = {.grid = {cells.width, cells.height, 1}, .type = FRAGMA_U32};
    if (!surely_fits(&records, statistic, shape.type))
        misfits.stores[RECORD_SUM] = records_scratch(op, misfits.grid);
    finish_pass(op, &records, statistic, output, misfits.stores[RECORD_SUM]);
    if (misfits.stores[RECORD_SUM])
        check_misfits(op, &misfits, shape.type);
}

void op_reduce(struct op *op, struct store *source, fragma_statistic statistic, bool skip_nan,
               fragma_collapse axis, struct store *target)
{
    records_finish(op, records_begin(op, source, statistic, skip_nan, axis), statistic, axis,
                   target);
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
