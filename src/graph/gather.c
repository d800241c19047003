#include "graph/gather.h"

#include "base/numbers.h"
#include "base/status.h"
#include "graph/checks.h"
#include "graph/maps.h"
#include "graph/types.h"
#include "graph/views.h"
#include "ops/order/order.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static fragma_node *whole_number(struct builder *builder, int64_t value)
{
    return build_bits(builder, FRAGMA_I64, (uint64_t)value);
}

fragma_node *build_scaled_sum(struct builder *builder, fragma_node *a, int64_t factor,
                              fragma_node *b)
{
    b = build_cast(builder, b, FRAGMA_I64);
    if (factor != 1)
        b = build_map(builder, &map_multiply, FRAGMA_I64, false,
                      NODES(b, whole_number(builder, factor)));
    if (a->kind == NODE_CONSTANT && !a->as.constant.bits)
        return b;
    return build_map(builder, &map_add, FRAGMA_I64, false,
                     NODES(build_cast(builder, a, FRAGMA_I64), b));
}

void build_unravel(struct builder *builder, fragma_node *places, const struct dims *dims,
                   fragma_node **coordinates)
{
    static const struct primitive narrow = {"unravel", "index_quotient($0, $1)", 16};
    static const struct primitive wide = {"unravel", "index_quotient($0, $1)", 200, 90};
    for (int axis = dims->rank - 1; axis > 0; axis--) {
        const int64_t side = MAX(dims->sides[axis], 1);
        fragma_node *outer =
            build_map(builder, places->range.high < 0x1p30 && side < 1 << 30 ? &narrow : &wide,
                      FRAGMA_I64, false, NODES(places, whole_number(builder, side)));
        outer->range = (struct range){0, floor(fmax(places->range.high, 0) / (double)side)};
        coordinates[axis] = build_scaled_sum(builder, places, -side, outer);
        coordinates[axis]->range = (struct range){0, (double)side - 1};
        places = outer;
    }
    if (dims->rank)
        coordinates[0] = places;
}

/* Of the axes from `first` up to `end`. */
static fragma_node *ravel_axes(struct builder *builder, fragma_node *const *coordinates,
                               const struct dims *dims, int first, int end)
{
    fragma_node *place = whole_number(builder, 0);
    for (int axis = first; axis < end; axis++)
        if (dims->sides[axis] > 1)
            place = build_scaled_sum(builder, place, dims_product(dims, axis + 1, end),
                                     coordinates[axis]);
    return place;
}

fragma_node *build_ravel(struct builder *builder, fragma_node *const *coordinates,
                         const struct dims *dims)
{
    return ravel_axes(builder, coordinates, dims, 0, dims->rank);
}

/* The rows and the columns of a store with rows of this length. */
static void locate(struct builder *builder, fragma_node *const *coordinates,
                   const struct dims *dims, int64_t row, fragma_node *places[2])
{
    int split = dims->rank;
    while (split && dims_product(dims, split, dims->rank) < row)
        split--;
    if (dims_product(dims, split, dims->rank) == row) {
        places[0] = ravel_axes(builder, coordinates, dims, 0, split);
        places[1] = ravel_axes(builder, coordinates, dims, split, dims->rank);
    } else {
        build_unravel(builder, build_ravel(builder, coordinates, dims),
                      &(struct dims){2, {dims_count(dims) / row, row}}, places);
    }
}

static void record_gather(struct opaque_call *call)
{
    call->results[0] =
        order_gather(call->op, call->operands[0], call->operands[1], call->operands[2]);
}

/* `own` is the shape in which the coordinates see the table. */
static fragma_node *gather_as(struct builder *builder, fragma_node *table, const struct dims *own,
                              fragma_node *const *coordinates, const struct dims *dims)
{
    static const struct opaque in_slabs = {"take", record_gather};
    const fragma_type type = table->spec.type;
    struct shape shape;
    if (table->kind == NODE_RESHAPE)
        table = table->operands[0];
    if (!dims_count(dims) || !node_count(table) || builder->status ||
        !build_check(builder, dims_storage(&table->spec.dims, type, &shape)))
        return build_broadcast(builder, build_constant(builder, type, 0), dims);
    fragma_node *operands[3] = {table};
    locate(builder, coordinates, own, (int64_t)shape.width * shape.channels, &operands[1]);
    for (int i = 1; i < 3; i++)
        operands[i] = build_broadcast(builder, build_cast(builder, operands[i], FRAGMA_I32), dims);
    const int64_t cells = (int64_t)rect_area(layout_grid(shape, LAYOUT_PACKED));
    fragma_node *node = cells <= op_limits_of(builder->context).max_window
                            ? build_node(builder, NODE_GATHER, type, dims, operands, 3)
                            : build_opaque(builder, &in_slabs, NULL, 0,
                                           &(struct array_spec){*dims, type}, operands, 3);
    node->range = table->range;
    node->precise = table->precise;
    node->spec.alpha = FRAGMA_ALPHA_NONE;
    return node;
}

fragma_node *build_gather(struct builder *builder, fragma_node *table,
                          fragma_node *const *coordinates, const struct dims *dims)
{
    return gather_as(builder, table, &table->spec.dims, coordinates, dims);
}

fragma_node *build_gather_flat(struct builder *builder, fragma_node *table, fragma_node *places)
{
    return gather_as(builder, table, &(struct dims){1, {node_count(table)}}, &places,
                     &places->spec.dims);
}

fragma_node *checked_indices(struct call *call, int parameter, fragma_node *indices, int axis,
                             int64_t side)
{
    struct builder *builder = call->builder;
    if (!node_count(indices))
        return build_cast(builder, indices, FRAGMA_I64);
    if (!type_is_integer(indices->spec.type))
        return call_fail(call, parameter, "indices must be integers, not %s",
                         fragma_type_name(indices->spec.type));
    if (!side)
        return call_fail(call, parameter, "axis %d is empty, so no index is in bounds", axis);
    struct limits limits = {(double)-side, (double)side - 1, "index"};
    (void)snprintf(limits.complaint, sizeof limits.complaint,
                   "is out of bounds for axis %d with size %" PRId64, axis, side);
    indices = build_cast(builder, checked_within(call, parameter, indices, &limits), FRAGMA_I64);
    if (indices->range.low >= 0)
        return indices;
    fragma_node *negative =
        build_test(builder, &map_less, NODES(indices, whole_number(builder, 0)));
    indices =
        build_select(builder, negative,
                     build_scaled_sum(builder, whole_number(builder, side), 1, indices), indices);
    indices->range = (struct range){0, limits.high};
    return indices;
}
