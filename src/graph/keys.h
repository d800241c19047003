/* Values as keys: i64 in the values' order, with -0 equal to 0 and NaN last. */
#ifndef GRAPH_KEYS_H
#define GRAPH_KEYS_H

#include "graph/builder.h"

/* With `descending` the order is reversed, and NaN is still last. */
fragma_node *build_keys(struct builder *builder, fragma_node *values, bool descending);

/* The way back, to the type and range of `like`. Zeros and NaN come without their signs. */
fragma_node *build_key_values(struct builder *builder, fragma_node *keys, const fragma_node *like,
                              bool descending);

/* For each key, how many of the sorted ones are below it, or with `right` not above it. */
fragma_node *build_search(struct builder *builder, fragma_node *sorted, fragma_node *keys,
                          bool right);

#endif
