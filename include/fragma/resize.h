/* Resizing. Pixel centres, antialiasing and edges are Pillow's: a filter widens when it shrinks,
 * and its weights are cut at the edge and renormalised. docs/resize.md has the details. See
 * <fragma/base.h> for errors, ownership and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_RESIZE_H
#define FRAGMA_RESIZE_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

typedef enum fragma_filter {
    FRAGMA_FILTER_DEFAULT = 0, /* Lanczos3. */
    FRAGMA_FILTER_NEAREST = 1,
    FRAGMA_FILTER_BOX = 2,
    FRAGMA_FILTER_BILINEAR = 3,
    FRAGMA_FILTER_BICUBIC = 4, /* Catmull-Rom. */
    FRAGMA_FILTER_MITCHELL = 5,
    FRAGMA_FILTER_SPLINE36 = 6,
    FRAGMA_FILTER_LANCZOS3 = 7
} fragma_filter;

/* Give the size as `width`, `height` or both, or as `scale`. With none of them it is that of
 * `into`. A side that is worked out is rounded to the nearest pixel, and is at least 1. */
typedef struct fragma_resize_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    int32_t width, height; /* One left 0 keeps the aspect of the source rectangle. */
    int32_t fit;           /* Nonzero: the largest size of that aspect within width x height. */
    fragma_filter filter;
    double scale;
    /* The part of the input that the result shows, in pixels from its corner; by default from
     * (source_x, source_y) to the far edges. Filters read the pixels around it too. It may reach
     * up to 16 pixels beyond the input, or one pixel of the result if that is more, so that a
     * picture can be shifted. */
    double source_x, source_y, source_width, source_height;
    /* Nonzero takes the colour channels as sRGB, from 0 to 1, and filters them in linear light. */
    int32_t linear;
    /* For U8 and U16, the largest value to give: 1023 for 10-bit video. Default: the type's. */
    int32_t max_value;
} fragma_resize_desc;

/* A filter's name, such as "lanczos3", or NULL for no valid filter: counting up from
 * FRAGMA_FILTER_NEAREST lists them all. Static; any thread. */
const char *fragma_filter_name(fragma_filter filter);

/* The size that fragma_resize() gives an input of this size. Needs no context, and ignores `job`
 * and `into`. Errors: FRAGMA_ERROR_ARGUMENT for a missing, contradictory or impossible size. Any
 * thread. */
fragma_status fragma_resize_get_size(int32_t input_width, int32_t input_height,
                                     const fragma_resize_desc *desc, int32_t *width,
                                     int32_t *height);

/* Resizes an array. `result` receives a new one that the context owns, with the input's channels,
 * alpha and type. 64-bit types give F32, unless the filter is NEAREST and `into` has their type.
 * Straight alpha is premultiplied while filtering. Integers are rounded and clamped once, at the
 * end. Errors: FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_resize(fragma_array *array, const fragma_resize_desc *desc,
                            fragma_array **result);

FRAGMA_END_DECLARATIONS

#endif
