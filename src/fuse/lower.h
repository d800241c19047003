/* From vertices to the values of a program: each at an index, down to the loads of stored ones. */
#ifndef FUSE_LOWER_H
#define FUSE_LOWER_H

#include "fuse/program.h"
#include "fuse/vertices.h"

struct lowering {
    struct program program;
    int64_t
        row; /* The elements that the pass runs along, which it likes its inputs' rows to have. */
    struct lowered {
        const struct vertex *vertex;
        struct index index;
        struct value value;
    } * lowered;
    size_t count, capacity;
};

void lowering_begin(struct lowering *lowering, struct op *op, const int64_t counts[4], int64_t row);
void lowering_end(struct lowering *lowering);

/* The element at an index in C order. The second form computes a vertex that is to be stored. */
struct value lower(struct lowering *lowering, struct vertex *vertex, const struct index *index);
struct value lower_computing(struct lowering *lowering, struct vertex *vertex,
                             const struct index *index);

/* An element of a store with `per_cell` elements in each cell and `row` in each row. */
struct value lower_load(struct lowering *lowering, struct store *store, fragma_type type,
                        int per_cell, const struct index *index);

/* `column` is lanes * group + lane, kept below `row`. The result says whether it was. */
struct value lower_column(struct lowering *lowering, struct index group, int64_t row,
                          struct index *column);

#endif
