/* Nodes that only move elements. Axes are counted from 0 and in range, unless said otherwise. */
#ifndef GRAPH_VIEWS_H
#define GRAPH_VIEWS_H

#include "graph/builder.h"

/* A view under construction, which starts as the whole of its operand. */
struct view {
    struct dims dims;
    struct view_axis axes[FRAGMA_MAX_RANK];
};

struct view view_of_all(const fragma_node *node);
fragma_node *build_view(struct builder *builder, fragma_node *node, const struct view *view);

/* To a shape of as many elements. */
fragma_node *build_reshape(struct builder *builder, fragma_node *node, const struct dims *dims);
fragma_node *build_flatten(struct builder *builder, fragma_node *node);

/* With a new axis of length 1 before `axis`, which may be the rank. */
fragma_node *build_new_axis(struct builder *builder, fragma_node *node, int axis);

/* Axis i of the result is axis order[i] of the operand. */
fragma_node *build_transpose(struct builder *builder, fragma_node *node, const int *order);
fragma_node *build_move_axis(struct builder *builder, fragma_node *node, int from, int to);

/* `count` elements along an axis, from `first` on. Those outside the operand follow `edge`. */
fragma_node *build_slice(struct builder *builder, fragma_node *node, int axis, int64_t first,
                         int64_t count, enum edge edge);

/* The shape that the nodes broadcast to. Fails, naming their shapes, if there is none. */
struct dims broadcast_dims(struct builder *builder, fragma_node *const *nodes, int count);
fragma_node *build_broadcast(struct builder *builder, fragma_node *node, const struct dims *dims);

/* Each element's coordinate along an axis, in a shape that broadcasts to `dims`. */
fragma_node *build_coordinate(struct builder *builder, const struct dims *dims, int axis);

#endif
