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

/* Sorts cells of a key and a tag, by both, in lines of so many rows. Where those are several, a row
 * has the longest length. */
struct store *order_sort(struct op *op, struct store *items, int line_rows);
int order_longest_row(const struct op_limits *limits);

struct selection_desc {
    struct store *lines;  /* A row each. With a sample, as many rows each as any other. */
    struct store *sample; /* For long lines: a short one of the elements of each. Otherwise NULL. */
    struct store *ranks;  /* Of i64, with a row for each line or one for all. */
    int first, count;     /* The ranks to find. In long lines, order_most_searches() at most. */
};

/* A row for each line, and a cell for each rank. Its halves start with the element of that rank and
 * with the next one. NaN ranks last. */
struct store *order_select(struct op *op, const struct selection_desc *desc);
int order_longest_short_line(const struct op_limits *limits, fragma_type type);
int order_most_searches(const struct op_limits *limits);

/* The footprint of a pass whose fragments each read a table at `per_cell` of these places, where a
 * cell has as many elements. The device finds it, and the job waits for that. */
struct footprint order_measure_reach(struct op *op, struct store *rows, struct store *columns,
                                     int per_cell);

/* Completes and records a pass whose first input is the table, and whose second is left empty. It
 * gives a cell for each fragment, and has the uniform `slab` and the input `so_far`. */
struct store *order_record_in_slabs(struct op *op, struct pass_desc *pass, struct shape shape);

static inline int row_elements(const struct store *store)
{
    return store_shape(store).width * store_shape(store).channels;
}

#endif
