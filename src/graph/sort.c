#include "graph/sort.h"

#include "base/numbers.h"
#include "base/status.h"
#include "graph/gather.h"
#include "graph/keys.h"
#include "graph/maps.h"
#include "graph/table.h"
#include "graph/views.h"
#include "ops/order/order.h"

bool build_check_rows(struct builder *builder, const fragma_node *node, int64_t rows)
{
    if (!builder->status && rows > INT32_MAX / 2)
        builder->status = FAIL(FRAGMA_ERROR_UNSUPPORTED,
                               "the shape %s has over 2^30 lines to put in order; take it in parts",
                               dims_name(&node->spec.dims).text);
    return !builder->status;
}

static void record_sort(struct opaque_call *call)
{
    call->results[0] = order_sort(call->op, call->operands[0], *(const int *)call->data);
}

static fragma_node *padded(struct builder *builder, fragma_node *lines, int64_t length,
                           int64_t value)
{
    const struct dims rest = {2, {lines->spec.dims.sides[0], length - lines->spec.dims.sides[1]}};
    fragma_node *filler = build_bits(builder, lines->spec.type, (uint64_t)value);
    return build_concatenate(builder, NODES(lines, build_broadcast(builder, filler, &rest)), 1);
}

/* Keys and tags as (lines, length, 2). A tag is twice the place, and the sign of a float. */
static fragma_node *as_items(struct builder *builder, fragma_node *lines, int64_t length,
                             bool descending)
{
    const struct dims dims = {2, {lines->spec.dims.sides[0], length}};
    fragma_node *keys = padded(builder, build_keys(builder, lines, descending), length, INT64_MAX);
    fragma_node *signs = build_bits(builder, FRAGMA_I64, 0);
    if (type_is_float(lines->spec.type))
        signs = padded(builder, build_function(builder, "signbit", &lines, 1), length, 0);
    fragma_node *tags = build_broadcast(
        builder, build_scaled_sum(builder, signs, 2, build_coordinate(builder, &dims, 1)), &dims);
    return build_concatenate(
        builder, NODES(build_new_axis(builder, keys, 2), build_new_axis(builder, tags, 2)), 2);
}

static fragma_node *part_of(struct builder *builder, fragma_node *items, int part,
                            const struct dims *dims)
{
    struct view view = view_of_all(items);
    view.dims.sides[1] = dims->sides[dims->rank - 1];
    view.dims.sides[2] = 1;
    view.axes[2].offset = part;
    return build_reshape(builder, build_view(builder, items, &view), dims);
}

static struct sorted from_items(struct builder *builder, fragma_node *items, fragma_node *like,
                                bool descending)
{
    static const struct primitive with_sign = {"sign", "with_sign_bit($0, to_int($1))", 4,
                                               .by_bits = true};
    const struct dims *dims = &like->spec.dims;
    fragma_node *tags = part_of(builder, items, 1, dims);
    tags->range = (struct range){0, 0x1p62};
    struct sorted sorted = {.keys = part_of(builder, items, 0, dims)};
    sorted.places = build_map(builder, &map_right_shift, FRAGMA_I64, false,
                              NODES(tags, build_bits(builder, FRAGMA_I64, 1)));
    sorted.places->range = (struct range){0, (double)dims->sides[dims->rank - 1] - 1};
    sorted.values = build_key_values(builder, sorted.keys, like, descending);
    if (type_is_float(like->spec.type))
        sorted.values =
            build_map(builder, &with_sign, like->spec.type, false, NODES(sorted.values, tags));
    return sorted;
}

struct sorted build_sort(struct builder *builder, fragma_node *node, bool descending)
{
    static const struct opaque kind = {"sort", record_sort};
    const struct dims *dims = &node->spec.dims;
    const struct op_limits limits = op_limits_of(builder->context);
    const int64_t length = builder->status ? 0 : dims->sides[dims->rank - 1];
    const int64_t lines = dims_product(dims, 0, dims->rank - 1);
    const int64_t row = CLAMP(length, 1, order_longest_row(&limits));
    const int64_t rows = (length + row - 1) / row;
    if (length < 2 || !lines || !build_check_rows(builder, node, lines * rows))
        return (struct sorted){node,
                               build_broadcast(builder, build_bits(builder, FRAGMA_I64, 0), dims),
                               build_keys(builder, node, descending)};
    fragma_node *items =
        as_items(builder, build_reshape(builder, node, &(struct dims){2, {lines, length}}),
                 rows * row, descending);
    const struct dims by_line = items->spec.dims;
    const struct array_spec spec = {{3, {lines * rows, row, 2}}, FRAGMA_I64};
    int line_rows = (int)rows;
    items = build_opaque(builder, &kind, &line_rows, sizeof line_rows, &spec,
                         NODES(build_reshape(builder, items, &spec.dims)));
    return from_items(builder, build_reshape(builder, items, &by_line), node, descending);
}
