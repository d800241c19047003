/* Prefix sums. docs/operations.md states their accuracy. See <fragma/base.h> for errors, ownership
 * and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_SCAN_H
#define FRAGMA_SCAN_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

typedef enum fragma_scan_axis {
    FRAGMA_SCAN_FLAT = 0, /* Through the whole array, in row order. */
    FRAGMA_SCAN_X = 1,    /* Along each row. */
    FRAGMA_SCAN_Y = 2,    /* Down each column. */
    FRAGMA_SCAN_XY = 3    /* A summed-area table. */
} fragma_scan_axis;

typedef struct fragma_scan_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    fragma_scan_axis axis;
    /* A sum stops before its own element; in a summed-area table, before its own row and column. */
    int32_t exclusive;
    /* The result's type. Default: that of `into`, or else F32 for floats and U64, I64 for I64, and
     * U32 or I32 for other integers, after their sign. It may be any float type, the input's own
     * 64-bit type, or for smaller integers any of U32, I32, U64 and I64. */
    fragma_type type;
    int32_t reserved;
} fragma_scan_desc;

/* Sums each channel in the input's own units, giving an array of the same size that the context
 * owns. Errors: FRAGMA_ERROR_OVERFLOW where an integer sum does not fit the result's type,
 * FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_scan(fragma_array *input, const fragma_scan_desc *desc, fragma_array **result);

FRAGMA_END_DECLARATIONS

#endif
