/* The cells of an input that fragments read, from the indices that they read at. */
#ifndef FUSE_WINDOWS_H
#define FUSE_WINDOWS_H

#include "fuse/indices.h"

/* Reads share an input if they lie within so many rows and columns of its first. */
enum { SHARED_REACH = 3 };

struct read {
    struct index x, y;
};

/* A copy of the atoms that lasts as long as the job, for the footprints of one pass. */
const struct indices *windows_keep(struct op *op, const struct indices *indices);
struct footprint windows_footprint(struct op *op, const struct indices *kept,
                                   const struct read *reads, int count);

/* The most columns and rows that any one fragment reads, through reads that run in parallel. */
struct window_size {
    int64_t width, height;
};
struct window_size windows_largest(const struct indices *indices, const struct read *reads,
                                   int count);

#endif
