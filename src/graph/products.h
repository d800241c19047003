/* Sums of products, under either set of rules. */
#ifndef GRAPH_PRODUCTS_H
#define GRAPH_PRODUCTS_H

#include "graph/builder.h"

/* The sum along an axis of the product of two nodes, which broadcast. */
fragma_node *build_inner_sum(struct builder *builder, fragma_node *a, fragma_node *b, int axis);

/* (batch, rows, inner) times (batch, inner, columns). Either batch may be 1. */
fragma_node *build_matrix_product(struct builder *builder, fragma_node *a, fragma_node *b);

#endif
