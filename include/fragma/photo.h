/* The steps that make a picture ready to publish, in this order: crop, scale, convert the colours,
 * sharpen, pad and overlay. They are one graph, so values are rounded only at the end.
 *
 *     fragma_photo(picture, FRAGMA_DESC(photo, .width = 400, .height = 400, .fit =
 * FRAGMA_FIT_COVER, .sharpen = 0.5), &square);
 *
 * docs/photos.md has the details. See <fragma/base.h> for errors, ownership and threads, and
 * <fragma/job.h> for `job` and `into`. */
#ifndef FRAGMA_PHOTO_H
#define FRAGMA_PHOTO_H

#include <fragma/graph.h>
#include <fragma/resize.h>

FRAGMA_BEGIN_DECLARATIONS

/* ---- Colour transforms. <fragma/io.h> makes them from files' profiles. ---- */

typedef struct fragma_color_transform fragma_color_transform;

/* A function of straight colour, in up to four stages. One that is NULL is left out. Curves and the
 * table clip what they are given to 0-1, and interpolate linearly. */
typedef struct fragma_color_map_desc {
    size_t size;
    int32_t inputs;  /* 1, 3 or 4 channels. One is repeated to three. Four need a table. */
    int32_t outputs; /* 1 or 3. One is the first of three. */
    int32_t curve_points, table_points; /* 2 to 4,096, and 2 to 65. */
    /* Three curves, one after the other. Point i is the value at (i / (curve_points - 1))^4, which
     * keeps the shadows exact. */
    const float *input_curves;
    /* Three values for each point of an even grid over the three or four channels, the last of
     * which changes fastest. The last three are interpolated in tetrahedra. */
    const float *table;
    const float *matrix; /* 3x3, row by row. */
    const float *output_curves;
} fragma_color_map_desc;

/* Any of the maps may be NULL. */
typedef struct fragma_color_transform_desc {
    size_t size;
    /* For `linear`, in place of the sRGB curve: applied before and after scaling. Give both. */
    const fragma_color_map_desc *to_light, *from_light;
    const fragma_color_map_desc *conversion; /* Applied after those. */
    int32_t is_light; /* Nonzero where the values are linear as they are: `linear` does nothing. */
    int32_t reserved;
} fragma_color_transform_desc;

/* Copies the maps into a transform for the caller to destroy. It needs no context and never
 * changes, so any threads may use it at once. Errors: only the common ones. */
fragma_status fragma_color_transform_create(const fragma_color_transform_desc *desc,
                                            fragma_color_transform **transform);

/* Accepts NULL. Nodes and jobs that use the transform have their own copies. Any thread. */
void fragma_color_transform_destroy(fragma_color_transform *transform);

/* ---- Photos ---- */

/* How a picture meets a width and a height. */
typedef enum fragma_fit {
    FRAGMA_FIT_EXACT = 0,  /* It gets them. One that is 0 keeps the aspect. */
    FRAGMA_FIT_INSIDE = 1, /* The largest size of its aspect within them. */
    FRAGMA_FIT_COVER = 2,  /* It fills them, and the excess is cropped. */
    FRAGMA_FIT_PAD = 3     /* As INSIDE, and the rest is background. */
} fragma_fit;

typedef enum fragma_gravity {
    FRAGMA_GRAVITY_CENTER = 0,
    FRAGMA_GRAVITY_NORTH = 1,
    FRAGMA_GRAVITY_NORTH_EAST = 2,
    FRAGMA_GRAVITY_EAST = 3,
    FRAGMA_GRAVITY_SOUTH_EAST = 4,
    FRAGMA_GRAVITY_SOUTH = 5,
    FRAGMA_GRAVITY_SOUTH_WEST = 6,
    FRAGMA_GRAVITY_WEST = 7,
    FRAGMA_GRAVITY_NORTH_WEST = 8
} fragma_gravity;

typedef struct fragma_photo_desc {
    size_t size;
    fragma_job *job;
    fragma_array *into;
    /* The part to take first, which must lie inside the picture. Nothing around it is read.
     * Default: all. */
    int32_t crop_x, crop_y, crop_width, crop_height;
    int32_t width, height; /* With neither these nor `scale`, the size stays. */
    double scale;
    fragma_fit fit;
    fragma_gravity gravity; /* What COVER keeps, and where PAD and `overlay` put their picture. */
    int32_t no_enlarge;     /* Nonzero never scales up. Only PAD then still gives the full size. */
    fragma_filter filter;
    int32_t linear; /* Nonzero filters in linear light: by the curve of `color`, or else sRGB's. */
    /* U8, U16, F16 or F32. Default: that of `into` or of the input, as for fragma_resize(). */
    fragma_type type;
    const fragma_color_transform *color;
    double sharpen; /* The sigma of an unsharp mask, in the result's pixels. */
    /* Red, green, blue and straight alpha from 0 to 1, as the result encodes them. Default: white.
     * A colour makes a grey picture RGB, and an alpha below 1 gives it alpha. */
    const float *background;
    /* Laid over the result at its own size, and cut at the edges. One in colour makes a grey
     * picture RGB. */
    fragma_array *overlay;
    /* For an input that was decoded at a reduced scale: the `width`, `height` and window of its
     * fragma_metadata_info. The fields above then count the full picture's pixels. */
    int32_t full_width, full_height;
    double window_x, window_y, window_width, window_height;
    const fragma_gravity *overlay_gravity; /* Default: `gravity`. */
} fragma_photo_desc;

typedef struct fragma_photo_layout {
    size_t size;
    int32_t width, height;                     /* Of the result. */
    int32_t x, y, scaled_width, scaled_height; /* The part of it that the picture fills. */
    /* The part of the full picture that shows there. */
    double source_x, source_y, source_width, source_height;
} fragma_photo_layout;

/* Where fragma_photo() puts a picture of this full size. Needs no context, and follows no pointer
 * of the descriptor. Errors: FRAGMA_ERROR_ARGUMENT, as for a crop outside the picture. Any
 * thread. */
fragma_status fragma_photo_get_layout(int32_t width, int32_t height, const fragma_photo_desc *desc,
                                      fragma_photo_layout *layout);

/* Takes a picture through the steps. `result` receives a new array that the context owns. Cropping
 * and scaling take any type, and the other steps U8, U16 and floats, which run from 0 to 1. Errors:
 * those of fragma_resize(). One thread at a time. */
fragma_status fragma_photo(fragma_array *array, const fragma_photo_desc *desc,
                           fragma_array **result);

/* The same as a node for the caller to destroy, which tells the result's shape and type and can be
 * computed together with others. Ignores `job` and `into`. Errors: as above. One thread at a time.
 */
fragma_status fragma_node_photo(fragma_context *context, fragma_node *picture,
                                const fragma_photo_desc *desc, fragma_node **node);

FRAGMA_END_DECLARATIONS

#endif
