/* The passes behind the graph's order statistics. Each function gives a scratch store, which is
 * NULL after a failure. Keys are i64. */
#ifndef OPS_ORDER_H
#define OPS_ORDER_H

#include "engine/op.h"

/* The table's elements at rows and columns of i32, which are kept inside it, in the shape of those.
 * A column counts each channel. */
struct store *order_gather(struct op *op, struct store *table, struct store *rows,
                           struct store *columns);

/* For each key, how many of the sorted ones are below it, or with `right` not above it. */
struct store *order_search(struct op *op, struct store *sorted, struct store *keys, bool right);

static inline int row_elements(const struct store *store)
{
    return store_shape(store).width * store_shape(store).channels;
}

#endif
