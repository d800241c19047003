#include "graph/views.h"

#include "base/numbers.h"

struct view view_of_all(const fragma_node *node)
{
    struct view view = {node->spec.dims};
    for (int i = 0; i < view.dims.rank; i++)
        view.axes[i] = (struct view_axis){.from = i, .step = 1};
    return view;
}

static bool keeps_axis(const fragma_node *node, const struct view *view, int axis)
{
    const struct view_axis *at = &view->axes[axis];
    return view->dims.rank == node->spec.dims.rank && at->from == axis && !at->offset &&
           at->step == 1 && view->dims.sides[axis] == node->spec.dims.sides[axis];
}

fragma_node *build_view(struct builder *builder, fragma_node *node, const struct view *view)
{
    const int rank = node->spec.dims.rank;
    bool same = view->dims.rank == rank && !node->weak;
    for (int i = 0; i < rank; i++)
        same &= keeps_axis(node, view, i);
    if (same)
        return node;
    fragma_node *made = build_node(builder, NODE_VIEW, node->spec.type, &view->dims, &node, 1);
    made->range = node->range;
    made->spec.alpha = rank == 3 && keeps_axis(node, view, 2) && dims_are_picture(&view->dims)
                           ? node->spec.alpha
                           : FRAGMA_ALPHA_NONE;
    for (int i = 0; i < rank; i++)
        made->as.view[i] = view->axes[i];
    return made;
}

fragma_node *build_reshape(struct builder *builder, fragma_node *node, const struct dims *dims)
{
    if (node->kind == NODE_RESHAPE && !dims_equal(&node->spec.dims, dims))
        node = node->operands[0];
    if (dims_equal(&node->spec.dims, dims))
        return node;
    fragma_node *made = build_node(builder, NODE_RESHAPE, node->spec.type, dims, &node, 1);
    made->range = node->range;
    return made;
}

fragma_node *build_flatten(struct builder *builder, fragma_node *node)
{
    return build_reshape(builder, node, &(struct dims){1, {node_count(node)}});
}

fragma_node *build_new_axis(struct builder *builder, fragma_node *node, int axis)
{
    struct dims dims = node->spec.dims;
    if (dims.rank == FRAGMA_MAX_RANK)
        return build_fail(builder, "an array has at most %d dimensions", FRAGMA_MAX_RANK);
    for (int i = dims.rank++; i > axis; i--)
        dims.sides[i] = dims.sides[i - 1];
    dims.sides[axis] = 1;
    return build_reshape(builder, node, &dims);
}

fragma_node *build_transpose(struct builder *builder, fragma_node *node, const int *order)
{
    struct view view = view_of_all(node);
    for (int i = 0; i < view.dims.rank && !builder->status; i++) {
        view.dims.sides[i] = node->spec.dims.sides[order[i]];
        view.axes[order[i]].from = i;
    }
    return build_view(builder, node, &view);
}

fragma_node *build_move_axis(struct builder *builder, fragma_node *node, int from, int to)
{
    int order[FRAGMA_MAX_RANK] = {0};
    for (int i = 0, next = 0; i < node->spec.dims.rank; i++) {
        next += next == from;
        order[i] = i == to ? from : next++;
    }
    return build_transpose(builder, node, order);
}

fragma_node *build_slice(struct builder *builder, fragma_node *node, int axis, int64_t first,
                         int64_t count, enum edge edge)
{
    struct view view = view_of_all(node);
    view.dims.sides[axis] = count;
    view.axes[axis].offset = first;
    view.axes[axis].edge = edge;
    return build_view(builder, node, &view);
}

/* The side `back` axes before the last. */
static int64_t side_from_end(const struct dims *dims, int back)
{
    return back < dims->rank ? dims->sides[dims->rank - 1 - back] : 1;
}

struct dims broadcast_dims(struct builder *builder, fragma_node *const *nodes, int count)
{
    struct dims dims = {0};
    for (int i = 0; i < count; i++)
        dims.rank = MAX(dims.rank, nodes[i]->spec.dims.rank);
    for (int back = 0; back < dims.rank; back++) {
        const struct dims *widest = &nodes[0]->spec.dims;
        for (int i = 1; i < count; i++) {
            const struct dims *own = &nodes[i]->spec.dims;
            const int64_t side = side_from_end(own, back);
            if (side_from_end(widest, back) == 1)
                widest = own;
            else if (side != 1 && side != side_from_end(widest, back))
                build_fail(builder, "the shapes %s and %s do not broadcast together",
                           dims_name(widest).text, dims_name(own).text);
        }
        dims.sides[dims.rank - 1 - back] = side_from_end(widest, back);
    }
    return dims;
}

fragma_node *build_broadcast(struct builder *builder, fragma_node *node, const struct dims *dims)
{
    const struct dims *own = &node->spec.dims;
    const int added = dims->rank - own->rank;
    struct view view = {*dims};
    bool fits = added >= 0;
    for (int i = 0; i < own->rank && fits; i++) {
        const bool same = own->sides[i] == dims->sides[added + i];
        view.axes[i] = (struct view_axis){.from = added + i, .step = same};
        fits = same || own->sides[i] == 1;
    }
    if (!fits)
        return build_fail(builder, "the shape %s does not broadcast to %s", dims_name(own).text,
                          dims_name(dims).text);
    return build_view(builder, node, &view);
}

fragma_node *build_coordinate(struct builder *builder, const struct dims *dims, int axis)
{
    struct dims line = {dims->rank, {1, 1, 1, 1, 1, 1, 1, 1}};
    line.sides[axis] = dims->sides[axis];
    return build_index(builder, &line);
}
