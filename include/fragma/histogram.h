/* Histograms, with the bins of numpy.histogram. docs/operations.md states the rules. See
 * <fragma/base.h> for errors, ownership and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_HISTOGRAM_H
#define FRAGMA_HISTOGRAM_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

#define FRAGMA_MAX_BINS 1048576

/* With neither bins nor a range, U8 input gets 256 bins from 0 to 256: one for each value. */
typedef struct fragma_histogram_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into; /* Receives the counts. */
    int32_t bins;       /* Default 256 for U8, and otherwise 10. */
    /* Of the counts, which are rounded to it and never scaled. Default: that of `into`, or U64. */
    fragma_type type;
    /* In the input's own units. If both are 0, the least and greatest number of all channels. */
    double low, high;
} fragma_histogram_desc;

/* Counts each channel's values in bins of equal width. A bin holds its lower edge, and the last one
 * its upper edge too. NaN and values outside the range are in no bin.
 *
 * `counts` receives an array of bins x 1 with the input's channels. `edges`, which may be NULL,
 * receives an F64 array of (bins + 1) x 1. The context owns both, and they stay on the device.
 * Errors: FRAGMA_ERROR_ARGUMENT for a range, given or found, that is empty or not finite;
 * FRAGMA_ERROR_OVERFLOW where an integer type cannot hold a count; FRAGMA_ERROR_NOT_READY and
 * device errors. One thread at a time. */
fragma_status fragma_histogram(fragma_array *input, const fragma_histogram_desc *desc,
                               fragma_array **counts, fragma_array **edges);

FRAGMA_END_DECLARATIONS

#endif
