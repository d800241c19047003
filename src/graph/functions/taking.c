/* Picking elements by arrays of indices. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/gather.h"
#include "graph/maps.h"
#include "graph/masks.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

/* Flattens the array where the axis is None. */
static int read_axis(struct call *call, int parameter, fragma_node **x)
{
    if (!argument_is_none(call, parameter))
        return argument_axis(call, parameter, (*x)->spec.dims.rank);
    *x = build_flatten(call->builder, *x);
    return 0;
}

static fragma_node *take_along(struct builder *builder, fragma_node *x, fragma_node *indices,
                               int axis)
{
    fragma_argument arguments[FRAGMA_MAX_RANK + 1] = {FRAGMA_NODE(x)};
    const fragma_argument all = FRAGMA_SLICE(FRAGMA_NONE);
    for (int i = 0; i < axis; i++)
        arguments[1 + i] = all;
    arguments[1 + axis] = (fragma_argument)FRAGMA_NODE(indices);
    return build_call(builder, "getitem",
                      FRAGMA_DESC(call, .arguments = arguments, .count = axis + 2));
}

static fragma_node *take(struct call *call)
{
    enum { A, INDICES, AXIS, MODE };
    enum { RAISE, WRAP, CLIP };
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, A), *indices = argument_array(call, INDICES);
    const int axis = read_axis(call, AXIS, &x),
              mode = argument_choice(call, MODE, "raise wrap clip");
    const int64_t side = x->spec.dims.sides[axis];
    if (indices->spec.type == FRAGMA_BOOL)
        indices = build_cast(builder, indices, FRAGMA_U8);
    if (mode != RAISE && side && type_is_integer(indices->spec.type)) {
        const fragma_type type = indices->spec.type == FRAGMA_U64 ? FRAGMA_U64 : FRAGMA_I64;
        fragma_node *limit = build_bits(builder, type, (uint64_t)(side - (mode == CLIP)));
        indices = build_cast(builder, indices, type);
        if (mode == CLIP)
            indices = build_map(builder, &map_maximum, type, false,
                                NODES(indices, build_bits(builder, type, 0)));
        indices = build_map(builder, mode == CLIP ? &map_minimum : &map_remainder, type, false,
                            NODES(indices, limit));
    }
    return take_along(builder, x, checked_indices(call, INDICES, indices, axis, side), axis);
}

static fragma_node *take_along_axis(struct call *call)
{
    enum { ARR, INDICES, AXIS };
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, ARR), *indices = argument_array(call, INDICES);
    const int axis = read_axis(call, AXIS, &x);
    const struct dims *own = &x->spec.dims, *given = &indices->spec.dims;
    bool suits = own->rank == given->rank;
    for (int i = 0; i < own->rank && suits; i++)
        suits = i == axis || own->sides[i] == given->sides[i] || own->sides[i] == 1 ||
                given->sides[i] == 1;
    if (!suits || builder->status)
        return call_fail(call, INDICES,
                         "indices of the shape %s do not suit the shape %s along axis %d",
                         dims_name(given).text, dims_name(own).text, axis);
    fragma_node *coordinates[FRAGMA_MAX_RANK];
    for (int i = 0; i < own->rank; i++)
        coordinates[i] = i == axis ? checked_indices(call, INDICES, indices, axis, own->sides[axis])
                                   : build_coordinate(builder, own, i);
    const struct dims dims = broadcast_dims(builder, coordinates, own->rank);
    return build_gather(builder, x, coordinates, &dims);
}

static fragma_node *compress(struct call *call)
{
    enum { CONDITION, A, AXIS };
    struct builder *builder = call->builder;
    fragma_node *mask = argument_array(call, CONDITION), *x = argument_array(call, A);
    const int axis = read_axis(call, AXIS, &x);
    if (mask->spec.dims.rank != 1)
        return call_fail(call, CONDITION, "condition must have one dimension, not the shape %s",
                         dims_name(&mask->spec.dims).text);
    return take_along(builder, x, build_true_places(builder, mask), axis);
}

static const struct function functions[] = {
    {"take", "", "a, indices, axis=None, mode='raise'",
     "The elements at these indices along an axis. The other modes are wrap and clip.", take},
    {"take_along_axis", "", "arr, indices, axis=-1",
     "The same with indices for each line, such as those of argsort.", take_along_axis},
    {"compress", "", "condition, a, axis=None",
     "The slices along an axis where the condition holds.", compress},
};

const struct family taking_family = {"Taking by index", functions, COUNT_OF(functions)};
