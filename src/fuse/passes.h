/* The two kinds of fused pass. Each computes several vertices that the caller has found to suit one
 * another. */
#ifndef FUSE_PASSES_H
#define FUSE_PASSES_H

#include "fuse/cuts.h"

/* Lanes repeat the code of an element up to about this many instructions. Beyond it they loop,
 * which compiles sooner, and on llvmpipe runs up to twice as long. */
enum { MOST_UNROLLED = 3200 };

struct map_target {
    struct vertex *vertex;
    struct store *store;
    bool is_texture; /* It is written as pixels, and has a pass to itself. */
};

/* The output locations that a pass for these targets takes, without that for faults. */
int map_outputs(const struct map_target *targets, int count);

/* The stores have rows of the same length. */
void map_record(struct op *op, const struct map_target *targets, int count,
                const struct workload *workload);

/* The reductions collapse the same axis, and all take partial results or none does. Sets their
 * stores. */
void reduce_record(struct op *op, struct vertex *const *reductions, int count,
                   const struct workload *workload);

#endif
