/* Video frames as planes: joining them into one picture, splitting a picture into them, and
 * resizing and converting whole frames. docs/video.md lists the layouts. See <fragma/base.h> for
 * errors, ownership and threads, and <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_PLANES_H
#define FRAGMA_PLANES_H

#include <fragma/color.h>
#include <fragma/resize.h>

FRAGMA_BEGIN_DECLARATIONS

#define FRAGMA_MAX_PLANES 4

/* A frame. Its arrays have the layout's type, and a channel for each sample that a plane
 * interleaves. Chroma sizes are rounded up, and an element of "yuyv422" holds two pixels. */
typedef struct fragma_planes_desc {
    size_t size;
    const char *layout;             /* As ffmpeg names it: "yuv420p", "nv12", "bgra". */
    const fragma_color_desc *color; /* May be NULL. */
    fragma_array *arrays[FRAGMA_MAX_PLANES];
    int32_t width, height;
} fragma_planes_desc;

/* What the channels of a frame's picture are. Any alpha follows them. */
typedef enum fragma_channels {
    /* Full-range R, G and B, also of a grey frame. Chroma is interpolated bilinearly at its siting,
     * and subsampled with the same filter. */
    FRAGMA_CHANNELS_RGB = 0,
    /* The frame's own samples, with the largest of their depth as 1: R, G, B; grey; or Y, Cb, Cr.
     * Chroma is repeated, and subsampled as the mean, so that a frame comes back unchanged. */
    FRAGMA_CHANNELS_NATIVE = 1
} fragma_channels;

typedef struct fragma_join_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    fragma_type type; /* U8, U16, F16 or F32. Default: that of `into`, or else the layout's. */
    fragma_channels channels;
} fragma_join_desc;

typedef struct fragma_split_desc {
    size_t size;
    fragma_job *job;
    fragma_channels channels;
    fragma_transfer_function transfer; /* The picture's. Default: the frame's. */
} fragma_split_desc;

/* Joins a frame's planes. `picture` receives a new array that the context owns. RGB from YCbCr is
 * clamped to 0-1. Errors: FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_planes_join(const fragma_planes_desc *planes, const fragma_join_desc *desc,
                                 fragma_array **picture);

/* Splits a picture of the frame's size into arrays that the caller has created. 1 to 4 channels
 * mean grey, grey and alpha, colour, and colour and alpha. Missing alpha is opaque, and alpha that
 * the layout lacks is dropped. Integers other than U8 and U16 are taken as the layout's samples.
 * Errors: FRAGMA_ERROR_NOT_READY and device errors. One thread at a time. */
fragma_status fragma_planes_split(fragma_array *picture, const fragma_split_desc *desc,
                                  const fragma_planes_desc *into);

/* Turns a picture of any size with FRAGMA_CHANNELS_NATIVE into RGB. `like` says what frame it
 * stands for, and needs no arrays. The default type is the picture's, and between floats a pixel
 * with NaN or infinity stays as it is. The context owns the result. Errors and threads as for
 * fragma_planes_join(). */
fragma_status fragma_picture_to_rgb(fragma_array *picture, const fragma_planes_desc *like,
                                    const fragma_join_desc *desc, fragma_array **result);

/* Takes a frame to the size, layout and colour of another, whose arrays the caller has created.
 * Chroma keeps its place, straight alpha weighs the colour, and interlaced frames are scaled a
 * field at a time. Between two layouts of YCbCr, or two of grey, what `into` leaves unknown is as
 * in `planes`. Of `resize`, which may be NULL, only `job`, `filter`, `linear` and the source
 * rectangle count.
 *
 * Errors: FRAGMA_ERROR_ARGUMENT for `linear` with YCbCr, and for known primaries or transfer
 * functions that differ, other than linear and sRGB; FRAGMA_ERROR_NOT_READY and device errors. One
 * thread at a time. */
fragma_status fragma_planes_resize(const fragma_planes_desc *planes,
                                   const fragma_resize_desc *resize,
                                   const fragma_planes_desc *into);

FRAGMA_END_DECLARATIONS

#endif
