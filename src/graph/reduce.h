/* Reductions over any axes, as partial results and the primitives that finish those. */
#ifndef GRAPH_REDUCE_H
#define GRAPH_REDUCE_H

#include "graph/builder.h"

/* Nodes of TYPE_PARTIAL, whose shape has 1 for each reduced axis. */
struct partials {
    fragma_node *parts[2];
};

/* Reduces the axes whose bits are set, which must not be empty. `second` is the reducer's second
 * operand, which is broadcast, or NULL. */
struct partials build_reduce(struct builder *builder, enum reducer reducer, fragma_node *node,
                             fragma_node *second, unsigned axes);

/* A number as a real of TYPE_PARTIAL. build_cast() is the way back. */
fragma_node *build_wide_real(struct builder *builder, fragma_node *node);

#endif
