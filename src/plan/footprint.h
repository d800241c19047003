/* The region of an input that a region of fragments reads. Paging follows from this alone. */
#ifndef PLAN_FOOTPRINT_H
#define PLAN_FOOTPRINT_H

#include "base/shape.h"

#include <fragma/kernel.h>

enum follows { FOLLOWS_NOTHING, FOLLOWS_X, FOLLOWS_Y };

/* One axis of the input's grid. Fragments [a, b) along the axis that it follows read cells
 * [floor(a * scale - before), ceil(b * scale + after)), cut to the grid. Either margin may be
 * negative. An axis that follows nothing is read whole. */
struct span {
    enum follows follows;
    double scale, before, after;
};

/* Half-open, and not yet cut to any grid. */
struct cells {
    int64_t left, top, right, bottom;
};

/* Zero means that every fragment may read everything. */
struct footprint {
    struct span x, y;
    /* If not NULL, takes the place of the spans. */
    struct cells (*window)(const void *data, struct rect fragments);
    const void *data;

    /* For reads that depend on the data, so that one fragment's may lie anywhere in the window. If
     * not NULL, a window that is too large is shown in slabs, in row order, and the pass runs once
     * for each. This receives the slab's x, y, width and height, for a live uniform. A slab is
     * whole rows of the window, or part of one row. The pass has one such input, and one output. */
    int32_t *slab;
    /* In such a pass, marks an input like the output, and read cell for cell, whose place is taken
     * by what the pass gave for the slab before. */
    bool accumulates;
};

/* For reads that no spans describe. `data` must last as long as the job. */
static inline struct footprint footprint_computed(struct cells (*window)(const void *, struct rect),
                                                  const void *data)
{
    return (struct footprint){{FOLLOWS_X}, {FOLLOWS_Y}, window, data};
}

/* Each fragment reads its own block of this many cells. */
static inline struct footprint footprint_blocks(double across, double down)
{
    return (struct footprint){{FOLLOWS_X, across, 0, 0}, {FOLLOWS_Y, down, 0, 0}};
}

/* Each fragment reads cells within `reach` of its own position. */
static inline struct footprint footprint_around(double reach)
{
    return (struct footprint){{FOLLOWS_X, 1, reach, reach}, {FOLLOWS_Y, 1, reach, reach}};
}

/* For reads that all lie `cells` further on. */
static inline struct span span_shifted(struct span span, double cells)
{
    return (struct span){span.follows, span.scale, span.before - cells, span.after + cells};
}

/* The window of a `width` x `height` grid that `fragments` read; never empty. It holds whatever the
 * border rule maps those reads to. With wrapping it may run past the far edge, and goes on from the
 * near one. */
struct rect footprint_window(const struct footprint *footprint, struct rect fragments, int width,
                             int height, fragma_border border);

#endif
