/* Dot products: a first pass of their own, and from there on a sum. */
#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "ops/reduce.h"
#include "ops/reduce_records.h"

static fragma_status check_shapes(struct shape a, struct shape b)
{
    if (a.width != b.width || a.height != b.height || a.channels != b.channels)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a dot product needs equal shapes, not %s and %s",
                    shape_name(a).text, shape_name(b).text);
    if ((int64_t)a.width * a.channels > INT32_MAX)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "the rows of %s are too long for a dot product",
                    shape_name(a).text);
    return FRAGMA_OK;
}

static struct records sum_products(struct op *op, struct store *a, struct store *b)
{
    struct records records = {.type = FRAGMA_F64};
    if (op->status != FRAGMA_OK)
        return records;
    struct store *flat_a = reduce_flat_view(op, a), *flat_b = reduce_flat_view(op, b);
    if (flat_a && flat_b &&
        (int64_t)store_shape(flat_a).width * store_shape(a).channels <= INT32_MAX) {
        a = flat_a;
        b = flat_b;
    }

    /* Channels are just more values, and the wider type sets the length of a series. */
    const struct shape a_shape = store_shape(a), b_shape = store_shape(b);
    const size_t a_bytes = fragma_type_size(a_shape.type), b_bytes = fragma_type_size(b_shape.type);
    const bool pixels =
        MAX(a_bytes, b_bytes) < 8 && (op_prefers_pixels(op, a) || op_prefers_pixels(op, b));
    const enum layout layout = pixels ? LAYOUT_PIXELS : LAYOUT_PACKED;
    const struct shape values = {a_shape.width * a_shape.channels, a_shape.height, 1,
                                 a_bytes > b_bytes ? a_shape.type : b_shape.type};
    const struct shape shape = pixels ? a_shape : values;
    const struct tree_series series = reduce_plan_series(op, shape, FRAGMA_COLLAPSE_ALL, 1, layout);
    records.grid =
        (struct tree_grid){series.records.width * shape.channels, series.records.height, 1};
    records.stores[RECORD_SUM] = records_scratch(op, records.grid);
    const struct pass_desc pass = {
        .shader =
            op_shader(op, "reduce/dot.glsl",
                      "#define A_KIND %d\n#define A_BYTES %zu\n#define A_SAMPLER %s\n"
                      "#define B_KIND %d\n#define B_BYTES %zu\n#define B_SAMPLER %s\n"
                      "#define SOFTWARE %d\n#define PIXELS %d\n",
                      (int)value_kind(a_shape.type), a_bytes, layout_sampler(a_shape.type, layout),
                      (int)value_kind(b_shape.type), b_bytes, layout_sampler(b_shape.type, layout),
                      op->limits.software, pixels),
        .inputs = {{"a", a, layout, tree_series_footprint(&series, a_bytes)},
                   {"b", b, layout, tree_series_footprint(&series, b_bytes)}},
        .outputs = {{records.stores[RECORD_SUM], LAYOUT_PACKED}},
        .uniforms = {SERIES_UNIFORMS(shape, series)},
        .work = 2 * MIN(series.length, series.down ? shape.height : shape.width),
        .any_storage = true};
    op_pass(op, &pass);
    return records;
}

static fragma_status write_dot(const struct host_call *call)
{
    *(double *)call->data = (double)record_real(call->inputs[0]);
    return FRAGMA_OK;
}

fragma_status fragma_dot(fragma_array *a, fragma_array *b, const fragma_dot_desc *desc, double *dot)
{
    REQUIRE(a);
    REQUIRE(b);
    REQUIRE(dot);
    fragma_dot_desc options;
    TRY(READ_DESC(options, desc));
    TRY(check_shapes(array_shape(a), array_shape(b)));
    if (options.into || options.type)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "into and type need fragma_dot_to_array");

    struct op op;
    TRY(op_begin(&op, fragma_array_context(a), options.job));
    struct store *left = op_input(&op, a), *right = op_input(&op, b);
    struct records records = sum_products(&op, left, right);
    records_merge(&op, &records, FRAGMA_COLLAPSE_ALL);
    op_host(&op, &(struct host_desc){
                     .function = write_dot, .data = dot, .inputs = {records.stores[RECORD_SUM]}});
    return op_end(&op);
}

static bool is_narrow_float(const fragma_array *array)
{
    return array_shape(array).type == FRAGMA_F16 || array_shape(array).type == FRAGMA_F32;
}

fragma_status fragma_dot_to_array(fragma_array *a, fragma_array *b, const fragma_dot_desc *desc,
                                  fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(a);
    REQUIRE(b);
    fragma_dot_desc options;
    TRY(READ_DESC(options, desc));
    TRY(check_shapes(array_shape(a), array_shape(b)));
    struct shape shape = {1, 1, 1, options.type};
    if (!shape.type && options.into)
        shape.type = array_shape(options.into).type;
    if (!shape.type)
        shape.type = is_narrow_float(a) && is_narrow_float(b) ? FRAGMA_F32 : FRAGMA_F64;
    TRY(shape_check(shape));

    struct op op;
    TRY(op_begin(&op, fragma_array_context(a), options.job));
    struct store *left = op_input(&op, a), *right = op_input(&op, b);
    struct store *target = op_result(&op, shape, FRAGMA_ALPHA_NONE, options.into, result);
    records_finish(&op, sum_products(&op, left, right), FRAGMA_STAT_SUM, FRAGMA_COLLAPSE_ALL,
                   target);
    return op_end(&op);
}
