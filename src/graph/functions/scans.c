/* Running sums, through fragma_scan(), and running products. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

#include <fragma/scan.h>

enum { MULTIPLIES = 1, SKIPS_NAN = 2 };

static void record_scan(struct opaque_call *call)
{
    const fragma_scan_axis *axis = call->data;
    const fragma_scan_desc *desc =
        FRAGMA_DESC(scan, .job = call->op->job, .axis = *axis, .type = call->node->spec.type);
    fragma_array *result = NULL;
    op_check(call->op, fragma_scan(call->arrays[0], desc, &result));
    opaque_take(call, 0, result);
}

/* Along the rows or down the columns of a picture, or through a line of any length. */
static fragma_node *scan(struct builder *builder, fragma_node *x, struct dims dims,
                         fragma_scan_axis axis, fragma_type type)
{
    static const struct opaque kind = {"cumsum", record_scan};
    const struct dims own = x->spec.dims;
    x = build_reshape(builder, x, &dims);
    x = build_opaque(builder, &kind, &axis, sizeof axis, &(struct array_spec){dims, type}, &x, 1);
    return build_reshape(builder, x, &own);
}

static fragma_node *sums_along(struct builder *builder, fragma_node *x, int axis, fragma_type type)
{
    const struct dims *dims = &x->spec.dims;
    const int64_t outer = dims_product(dims, 0, axis), length = dims->sides[axis];
    const int64_t inner = dims_product(dims, axis + 1, dims->rank);
    struct shape rows;
    if (outer == 1 && inner == 1 && length > INT32_MAX &&
        build_check(builder, dims_storage(dims, type, &rows)))
        return scan(builder, x, (struct dims){2, {rows.height, rows.width}}, FRAGMA_SCAN_FLAT,
                    type);
    if (inner <= 4)
        return scan(builder, x, (struct dims){inner > 1 ? 3 : 2, {outer, length, inner}},
                    FRAGMA_SCAN_X, type);
    if (outer == 1)
        return scan(builder, x, (struct dims){2, {length, inner}}, FRAGMA_SCAN_Y, type);
    x = sums_along(builder, build_move_axis(builder, x, axis, 0), 0, type);
    return build_move_axis(builder, x, 0, axis);
}

static fragma_node *running_sum(struct builder *builder, fragma_node *x, int axis, fragma_type type)
{
    if (type_is_float(type)) {
        const fragma_type work = type == FRAGMA_F64 ? type : FRAGMA_F32;
        x = build_cast(builder, build_cast(builder, x, type), work);
        return build_cast(builder, sums_along(builder, x, axis, work), type);
    }
    const double length = (double)x->spec.dims.sides[axis];
    const struct range range = {MIN(x->range.low, 0) * length, MAX(x->range.high, 0) * length};
    const bool small = range.low >= -0x1p52 && range.high <= 0x1p52;
    const fragma_type wide = x->spec.type == FRAGMA_U64 ? FRAGMA_U64 : FRAGMA_I64;
    x = build_cast(builder, x, small ? type_holding(x->range.low, x->range.high) : wide);
    x = sums_along(builder, x, axis, small ? FRAGMA_I64 : wide);
    if (small && x->kind == NODE_OPAQUE)
        x->range = range;
    return rules_are_exact(builder) ? build_checked_cast(builder, x, type)
                                    : build_cast(builder, x, type);
}

/* `width` elements of `value`, and then the node. */
static fragma_node *prefixed(struct builder *builder, fragma_node *x, int axis, int64_t width,
                             double value)
{
    struct dims dims = x->spec.dims;
    dims.sides[axis] = width;
    fragma_node *prefix =
        build_broadcast(builder, build_constant(builder, x->spec.type, value), &dims);
    return build_concatenate(builder, NODES(prefix, x), axis);
}

/* Each round doubles the stretch that an element's product covers. */
static fragma_node *running_product(struct builder *builder, fragma_node *x, int axis,
                                    fragma_type type)
{
    const int64_t length = x->spec.dims.sides[axis];
    x = build_cast(builder, x, type);
    for (int64_t reach = 1; reach < length; reach *= 2) {
        fragma_node *earlier = build_slice(builder, x, axis, 0, length - reach, EDGE_NEVER);
        x = build_arithmetic(builder, &map_multiply, x, prefixed(builder, earlier, axis, reach, 1));
    }
    return build_checked_cast(builder, x, type);
}

static fragma_node *cumulative(struct call *call)
{
    struct builder *builder = call->builder;
    const bool multiplies = call->function->variant & MULTIPLIES;
    fragma_node *x = argument_array(call, 0);
    const fragma_type type = argument_type(call, 2, rules_total_type(builder, x));
    x = argument_is_none(call, 1) ? build_flatten(builder, x) : x;
    const int axis = argument_is_none(call, 1) ? 0 : argument_axis(call, 1, x->spec.dims.rank);
    if (call->function->variant & SKIPS_NAN && type_is_float(x->spec.type))
        x = build_select(builder, build_test(builder, &map_isnan, &x, 1),
                         build_constant(builder, x->spec.type, multiplies), x);
    if (!argument_is_none(call, 2))
        x = build_astype(builder, x, type);
    if (builder->status || !node_count(x))
        x = build_cast(builder, x, type);
    else
        x = multiplies ? running_product(builder, x, axis, type)
                       : running_sum(builder, x, axis, type);
    return argument_truth(call, 3) ? prefixed(builder, x, axis, 1, multiplies) : x;
}

#define PARAMETERS "a, axis=None, dtype=None, include_initial=False"

static const struct function functions[] = {
    {"cumsum", "cumulative_sum", PARAMETERS, "The running sum.", cumulative},
    {"cumprod", "cumulative_prod", PARAMETERS, "The running product.", cumulative, NULL,
     MULTIPLIES},
    {"nancumsum", "", PARAMETERS, "cumsum, taking NaN as 0.", cumulative, NULL, SKIPS_NAN},
    {"nancumprod", "", PARAMETERS, "cumprod, taking NaN as 1.", cumulative, NULL,
     MULTIPLIES | SKIPS_NAN},
};

const struct family scans_family = {"Running sums and products", functions, COUNT_OF(functions)};
