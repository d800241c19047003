/* Results whose shape depends on the data, so that part of the graph is computed as it is built. */
#ifndef GRAPH_MASKS_H
#define GRAPH_MASKS_H

#include "graph/builder.h"

/* Computes a node, and gives an input that holds the result. */
fragma_node *build_now(struct builder *builder, fragma_node *node);

/* For a line of counts, gives each one's place so many times. `ends` receives their running sum. */
fragma_node *build_owners(struct builder *builder, fragma_node *counts, fragma_node **ends);

/* The places in C order where a node is not zero. */
fragma_node *build_true_places(struct builder *builder, fragma_node *mask);

#endif
