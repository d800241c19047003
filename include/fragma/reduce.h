/* Reductions: statistics, dot products, and folds with the user's own GLSL. docs/operations.md
 * states their accuracy. See <fragma/base.h> for errors, ownership and threads, and <fragma/job.h>
 * for `job` and `into`. */
#ifndef FRAGMA_REDUCE_H
#define FRAGMA_REDUCE_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

/* Statistics are per channel and in the array's own units: the mean of U8 lies in 0-255. */
typedef enum fragma_statistic {
    FRAGMA_STAT_SUM = 1 << 0,
    FRAGMA_STAT_MEAN = 1 << 1,
    FRAGMA_STAT_MIN = 1 << 2,
    FRAGMA_STAT_MAX = 1 << 3,
    FRAGMA_STAT_VAR = 1 << 4, /* Divides by the count, as does STD. */
    FRAGMA_STAT_STD = 1 << 5,
    FRAGMA_STAT_ARGMIN = 1 << 6, /* Ties go to the first in row order. */
    FRAGMA_STAT_ARGMAX = 1 << 7,
    FRAGMA_STAT_COUNT = 1 << 8, /* The values that took part: all, less those skipped. */
    FRAGMA_STAT_NANS = 1 << 9,
    FRAGMA_STAT_INFS = 1 << 10
} fragma_statistic;

/* What a reduction collapses. */
typedef enum fragma_collapse {
    FRAGMA_COLLAPSE_ALL = 0, /* The result is 1 x 1. */
    FRAGMA_COLLAPSE_X = 1,   /* Each row becomes one element: 1 x height. */
    FRAGMA_COLLAPSE_Y = 2    /* Each column becomes one element: width x 1. */
} fragma_collapse;

/* The integer high * 2^64 + low. */
typedef struct fragma_int128 {
    uint64_t low;
    int64_t high;
} fragma_int128;

/* One entry per channel. Other entries, and statistics that were not asked for, are zero. */
typedef struct fragma_stats {
    size_t size;
    int32_t channels;
    uint32_t statistics; /* Those that are filled in. */
    double sum[4], mean[4], min[4], max[4], var[4], std[4];
    int32_t argmin[4][2], argmax[4][2]; /* x and y. Both -1 where every value was skipped. */
    uint64_t count[4], nans[4], infs[4];
    /* Integer arrays only: sum, min and max without the rounding of a double. */
    fragma_int128 exact_sum[4], exact_min[4], exact_max[4];
} fragma_stats;

typedef struct fragma_reduce_desc {
    size_t size;
    fragma_job *job;
    /* FRAGMA_STAT_ flags. fragma_reduce() takes any, and all by default. fragma_reduce_to_array()
     * takes one, and the sum by default. */
    uint32_t statistics;
    int32_t skip_nan; /* Leaves NaN out. By default it propagates, as in NumPy. */

    /* The rest is for fragma_reduce_to_array() alone. */
    fragma_array *into;
    fragma_collapse axis;
    /* Values are rounded to this type, never scaled. The default is that of `into`, or else: the
     * input's for min and max; I64 for positions and counts; I64 for integer sums, but U64 for
     * those of U64; F32 for the rest from F16 and F32, and F64 from other types. */
    fragma_type type;
} fragma_reduce_desc;

/* Computes statistics of a whole array in one pass over it. The caller sets `stats->size`. Errors:
 * FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_reduce(fragma_array *array, const fragma_reduce_desc *desc,
                            fragma_stats *stats);

/* Computes one statistic, of the whole or along an axis, as an array that the context owns and that
 * stays on the device. A position is the index along the axis, or y * width + x for the whole.
 * Errors: FRAGMA_ERROR_OVERFLOW where an integer type cannot hold a result, FRAGMA_ERROR_NOT_READY
 * and device errors. One thread at a time. */
fragma_status fragma_reduce_to_array(fragma_array *array, const fragma_reduce_desc *desc,
                                     fragma_array **result);

typedef struct fragma_dot_desc {
    size_t size;
    fragma_job *job;

    /* The rest is for fragma_dot_to_array() alone. */
    fragma_array *into;
    /* The default is that of `into`, or else F32 if both inputs are F16 or F32, or else F64. */
    fragma_type type;
    int32_t reserved;
} fragma_dot_desc;

/* Sums a * b over every element and channel, in the arrays' own units. Sizes and channels must
 * agree; types may differ. Errors: FRAGMA_ERROR_NOT_READY and device errors. One thread at a
 * time. */
fragma_status fragma_dot(fragma_array *a, fragma_array *b, const fragma_dot_desc *desc,
                         double *dot);

/* The same, as a 1 x 1 array that the context owns and that stays on the device. Errors and threads
 * as for fragma_reduce_to_array(). */
fragma_status fragma_dot_to_array(fragma_array *a, fragma_array *b, const fragma_dot_desc *desc,
                                  fragma_array **result);

/* The shader has no #version line and no main(). It defines two functions:
 *
 *     FG_RESULT map(FG_VALUE value, ivec2 position)
 *     FG_RESULT combine(FG_RESULT a, FG_RESULT b)
 *
 * FG_VALUE is a macro for an element as kernels read it, such as vec3 for three channels of U8.
 * FG_RESULT is the like for `type` and `channels`. combine() must be associative, and `a` always
 * stands for elements that come before those of `b` in row order. */
typedef struct fragma_fold_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    const char *path; /* These four as in fragma_kernel_desc. */
    const char *source;
    const char *const *defines;
    const char *const *include_dirs;
    fragma_collapse axis;
    /* F32, I32 or U32, or F16 to store F32 terms as halves. Default: as kernels write `into`, which
     * may have any type of up to 32 bits, or else as FG_VALUE. */
    fragma_type type;
    int32_t channels; /* Default: those of `into`, or else of the input. */
    int32_t reserved;
} fragma_fold_desc;

/* Reduces with the user's own functions, to an array that the context owns and that stays on the
 * device. Errors: FRAGMA_ERROR_FILE, FRAGMA_ERROR_SHADER, FRAGMA_ERROR_LOOP_LIMIT,
 * FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_fold(fragma_array *array, const fragma_fold_desc *desc, fragma_array **result);

FRAGMA_END_DECLARATIONS

#endif
