/* Views that join arrays, or repeat parts of one. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/checks.h"
#include "graph/maps.h"
#include "graph/masks.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/views.h"

#include <inttypes.h>
#include <stdlib.h>

/* No count of copies or of padding can be larger in an array that can be addressed. */
static const int64_t most_added = INT64_C(1) << 45;

static fragma_node *join(struct call *call, fragma_node **nodes, int count, int axis)
{
    struct builder *builder = call->builder;
    fragma_type type = nodes[0]->spec.type;
    for (int i = 0; i < count; i++) {
        struct dims dims = nodes[i]->spec.dims;
        dims.sides[axis] = nodes[0]->spec.dims.sides[axis];
        if (!dims_equal(&dims, &nodes[0]->spec.dims))
            return call_fail(call, 0, "the shapes %s and %s differ other than along axis %d",
                             dims_name(&nodes[0]->spec.dims).text,
                             dims_name(&nodes[i]->spec.dims).text, axis);
        if (nodes[i]->spec.type != type)
            type = FRAGMA_TYPE_DEFAULT;
    }
    type = type ? type : rules_common_type(builder, nodes, count);
    for (int i = 0; i < count; i++)
        nodes[i] = build_promoted(builder, nodes[i], type);
    return build_concatenate(builder, nodes, count, axis);
}

static int prepare_concatenate(struct call *call, fragma_node **nodes, int count)
{
    if (!argument_is_none(call, 1))
        return argument_axis(call, 1, nodes[0]->spec.dims.rank);
    for (int i = 0; i < count; i++)
        nodes[i] = build_flatten(call->builder, nodes[i]);
    return 0;
}

static int prepare_stack(struct call *call, fragma_node **nodes, int count)
{
    const struct dims dims = nodes[0]->spec.dims;
    const int axis = argument_axis(call, 1, MIN(dims.rank + 1, FRAGMA_MAX_RANK));
    for (int i = 0; i < count; i++) {
        if (!dims_equal(&nodes[i]->spec.dims, &dims))
            call_fail(call, 0, "the shapes %s and %s differ", dims_name(&dims).text,
                      dims_name(&nodes[i]->spec.dims).text);
        nodes[i] = build_new_axis(call->builder, nodes[i], axis);
    }
    return axis;
}

enum joint { CONCATENATE, STACK, HSTACK, VSTACK, DSTACK };

static int prepare_sides(struct call *call, fragma_node **nodes, int count)
{
    const int least = call->function->variant - HSTACK + 1;
    for (int i = 0; i < count; i++)
        for (int rank = nodes[i]->spec.dims.rank; rank < least; rank++)
            nodes[i] = build_new_axis(call->builder, nodes[i], rank == 2 ? 2 : 0);
    return least == 1 ? nodes[0]->spec.dims.rank > 1 : least == 2 ? 0 : 2;
}

static fragma_node *concatenate(struct call *call)
{
    int count = 0;
    fragma_node **nodes = argument_arrays(call, 0, &count);
    if (!nodes)
        return NULL;
    for (int i = 0; i < count; i++)
        nodes[i] = build_strong(call->builder, nodes[i]);
    const int joint = call->function->variant;
    const int axis = joint == CONCATENATE ? prepare_concatenate(call, nodes, count)
                     : joint == STACK     ? prepare_stack(call, nodes, count)
                                          : prepare_sides(call, nodes, count);
    fragma_node *joined = join(call, nodes, count, axis);
    free((void *)nodes);
    return joined;
}

/* As two slices, since a page that held the seam of one would need the whole axis. */
static fragma_node *roll_axis(struct builder *builder, fragma_node *x, int axis, int64_t shift)
{
    const int64_t side = x->spec.dims.sides[axis], moved = side ? (shift % side + side) % side : 0;
    fragma_node *end = build_slice(builder, x, axis, side - moved, moved, EDGE_NEVER);
    fragma_node *start = build_slice(builder, x, axis, 0, side - moved, EDGE_NEVER);
    return build_concatenate(builder, NODES(end, start), axis);
}

static fragma_node *roll(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    const struct dims dims = x->spec.dims, shifts = argument_integers(call, 1);
    const bool flat = argument_is_none(call, 2);
    const struct dims axes = flat ? (struct dims){1, {0}} : argument_integers(call, 2);
    if (shifts.rank != axes.rank && shifts.rank != 1 && axes.rank != 1)
        return call_fail(call, 1, "there are %d shifts for %d axes", shifts.rank, axes.rank);
    x = flat ? build_flatten(builder, x) : x;
    for (int i = 0; i < (axes.rank == 1 ? shifts.rank : axes.rank); i++)
        x = roll_axis(builder, x, item_axis(call, 2, axes.sides[i % axes.rank], x->spec.dims.rank),
                      shifts.sides[i % shifts.rank]);
    return build_reshape(builder, x, &dims);
}

/* The item for one side of one axis, from a value that broadcasts to (axes, 2). */
static const fragma_argument *item_for_side(struct call *call, int parameter, int rank, int axis,
                                            int side)
{
    const fragma_argument *item = &call->parameters[parameter].value;
    const bool nested = item->kind == FRAGMA_ARGUMENT_LIST && item->count > 0 && item->as.items &&
                        item->as.items->kind == FRAGMA_ARGUMENT_LIST;
    for (int level = !nested; level < 2 && item->kind == FRAGMA_ARGUMENT_LIST; level++) {
        if (!item->as.items || (item->count != 1 && item->count != (level ? 2 : rank))) {
            call_fail(call, parameter, "it takes one value, a pair, or a pair for each of %d axes",
                      rank);
            break;
        }
        item = &item->as.items[item->count == 1 ? 0 : level ? side : axis];
    }
    return item;
}

static fragma_node *pad_with_values(struct call *call, fragma_node *x, int axis,
                                    const int64_t widths[2])
{
    struct builder *builder = call->builder;
    fragma_node *parts[3] = {[1] = x};
    for (int side = 0; side < 2; side++) {
        struct dims dims = x->spec.dims;
        fragma_node *value = item_operand(call, 3, item_for_side(call, 3, dims.rank, axis, side));
        dims.sides[axis] = widths[side];
        parts[2 * side] =
            build_broadcast(builder, build_promoted(builder, value, x->spec.type), &dims);
    }
    return build_concatenate(builder, parts, 3, axis);
}

static fragma_node *pad_by_wrapping(struct builder *builder, fragma_node *x, int axis,
                                    const int64_t widths[2])
{
    const int64_t side = x->spec.dims.sides[axis];
    if (MAX(widths[0], widths[1]) > side)
        return build_slice(builder, x, axis, -widths[0], widths[0] + side + widths[1], EDGE_WRAP);
    fragma_node *before = build_slice(builder, x, axis, side - widths[0], widths[0], EDGE_NEVER);
    fragma_node *after = build_slice(builder, x, axis, 0, widths[1], EDGE_NEVER);
    return build_concatenate(builder, NODES(before, x, after), axis);
}

static fragma_node *pad(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    const enum edge edge =
        (enum edge)argument_choice(call, 2, "constant edge wrap reflect symmetric");
    for (int axis = 0; axis < x->spec.dims.rank; axis++) {
        const int64_t side = x->spec.dims.sides[axis];
        int64_t widths[2];
        for (int i = 0; i < 2; i++) {
            widths[i] = item_integer(call, 1, item_for_side(call, 1, x->spec.dims.rank, axis, i));
            if (widths[i] < 0 || widths[i] > most_added)
                return call_fail(call, 1, "%" PRId64 " is no width of padding", widths[i]);
        }
        if (!widths[0] && !widths[1])
            continue;
        if (edge == EDGE_NEVER)
            x = pad_with_values(call, x, axis, widths);
        else if (!side)
            return call_fail(call, 2, "axis %d is empty, so only a constant can pad it", axis);
        else if (edge == EDGE_WRAP)
            x = pad_by_wrapping(builder, x, axis, widths);
        else
            x = build_slice(builder, x, axis, -widths[0], widths[0] + side + widths[1], edge);
    }
    return x;
}

/* Repeats an axis as a whole, or each of its elements. */
static fragma_node *repeat_axis(struct call *call, fragma_node *x, int axis, int64_t times,
                                bool whole)
{
    struct builder *builder = call->builder;
    struct dims dims = x->spec.dims;
    if (times < 0 || (double)times * (double)MAX(node_count(x), 1) > (double)most_added)
        return call_fail(call, 1, "%s cannot be repeated %" PRId64 " times", dims_name(&dims).text,
                         times);
    if (times == 1)
        return x;
    const int split = axis + !whole;
    struct dims spread = {
        3, {dims_product(&dims, 0, split), 1, dims_product(&dims, split, dims.rank)}};
    const fragma_alpha alpha = axis < 2 ? x->spec.alpha : FRAGMA_ALPHA_NONE;
    x = build_reshape(builder, x, &spread);
    spread.sides[1] = times;
    dims.sides[axis] *= times;
    x = build_reshape(builder, build_broadcast(builder, x, &spread), &dims);
    if (dims_are_picture(&dims))
        x->spec.alpha = alpha;
    return x;
}

static fragma_node *tile(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const struct dims times = argument_integers(call, 1);
    for (int rank = x->spec.dims.rank; rank < times.rank; rank++)
        x = build_new_axis(call->builder, x, 0);
    for (int i = 0; i < times.rank && !call->builder->status; i++)
        x = repeat_axis(call, x, x->spec.dims.rank - times.rank + i, times.sides[i], true);
    return x;
}

/* With a count for each element along the axis. */
static fragma_node *repeat_each(struct call *call, fragma_node *x)
{
    static const struct limits limits = {0, 0x1p45, "the count", "is negative or too large"};
    struct builder *builder = call->builder;
    fragma_node *counts = argument_array(call, 1), *ends;
    const bool flat = argument_is_none(call, 2);
    const int axis = flat ? 0 : argument_axis(call, 2, x->spec.dims.rank);
    const struct dims line = {1, {flat ? node_count(x) : x->spec.dims.sides[axis]}};
    if (type_is_float(counts->spec.type) && node_count(counts))
        return call_fail(call, 1, "repeats must be integers");
    counts = build_broadcast(builder, checked_within(call, 1, counts, &limits), &line);
    fragma_node *owners = build_owners(builder, counts, &ends);
    owners->range.high = (double)MAX(line.sides[0] - 1, 0);
    return build_call(builder, "take",
                      FRAGMA_CALL(FRAGMA_NODE(flat ? build_flatten(builder, x) : x),
                                  FRAGMA_NODE(owners), FRAGMA_INTEGER(axis)));
}

static fragma_node *repeat(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const fragma_argument_kind kind = item_as_number(&call->parameters[1].value).kind;
    if (kind == FRAGMA_ARGUMENT_NODE || kind == FRAGMA_ARGUMENT_LIST)
        return repeat_each(call, x);
    const int64_t times = argument_integer(call, 1);
    if (argument_is_none(call, 2))
        return repeat_axis(call, build_flatten(call->builder, x), 0, times, false);
    return repeat_axis(call, x, argument_axis(call, 2, x->spec.dims.rank), times, false);
}

static const struct function functions[] = {
    {"concatenate", "concat", "arrays, axis=0", "Joins arrays along an axis.", concatenate, NULL,
     CONCATENATE},
    {"stack", "", "arrays, axis=0", "Joins arrays along a new axis.", concatenate, NULL, STACK},
    {"hstack", "", "tup", "Joins arrays side by side.", concatenate, NULL, HSTACK},
    {"vstack", "", "tup", "Joins arrays one below another.", concatenate, NULL, VSTACK},
    {"dstack", "", "tup", "Joins arrays as channels.", concatenate, NULL, DSTACK},
    {"roll", "", "a, shift, axis=None", "Shifts along axes, wrapping around.", roll},
    {"pad", "", "array, pad_width, mode='constant', constant_values=0",
     "Extends the edges. The modes are constant, edge, wrap, reflect and symmetric.", pad},
    {"tile", "", "a, reps", "Repeats the whole array along each axis.", tile},
    {"repeat", "", "a, repeats, axis=None", "Repeats each element, by one count or by its own.",
     repeat},
};

const struct family joining_family = {"Joining and padding", functions, COUNT_OF(functions)};
