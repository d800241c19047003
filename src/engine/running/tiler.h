/* Drawing one pass, or its part in a page, tile by tile. Nothing else in the engine draws. */
#ifndef ENGINE_TILER_H
#define ENGINE_TILER_H

#include "engine/running/task.h"
#include "gl/draw.h"

struct tiler {
    const struct task *task; /* NULL while idle. */
    struct compiled *compiled;
    struct draw_bindings bindings;
    const struct surface *inputs[MAX_INPUTS];
    struct rect window; /* Of the outputs, in fragments. */
    struct rect texels; /* The size of their textures. */
    int fold_shift;

    struct tile_cutter cutter;
    uint64_t area, drawn;
    uint64_t cleared_area; /* A probe has passed a tile of this size. */
    uint64_t probed_area;
    int most_points, probed_points;
};

/* `surfaces` has one for each use of the task, and must stay until the tiler is idle. `fragments`
 * is the outputs' window, or a part of it if they are not folded. */
fragma_status tiler_start(fragma_job *job, const struct task *task, struct surface *const *surfaces,
                          struct rect fragments, bool guard_reach);

/* Compiles, probes or draws a tile. */
fragma_status tiler_advance(fragma_job *job);

/* Tells the tiler whether its probe found the cost to be as expected. */
void tiler_judge_probe(fragma_job *job, bool passed);

#endif
