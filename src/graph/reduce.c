#include "graph/reduce.h"

#include "graph/maps.h"
#include "graph/views.h"

/* Fragments want rows of at least SHORT_ROW results, each of at least FEW_TERMS values. */
enum { SHORT_ROW = 64, FEW_TERMS = 16 };

/* Takes from `axes` the neighbours that one reduction collapses, and sets their sides to 1. */
static struct reduction take_axes(struct dims *dims, unsigned *axes)
{
    int end = dims->rank;
    while (end && !(*axes >> (end - 1) & 1))
        end--;
    int first = end;
    while (first && (*axes >> (first - 1) & 1 || dims->sides[first - 1] == 1))
        first--;
    /* The mean of each channel goes down the columns first, so that it reads whole rows. */
    const bool has_inner = dims_product(dims, end, dims->rank) > 1;
    while (has_inner && dims_product(dims, end, dims->rank) < SHORT_ROW &&
           dims_product(dims, first, end - 1) >= FEW_TERMS)
        end--;
    const struct reduction reduction = {dims_product(dims, 0, first),
                                        dims_product(dims, first, end),
                                        dims_product(dims, end, dims->rank)};
    for (int axis = first; axis < end; axis++) {
        dims->sides[axis] = 1;
        *axes &= ~(1U << axis);
    }
    return reduction;
}

struct partials build_reduce(struct builder *builder, enum reducer reducer, fragma_node *node,
                             fragma_node *second, unsigned axes)
{
    struct array_spec spec = {node->spec.dims, TYPE_PARTIAL};
    struct partials partials = {
        {node, second ? build_broadcast(builder, second, &spec.dims) : NULL}};
    for (int axis = 0; axis < spec.dims.rank; axis++)
        if (spec.dims.sides[axis] == 1)
            axes &= ~(1U << axis);
    do {
        struct reduction reduction = {dims_count(&spec.dims), 1, 1};
        if (axes)
            reduction = take_axes(&spec.dims, &axes);
        fragma_node *whole = build_node(builder, NODE_REDUCE, TYPE_PARTIAL, &spec.dims,
                                        partials.parts, partials.parts[1] ? 2 : 1);
        whole->as.reduction.outer = reduction.outer;
        whole->as.reduction.length = reduction.length;
        whole->as.reduction.inner = reduction.inner;
        whole->as.reduction.reducer = reducer;
        for (int part = 0; part < 2; part++)
            partials.parts[part] =
                part < reducer_parts(reducer) ? build_part(builder, whole, part, &spec) : NULL;
    } while (axes && !builder->status);
    return partials;
}

fragma_node *build_wide_real(struct builder *builder, fragma_node *node)
{
    static const struct primitive widen = {"real", "to_real($0)", 30, .by_bits = true};
    return build_map(builder, &widen, TYPE_PARTIAL, false, &node, 1);
}
