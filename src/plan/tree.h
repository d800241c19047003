/* How a reduction is cut into fragments. Each pass gives a grid of records, one per fragment, with
 * the channels of a block side by side. Passes follow until the axis has collapsed. */
#ifndef PLAN_TREE_H
#define PLAN_TREE_H

#include "plan/footprint.h"

#include <fragma/reduce.h>

/* Cells that a fragment reads, unless it is interleaved. Every device can page this many, so limits
 * do not change the order of additions. */
enum { TREE_FOOTPRINT = 256 };

struct tree_grid {
    int width, height, channels;
};

/* A record of the first pass sums up a series of `length` values of one channel, down a column or
 * along a row. Along a row it is read a `turn` of elements at a time, which fill whole cells unless
 * it is 1. In a long row `interleave` neighbours take turns, so that their fetches lie side by side
 * in memory. Down columns one fragment makes `lanes` records, of values that share a cell. Those
 * three are powers of two. */
struct tree_series {
    bool down;
    bool pixels; /* A cell is an element, and not 16 bytes. */
    int length, turn, interleave, lanes;
    struct tree_grid records;
};

struct tree_limits {
    bool software;
    int footprint; /* Nothing is interleaved that would read more cells. */
    int lanes;
    bool pixels; /* The array is read in LAYOUT_PIXELS. */
};

struct tree_series tree_plan_series(struct shape shape, fragma_collapse axis,
                                    struct tree_limits limits);

/* In the cells of an array whose values have the planned size or less. */
struct footprint tree_series_footprint(const struct tree_series *series, size_t value_bytes);

/* A fragment of a later pass merges a block of `across` x `down` records of one channel. In row
 * order of the blocks and within them, the records behind any one result keep their own order. */
struct tree_level {
    int across, down;
    struct footprint footprint;
    struct tree_grid records;
};

bool tree_is_done(struct tree_grid records, fragma_collapse axis);

/* Blocks hold `fan` records at most: 2 to TREE_FOOTPRINT / 4. */
struct tree_level tree_plan_level(struct tree_grid records, fragma_collapse axis, int fan);

#endif
