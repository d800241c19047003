/* Changing an array's type, channels, alpha and transfer curve. docs/resize.md has the details. See
 * <fragma/base.h> for errors, ownership and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_CONVERT_H
#define FRAGMA_CONVERT_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

/* Applies to straight colour, never to alpha. */
typedef enum fragma_curve {
    FRAGMA_CURVE_NONE = 0,
    FRAGMA_CURVE_LINEAR_TO_SRGB = 1,
    FRAGMA_CURVE_SRGB_TO_LINEAR = 2
} fragma_curve;

/* What a conversion lost besides precision. Each field is 1 if that happened anywhere, else 0. */
typedef struct fragma_convert_report {
    size_t size;
    int32_t clipped;    /* A value lay beyond the type's range, by more than rounding. */
    int32_t nan_lost;   /* NaN became the integer 0. */
    int32_t alpha_lost; /* Alpha was removed from a pixel that was not opaque. */
    int32_t color_lost; /* A pixel that was not grey became grey. */
} fragma_convert_report;

typedef struct fragma_convert_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    /* Filled in when the work is done. Asking for it may cost a second reading of the input. */
    fragma_convert_report *report;
    /* Default: that of `into`, or else the input's; F32 for a 64-bit type, which is never written.
     * U8 and U16 stand for 0 to 1 towards floats and each other. To and from the other integer
     * types, numbers keep their value. Integers are rounded to nearest and clamped. */
    fragma_type type;
    /* Default: that of `into`, or else the input's. In a change, 1 to 4 channels mean grey, grey
     * and alpha, RGB, and RGBA. New alpha is opaque, and grey is Rec. 709 luma. */
    int32_t channels;
    /* STRAIGHT or PREMULTIPLIED converts the input's alpha to that form. Default: as it is. */
    fragma_alpha alpha;
    fragma_curve curve;
    /* Where alpha is removed, nonzero lays the picture over `background`, which is straight colour
     * from 0 to 1 as the result encodes it. Zero drops alpha and keeps the straight colour. */
    int32_t flatten;
    float background[3];
} fragma_convert_desc;

/* Converts an array. `result` receives a new one of the same size, which the context owns. Errors:
 * FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_convert(fragma_array *array, const fragma_convert_desc *desc,
                             fragma_array **result);

FRAGMA_END_DECLARATIONS

#endif
