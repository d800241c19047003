/* A stable sort along the last axis, with NaN last. */
#ifndef GRAPH_SORT_H
#define GRAPH_SORT_H

#include "graph/builder.h"

/* Each has the operand's shape. */
struct sorted {
    fragma_node *values;
    fragma_node *places; /* Where along the axis each value was. */
    fragma_node *keys;   /* As in graph/keys.h. */
};

struct sorted build_sort(struct builder *builder, fragma_node *node, bool descending);

/* Fails where a store cannot have so many rows. Returns whether all is still well. */
bool build_check_rows(struct builder *builder, const fragma_node *node, int64_t rows);

#endif
