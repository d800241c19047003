/* Which vertices are stored. The rest are fused into the passes that read them. */
#ifndef FUSE_CUTS_H
#define FUSE_CUTS_H

#include "fuse/vertices.h"

/* What one element of a pass takes. */
struct workload {
    int values;
    int cost; /* Roughly its instructions. */
    int loads;
    int words; /* Of uniforms, at a guess. */
    int iterations;
    int narrowest; /* The bytes of the smallest element that it loads, or 16. */
    bool faults;
};

/* Of computing these vertices in one pass, though they be stored themselves. */
struct workload cuts_measure(struct vertices *vertices, struct vertex *const *targets, int count);
bool workload_fits(const struct workload *workload);

/* Sets `stored` and `stage` of every vertex. */
void cuts_choose(struct vertices *vertices);

#endif
