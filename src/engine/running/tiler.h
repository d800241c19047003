/* Drawing one pass, or its part in a page, tile by tile. Nothing else in the engine draws. */
#ifndef ENGINE_TILER_H
#define ENGINE_TILER_H

#include "engine/running/binding.h"
#include "engine/running/groups.h"
#include "engine/running/queue.h"

struct tiler {
    struct bound_pass pass;
    struct group_buffers buffers;
    struct tile_cutter cutter;
    uint64_t area, drawn;
    bool untouched; /* All of the outputs are to be drawn, and none has been. */

    uint64_t cleared_area; /* A probe has passed a tile of this size. */
    int most_points;
    struct {
        uint64_t area; /* 0 unless one is in flight. */
        int points;
        bool passed;
    } probe;
};

/* The pass must be bound. `fragments` is the outputs' window, or a part of it if they are not
 * folded. */
void tiler_start(struct tiler *tiler, struct rect fragments);

/* Compiles, probes or draws a tile. */
struct outcome tiler_advance(struct tiler *tiler, struct queue *queue);

#endif
