/* Views that rearrange one array. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/table.h"
#include "graph/views.h"

#include <inttypes.h>

static fragma_node *reshape(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const struct dims given = argument_integers(call, 1);
    struct dims dims = given;
    int unknown = 0;
    while (unknown < dims.rank && dims.sides[unknown] != -1)
        unknown++;
    if (unknown < dims.rank)
        dims.sides[unknown] = 1;
    const bool valid = !call->builder->status && !dims_make(dims.rank, dims.sides, &dims);
    const int64_t known = valid ? dims_count(&dims) : 0;
    if (known && unknown < dims.rank)
        dims.sides[unknown] = node_count(x) / known;
    if (!valid || (!known && unknown < dims.rank) || dims_count(&dims) != node_count(x))
        return call_fail(call, 1,
                         "the %" PRId64 " elements of the shape %s cannot take the shape %s",
                         node_count(x), dims_name(&x->spec.dims).text, dims_name(&given).text);
    return build_reshape(call->builder, x, &dims);
}

static fragma_node *ravel(struct call *call)
{
    return build_flatten(call->builder, argument_array(call, 0));
}

static fragma_node *transpose(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const int rank = x->spec.dims.rank;
    int order[FRAGMA_MAX_RANK];
    if (argument_axes(call, 1, rank, order) != rank)
        return call_fail(call, 1, "the shape %s needs %d axes", dims_name(&x->spec.dims).text,
                         rank);
    for (int i = 0; i < rank && argument_is_none(call, 1); i++)
        order[i] = rank - 1 - i;
    return build_transpose(call->builder, x, order);
}

static fragma_node *swap(struct builder *builder, fragma_node *x, int one, int other)
{
    int order[FRAGMA_MAX_RANK] = {0, 1, 2, 3, 4, 5, 6, 7};
    order[one] = other;
    order[other] = one;
    return build_transpose(builder, x, order);
}

static fragma_node *swap_axes(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const int one = argument_axis(call, 1, x->spec.dims.rank);
    return swap(call->builder, x, one, argument_axis(call, 2, x->spec.dims.rank));
}

static fragma_node *matrix_transpose(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const int rank = x->spec.dims.rank, rows = item_axis(call, 0, -2, rank);
    return swap(call->builder, x, rows, rows + 1);
}

static fragma_node *move_axes(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const int rank = x->spec.dims.rank;
    int from[FRAGMA_MAX_RANK], to[FRAGMA_MAX_RANK], order[FRAGMA_MAX_RANK] = {0};
    const int count = argument_axes(call, 1, rank, from);
    if (argument_axes(call, 2, rank, to) != count)
        return call_fail(call, 2, "source and destination must have as many axes");
    unsigned moved = 0, filled = 0;
    for (int i = 0; i < count; i++) {
        order[to[i]] = from[i];
        moved |= 1U << from[i];
        filled |= 1U << to[i];
    }
    for (int i = 0, next = 0; i < rank; i++) {
        while (moved >> next & 1)
            next++;
        if (!(filled >> i & 1))
            order[i] = next++;
    }
    return build_transpose(call->builder, x, order);
}

static fragma_node *expand_dims(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const int rank = x->spec.dims.rank + argument_integers(call, 1).rank;
    if (rank > FRAGMA_MAX_RANK)
        return call_fail(call, 1, "an array has at most %d dimensions", FRAGMA_MAX_RANK);
    const unsigned added = argument_axis_set(call, 1, rank);
    for (int axis = 0; axis < rank; axis++)
        if (added >> axis & 1)
            x = build_new_axis(call->builder, x, axis);
    return x;
}

static fragma_node *squeeze(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const struct dims *own = &x->spec.dims;
    const unsigned named = argument_axis_set(call, 1, own->rank);
    struct dims dims = {0};
    for (int axis = 0; axis < own->rank; axis++) {
        if (named >> axis & 1 && own->sides[axis] != 1 && !argument_is_none(call, 1))
            return call_fail(call, 1, "axis %d of the shape %s is not of length 1", axis,
                             dims_name(own).text);
        if (!(named >> axis & 1) || own->sides[axis] != 1)
            dims.sides[dims.rank++] = own->sides[axis];
    }
    return build_reshape(call->builder, x, &dims);
}

static fragma_node *broadcast_to(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const struct dims dims = argument_shape(call, 1);
    return build_broadcast(call->builder, x, &dims);
}

static fragma_node *reverse(struct builder *builder, fragma_node *x, unsigned axes)
{
    struct view view = view_of_all(x);
    for (int axis = 0; axis < view.dims.rank; axis++)
        if (axes >> axis & 1)
            view.axes[axis] = (struct view_axis){axis, EDGE_NEVER, view.dims.sides[axis] - 1, -1};
    return build_view(builder, x, &view);
}

static fragma_node *flip(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const int rank = x->spec.dims.rank;
    return reverse(call->builder, x,
                   call->parameter_count > 1
                       ? argument_axis_set(call, 1, rank)
                       : 1U << item_axis(call, 0, call->function->variant, rank));
}

static fragma_node *rot90(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    const int rank = x->spec.dims.rank, turns = (int)(argument_integer(call, 1) & 3);
    int axes[FRAGMA_MAX_RANK] = {0, 1};
    if (rank < 2 || (!argument_is_none(call, 2) && argument_axes(call, 2, rank, axes) != 2))
        return call_fail(call, rank < 2 ? 0 : 2, "it takes two axes to turn");
    x = reverse(call->builder, x,
                (turns >= 2 ? 1U << axes[0] : 0) | (turns == 1 || turns == 2 ? 1U << axes[1] : 0));
    return turns & 1 ? swap(call->builder, x, axes[0], axes[1]) : x;
}

static const struct function functions[] = {
    {"reshape", "", "a, shape", "The same elements in another shape. One side may be -1.", reshape},
    {"ravel", "", "a", "The elements in one line.", ravel},
    {"transpose", "permute_dims", "a, axes=None", "Reorders the axes, by default into reverse.",
     transpose},
    {"matrix_transpose", "", "x", "Swaps the last two axes.", matrix_transpose},
    {"swapaxes", "", "a, axis1, axis2", "Swaps two axes.", swap_axes},
    {"moveaxis", "", "a, source, destination", "Moves axes to other places.", move_axes},
    {"expand_dims", "", "a, axis=0", "Adds axes of length 1.", expand_dims},
    {"squeeze", "", "a, axis=None", "Removes axes of length 1.", squeeze},
    {"broadcast_to", "", "array, shape", "Repeats an array to fill a shape.", broadcast_to},
    {"flip", "", "m, axis=None", "Reverses along axes, by default all.", flip},
    {"flipud", "", "m", "Reverses axis 0.", flip, NULL, 0},
    {"fliplr", "", "m", "Reverses axis 1.", flip, NULL, 1},
    {"rot90", "", "m, k=1, axes=None",
     "Turns by k quarters, by default from axis 0 towards axis 1.", rot90},
};

const struct family shapes_family = {"Shapes", functions, COUNT_OF(functions)};
