/* Finding the places of values. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/gather.h"
#include "graph/keys.h"
#include "graph/maps.h"
#include "graph/masks.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

static fragma_node *search_sorted(struct call *call)
{
    enum { A, V, SIDE, SORTER };
    struct builder *builder = call->builder;
    fragma_node *sorted = argument_array(call, A), *values = argument_operand(call, V);
    const bool right = argument_choice(call, SIDE, "left right");
    const struct dims dims = sorted->spec.dims;
    if (dims.rank != 1)
        return call_fail(call, A, "a must have one dimension, not the shape %s",
                         dims_name(&dims).text);
    if (!argument_is_none(call, SORTER)) {
        fragma_node *order = argument_array(call, SORTER);
        if (!dims_equal(&order->spec.dims, &dims))
            return call_fail(call, SORTER, "sorter has the shape %s, and a has %s",
                             dims_name(&order->spec.dims).text, dims_name(&dims).text);
        sorted = build_gather_flat(builder, sorted,
                                   checked_indices(call, SORTER, order, 0, dims.sides[0]));
    }
    /* Keys need no arithmetic, so the type can be NumPy's on any device. */
    const bool natural = sorted->spec.type == FRAGMA_U64 && type_is_integer(values->spec.type) &&
                         values->range.low >= 0;
    const fragma_type type =
        natural ? FRAGMA_U64 : type_promote(sorted->spec.type, values->spec.type);
    return build_search(builder, build_keys(builder, build_cast(builder, sorted, type), false),
                        build_keys(builder, build_cast(builder, values, type), false), right);
}

static fragma_node *is_in(struct call *call)
{
    enum { ELEMENT, TEST_ELEMENTS, ASSUME_UNIQUE, INVERT };
    struct builder *builder = call->builder;
    fragma_node *both[] = {argument_operand(call, ELEMENT), argument_operand(call, TEST_ELEMENTS)};
    const fragma_type common = rules_common_type(builder, both, 2);
    for (int i = 0; i < 2; i++)
        both[i] = both[i]->weak && type_is_float(common) ? build_cast(builder, both[i], common)
                                                         : build_strong(builder, both[i]);
    fragma_node *x = both[0], *set = build_flatten(builder, both[1]), *found;
    const fragma_type own = set->spec.type;
    if (node_count(set)) {
        /* No float holds every integer, and wrapping keeps them apart. */
        const bool whole = !type_is_float(x->spec.type) && !type_is_float(own);
        const fragma_type promoted = type_promote(x->spec.type, own);
        const fragma_type type = whole && type_is_float(promoted) ? FRAGMA_U64 : promoted;
        set = build_function(builder, "sort", NODES(build_cast(builder, set, type)));
        fragma_node *places =
            build_function(builder, "searchsorted", NODES(set, build_cast(builder, x, type)));
        places = build_function(builder, "minimum",
                                NODES(places, build_integer(builder, node_count(set) - 1)));
        fragma_node *nearest = build_gather_flat(builder, set, places);
        found = build_comparison(builder, &map_equal,
                                 build_cast(builder, x, whole ? x->spec.type : type),
                                 build_cast(builder, nearest, whole ? own : type));
    } else {
        found = build_broadcast(builder, build_bits(builder, FRAGMA_BOOL, false), &x->spec.dims);
    }
    return argument_truth(call, INVERT) ? build_not(builder, found) : found;
}

static fragma_node *flat_nonzero(struct call *call)
{
    return build_true_places(call->builder, argument_array(call, 0));
}

/* The variant is the axis of the result that runs over the array's axes. */
static fragma_node *nonzero(struct call *call)
{
    struct builder *builder = call->builder;
    const int along = call->function->variant;
    fragma_node *x = argument_array(call, 0), *coordinates[FRAGMA_MAX_RANK];
    if (!x->spec.dims.rank)
        return call_fail(call, 0, "a must have at least one dimension");
    build_unravel(builder, build_true_places(builder, x), &x->spec.dims, coordinates);
    for (int axis = 0; axis < x->spec.dims.rank; axis++)
        coordinates[axis] = build_new_axis(builder, coordinates[axis], along);
    return build_concatenate(builder, coordinates, x->spec.dims.rank, along);
}

static const struct function functions[] = {
    {"searchsorted", "", "a, v, side='left', sorter=None",
     "Where each value would go into a sorted line.", search_sorted},
    {"isin", "", "element, test_elements, assume_unique=False, invert=False",
     "Whether each element is among the others.", is_in},
    {"nonzero", "", "a",
     "The indices of the values that are not zero, as a row for each axis. In a text they are a "
     "tuple.",
     nonzero},
    {"argwhere", "", "a", "The same as a row for each value.", nonzero, NULL, 1},
    {"flatnonzero", "", "a", "The same as places in the flattened array.", flat_nonzero},
};

const struct family searching_family = {"Searching", functions, COUNT_OF(functions)};
