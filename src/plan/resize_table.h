/* The tables of weights that the resize shaders read, and the footprints that go with them. */
#ifndef PLAN_RESIZE_TABLE_H
#define PLAN_RESIZE_TABLE_H

#include "plan/footprint.h"
#include "plan/weights.h"

/* The most inputs that a stage of stage_first() and stage_next() sums into one value. It is within
 * the footprint that every device can page, and keeps rounding in f32 far below a 16-bit level. */
enum { MAX_STAGE_TAPS = 200 };

/* One pass along an axis. A filter with too many taps takes several, and between them lie partial
 * sums: the input is cut into chunks, and each chunk has a slot for every output that reads it.
 * A chunk length of 0 stands for the axis's own inputs or outputs. */
struct stage {
    struct axis axis;
    int32_t from_chunk, to_chunk;
};

/* The stages of an axis. The last one has a `to_chunk` of 0. */
struct stage stage_first(const struct axis *axis);
struct stage stage_next(const struct stage *stage);

int stage_outputs(const struct stage *stage);

/* How fragments share out a stage. Fragment f gives `samples` values from value f * samples on,
 * where each output has `channels` values. It computes the outputs in `groups` groups of `lanes`
 * neighbours, 4 at most. A group walks over all the inputs of its lanes, `stride` at each step. */
struct sharing {
    int32_t samples, channels, groups, lanes, stride;
};

/* A table has a row per group. Its first cell is the number of the group's first step, counted from
 * input 0, and each further cell the weights of one input, a lane in each channel. A table of one
 * lane has one channel, and any other has four. Has no padding, so that it serves as a key. */
struct weight_table {
    struct stage stage;
    struct sharing sharing;
    int32_t steps;
};

/* Also gives the `span` of inputs that fragments read, counted in steps. */
struct weight_table weight_table_plan(const struct stage *stage, struct sharing sharing,
                                      struct span *span);

struct shape weight_table_shape(const struct weight_table *table);

/* Writes the weight_table that `key` points to into zeroed rows. */
void weight_table_fill(const void *key, void *rows);

#endif
