/* Python's a[...] with integers, slices, None, an ellipsis, arrays of integers and masks. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/gather.h"
#include "graph/keys.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/selection.h"
#include "graph/sort.h"
#include "graph/table.h"
#include "graph/views.h"

static fragma_node *get_item(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const struct selection selection = selection_read(call, 1, &x->spec.dims);
    if (!selection.has_arrays)
        return build_view(call->builder, x, &selection.view);
    fragma_node *coordinates[FRAGMA_MAX_RANK];
    const struct dims dims = selection_locate(call, 1, &selection, x->spec.dims.rank, coordinates);
    return build_gather(call->builder, x, coordinates, &dims);
}

/* Spreads values along an axis to where a run lies, and narrows the mask to those places. */
static fragma_node *scatter_run(struct builder *builder, fragma_node *values, fragma_node **mask,
                                const struct dims *dims, int axis, struct run run)
{
    const int64_t stride = run.step < 0 ? -run.step : run.step, side = dims->sides[axis];
    const int64_t first = run.step < 0 ? run.first + (run.count - 1) * run.step : run.first;
    if (run.step < 0)
        values =
            build_call(builder, "flip", FRAGMA_CALL(FRAGMA_NODE(values), FRAGMA_INTEGER(axis)));
    if (run.count == side)
        return values;
    fragma_node *place =
        build_arithmetic(builder, &map_subtract, build_coordinate(builder, dims, axis),
                         build_integer(builder, first));
    fragma_node *inside = build_function(
        builder, "clip",
        NODES(place, build_integer(builder, 0), build_integer(builder, (run.count - 1) * stride)));
    if (stride > 1) {
        values = build_call(
            builder, "repeat",
            FRAGMA_CALL(FRAGMA_NODE(values), FRAGMA_INTEGER(stride), FRAGMA_INTEGER(axis)));
        inside = build_arithmetic(
            builder, &map_subtract, inside,
            build_arithmetic(builder, &map_remainder, inside, build_integer(builder, stride)));
    }
    *mask = build_test(builder, &map_and,
                       NODES(*mask, build_comparison(builder, &map_equal, place, inside)));
    return build_slice(builder, values, axis, -first, side, EDGE_REPEAT);
}

/* The only index, if that is a mask of this shape. Otherwise NULL. */
static fragma_node *lone_mask(const struct call *call, int parameter, const struct dims *dims)
{
    const fragma_argument *list = &call->parameters[parameter].value;
    fragma_node *node = list->count == 1 && list->as.items->kind == FRAGMA_ARGUMENT_NODE
                            ? list->as.items->as.node
                            : NULL;
    return node && node->spec.type == FRAGMA_BOOL && dims_equal(&node->spec.dims, dims) ? node
                                                                                        : NULL;
}

/* Each element looks itself up among the sorted places. Of those that repeat, the last one counts.
 */
static fragma_node *scatter_by_arrays(struct call *call, int parameter, fragma_node *x,
                                      fragma_node *values, const struct selection *selection)
{
    struct builder *builder = call->builder;
    fragma_node *coordinates[FRAGMA_MAX_RANK];
    const struct dims dims =
        selection_locate(call, parameter, selection, x->spec.dims.rank, coordinates);
    values = build_broadcast(builder, values, &dims);
    if (builder->status || !node_count(values))
        return x;
    fragma_node *places =
        build_broadcast(builder, build_ravel(builder, coordinates, &x->spec.dims), &dims);
    const struct sorted sorted = build_sort(builder, build_flatten(builder, places), false);
    fragma_node *own = build_index(builder, &x->spec.dims);
    fragma_node *found = build_scaled_sum(builder, build_bits(builder, FRAGMA_I64, UINT64_MAX), 1,
                                          build_search(builder, sorted.keys, own, true));
    fragma_node *is_set =
        build_test(builder, &map_equal, NODES(build_gather_flat(builder, sorted.keys, found), own));
    values = build_gather_flat(builder, values, build_gather_flat(builder, sorted.places, found));
    return build_select(builder, is_set, values, x);
}

static fragma_node *set_item(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0), *values = argument_operand(call, 1);
    values = values->weak || rules_are_exact(builder)
                 ? build_promoted(builder, values, x->spec.type)
                 : build_cast(builder, values, x->spec.type);
    fragma_node *whole_mask = lone_mask(call, 2, &x->spec.dims);
    if (whole_mask && !values->spec.dims.rank)
        return build_select(builder, whole_mask, values, x);
    const struct selection selection = selection_read(call, 2, &x->spec.dims);
    if (selection.has_arrays)
        return scatter_by_arrays(call, 2, x, values, &selection);
    values = build_broadcast(builder, values, &selection.view.dims);
    if (builder->status || !node_count(values))
        return x;
    struct dims block = x->spec.dims;
    for (int axis = 0; axis < block.rank; axis++)
        block.sides[axis] = selection.runs[axis].count;
    values = build_reshape(builder, values, &block);
    fragma_node *mask = build_bits(builder, FRAGMA_BOOL, true);
    for (int axis = 0; axis < block.rank; axis++)
        values = scatter_run(builder, values, &mask, &x->spec.dims, axis, selection.runs[axis]);
    return build_select(builder, mask, values, x);
}

static fragma_node *diff(struct call *call)
{
    enum { HIGHEST_ORDER = 1024 };
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    const int64_t order = argument_integer(call, 1);
    const int axis = argument_axis(call, 2, x->spec.dims.rank);
    if (order < 0 || order > HIGHEST_ORDER)
        return call_fail(call, 1, "n must be from 0 to %d", HIGHEST_ORDER);
    for (int parameter = 3; parameter <= 4 && order; parameter++) {
        if (argument_is_none(call, parameter))
            continue;
        fragma_node *end = argument_operand(call, parameter);
        struct dims dims = x->spec.dims;
        dims.sides[axis] = 1;
        if (!end->spec.dims.rank)
            end = build_broadcast(
                builder, build_promoted(builder, end, rules_common_type(builder, NODES(x, end))),
                &dims);
        const fragma_argument parts[] = {FRAGMA_NODE(end), FRAGMA_NODE(x), FRAGMA_NODE(end)};
        const fragma_argument both = {
            .kind = FRAGMA_ARGUMENT_LIST, .count = 2, .as.items = &parts[parameter - 3]};
        x = build_call(builder, "concatenate", FRAGMA_CALL(both, FRAGMA_INTEGER(axis)));
    }
    for (int i = 0; i < order && x->spec.dims.sides[axis]; i++) {
        const int64_t count = x->spec.dims.sides[axis] - 1;
        x = build_function(builder, x->spec.type == FRAGMA_BOOL ? "not_equal" : "subtract",
                           NODES(build_slice(builder, x, axis, 1, count, EDGE_NEVER),
                                 build_slice(builder, x, axis, 0, count, EDGE_NEVER)));
    }
    return x;
}

static const struct function functions[] = {
    {"getitem", "", "a, *indices",
     "a[indices], with integers, slices, None, an ellipsis, arrays of integers and masks.",
     get_item},
    {"setitem", "", "a, value, *indices", "A copy of a in which a[indices] is value.", set_item},
    {"diff", "", "a, n=1, axis=-1, prepend=None, append=None",
     "The differences of neighbours, taken n times.", diff},
};

const struct family indexing_family = {"Indexing", functions, COUNT_OF(functions)};
