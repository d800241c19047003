/* What the passes of a histogram look up to find a value's bin. */
#ifndef OPS_HISTOGRAM_BINS_H
#define OPS_HISTOGRAM_BINS_H

#include "engine/op.h"
#include "plan/bins.h"

enum {
    MAX_BAND = 2048,       /* Bins that eleven planes tell apart. */
    MAX_TALLIED_BINS = 256 /* Those of shaders/histogram/tally.glsl. */
};

struct bin_tables {
    int count, band_size;
    /* For 64-bit values, or a range that is found on the device: each edge as a real. */
    struct store *edges;
    /* For shaders/histogram/bins.glsl, which sees a 64-bit value as its bin within the band. */
    struct store *thresholds, *bands;
    int search_rounds; /* The most that settling a doubt about a bin takes. */
    bool by_value;     /* Each value that it sees is the number of its bin. */
};

/* A range of 0 to 0 stands for that of the values. The job then fails if that is not finite, but
 * no pass waits for the verdict. `edges`, which may be NULL, receives the edges as f64. */
struct bin_tables bin_tables_create(struct op *op, struct store *source, struct bins bins,
                                    struct store *edges);

#endif
