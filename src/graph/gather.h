/* Reads at places that depend on the data, from a table of any size. */
#ifndef GRAPH_GATHER_H
#define GRAPH_GATHER_H

#include "graph/call.h"

/* table[coordinates], with one node of integers for each axis of the table. They broadcast to
 * `dims`. One that is out of range gives some element and no error. A table that the device holds
 * is read inside the fused pass that uses the result. A larger one gets a pass for each gather, in
 * which a page reads the part of the table that its coordinates span. */
fragma_node *build_gather(struct builder *builder, fragma_node *table,
                          fragma_node *const *coordinates, const struct dims *dims);

/* The same by places in C order, in their shape. */
fragma_node *build_gather_flat(struct builder *builder, fragma_node *table, fragma_node *places);

/* A user's indices along an axis, with the negative ones counted from its end. One that is out of
 * bounds fails the call if that can be seen, and otherwise the computation. */
fragma_node *checked_indices(struct call *call, int parameter, fragma_node *indices, int axis,
                             int64_t side);

/* Arithmetic on places, in i64 under any rules. This one is a + factor * b. */
fragma_node *build_scaled_sum(struct builder *builder, fragma_node *a, int64_t factor,
                              fragma_node *b);

/* From places in C order to a coordinate for each axis of `dims`, and back. */
void build_unravel(struct builder *builder, fragma_node *places, const struct dims *dims,
                   fragma_node **coordinates);
fragma_node *build_ravel(struct builder *builder, fragma_node *const *coordinates,
                         const struct dims *dims);

#endif
