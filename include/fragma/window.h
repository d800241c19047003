/* The minimum, maximum or mean of a sliding window. docs/operations.md states their accuracy. See
 * <fragma/base.h> for errors, ownership and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_WINDOW_H
#define FRAGMA_WINDOW_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

typedef enum fragma_window_op {
    FRAGMA_WINDOW_MEAN = 0, /* Integers round to nearest. */
    FRAGMA_WINDOW_MIN = 1,
    FRAGMA_WINDOW_MAX = 2
} fragma_window_op;

typedef struct fragma_window_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    fragma_window_op op;
    /* Both are required, and may exceed the array. The window of x starts at x - width / 2. */
    int32_t width, height;
    /* The result's type. Default: the input's, but F32 for 64-bit input. That keeps its bits where
     * this or `into` asks for its own type, or for F64 with a mean. */
    fragma_type type;
} fragma_window_desc;

/* Filters each channel by itself, giving an array of the same size that the context owns.
 * Beyond the array its edge repeats. A window that holds NaN gives NaN.
 * Errors: FRAGMA_ERROR_ARGUMENT for an empty window, FRAGMA_ERROR_UNSUPPORTED for one that
 * reaches to about position 2^31, FRAGMA_ERROR_NOT_READY and device errors. One
 * thread at a time. */
fragma_status fragma_window(fragma_array *input, const fragma_window_desc *desc,
                            fragma_array **result);

FRAGMA_END_DECLARATIONS

#endif
