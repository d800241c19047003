/* Which cells the fragments of a stencil read. */
#ifndef OPS_FILTER_REACH_H
#define OPS_FILTER_REACH_H

#include "ops/filter/taps.h"
#include "plan/footprint.h"

/* The bounds of some taps, all of them inclusive. */
struct box {
    int64_t low[3], high[3]; /* Planes, rows and elements. */
};

/* What the footprints of a pass go by. */
struct reach {
    const struct stencil *stencil; /* Its taps are not read. */
    struct box box;
    int lanes, rows, unit;
    int source_cell, target_cell; /* In elements. */
};

/* A row beyond a plane reads row `before` or `after`, less `slope` times itself. */
struct fold {
    int64_t before, after, slope;
};

struct box box_around(struct box box, struct box more);

/* Of the piece of so many rows and columns that holds a tap, and of all taps. */
struct box piece_box(const struct stencil *stencil, size_t tap, int rows, int columns);
struct box whole_box(const struct stencil *stencil);

bool same_piece(const struct box *a, const struct box *b);

/* The most cells around what a fragment reads for a block of results. */
double box_cells(const struct stencil *stencil, struct box box, fragma_type type, int lanes,
                 int rows);

struct fold fold_of(const struct stencil *stencil);

/* For footprint_computed(), with a struct reach. */
struct cells source_window(const void *data, struct rect fragments);
struct cells edges_window(const void *data, struct rect fragments);

#endif
