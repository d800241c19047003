/* How a reduction is cut into fragments. Each pass gives a grid of records, one per fragment, with
 * the channels of a block side by side. Passes follow until the axis has collapsed. */
#ifndef PLAN_TREE_H
#define PLAN_TREE_H

#include "plan/footprint.h"

#include <fragma/reduce.h>

/* Cells that a fragment reads, unless it is woven. Every device can page this many, so limits do
 * not change the order of additions. */
enum { TREE_FOOTPRINT = 256 };

struct tree_grid {
    int width, height, channels;
};

/* A fragment of the first pass reads a series of `length` values of one channel, down a column or
 * along a row. In a long row `weave` neighbours take turns, four elements at a time, so that their
 * fetches lie side by side in memory. */
struct tree_series {
    bool down;
    int length, weave;
    struct tree_grid records;
};

/* `software` is the kind of device. Nothing is woven that would exceed `max_footprint`. */
struct tree_series tree_plan_series(struct shape shape, fragma_collapse axis, bool software,
                                    int max_footprint);

/* In 16-byte cells, of an array whose values have the planned size or less. */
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
