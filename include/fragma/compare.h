/* How two arrays differ. docs/operations.md defines the figures. See <fragma/base.h> for errors,
 * ownership and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_COMPARE_H
#define FRAGMA_COMPARE_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

typedef struct fragma_compare_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into; /* Receives the heat map. */
    double tolerance;   /* The largest difference that passes. */
    /* The span of possible values, for PSNR and SSIM. Default: that of an integer type, or 1. */
    double peak;
    int32_t skip_ssim; /* Leaves `ssim` NaN, which saves most of the time. */
    int32_t reserved;
} fragma_compare_desc;

/* NaN differs from everything, NaN included, and makes all four measures NaN. An infinity equals
 * itself. The arrays match if `differing` is 0. */
typedef struct fragma_comparison {
    size_t size;
    double max_abs;
    double rmse;
    double psnr;        /* In dB. Infinite for equal arrays. */
    double ssim;        /* As scikit-image's default: 7x7 windows, averaged over the channels. */
    double peak;        /* The one that was used. */
    uint64_t differing; /* Pixels with a channel beyond the tolerance. */
    int32_t worst[2];   /* x and y of the first pixel that has `max_abs`. */
} fragma_comparison;

/* Compares arrays of the same size and channels, in their own units. Where the types differ, U8 is
 * scaled to U16, and both to 0-1 beside a float. Integers and F64 are compared with all their bits.
 *
 * `heat_map`, which may be NULL, receives a picture of three U8 channels that the context owns: `a`
 * in dim grey where the arrays match, red to yellow as the difference grows to its largest, and
 * cyan where that is not finite. Errors: FRAGMA_ERROR_ARGUMENT for shapes that do not match,
 * FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_compare(fragma_array *a, fragma_array *b, const fragma_compare_desc *desc,
                             fragma_comparison *comparison, fragma_array **heat_map);

FRAGMA_END_DECLARATIONS

#endif
