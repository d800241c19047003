/* What a picture's numbers mean. One description travels from a reader, through the operations of
 * <fragma/planes.h>, to a writer. Matrices, transfer functions and primaries have the numbers of
 * ITU-T H.273, except that 0 stands for unknown. docs/video.md has the details. */
#ifndef FRAGMA_COLOR_H
#define FRAGMA_COLOR_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

/* Between RGB and YCbCr. */
typedef enum fragma_matrix {
    FRAGMA_MATRIX_UNKNOWN = 0, /* As fragma_matrix_for_size() says. */
    FRAGMA_MATRIX_BT709 = 1,
    FRAGMA_MATRIX_BT601 = 6,
    FRAGMA_MATRIX_BT2020 = 9 /* Non-constant luminance. */
} fragma_matrix;

/* Of YCbCr and grey. RGB always has the full range. */
typedef enum fragma_range {
    FRAGMA_RANGE_UNKNOWN = 0, /* Limited for YCbCr, and full for grey. */
    FRAGMA_RANGE_LIMITED = 1, /* Luma from 16 to 235, and chroma from 16 to 240, at 8 bits. */
    FRAGMA_RANGE_FULL = 2
} fragma_range;

/* Where a subsampled chroma sample lies among the luma samples that share it. */
typedef enum fragma_siting {
    FRAGMA_SITING_DEFAULT = 0, /* LEFT. */
    FRAGMA_SITING_LEFT = 1,    /* On the left column, halfway down: MPEG-2, H.264. */
    FRAGMA_SITING_CENTER = 2,  /* JPEG, MPEG-1. */
    FRAGMA_SITING_TOP_LEFT = 3 /* Y4M's 420paldv, as ffmpeg takes it. */
} fragma_siting;

typedef enum fragma_fields {
    FRAGMA_FIELDS_UNKNOWN = 0, /* Treated as progressive. */
    FRAGMA_FIELDS_PROGRESSIVE = 1,
    FRAGMA_FIELDS_TOP_FIRST = 2,
    FRAGMA_FIELDS_BOTTOM_FIRST = 3
} fragma_fields;

/* Any other number of H.273, up to 255, is carried along too. */
typedef enum fragma_transfer_function {
    FRAGMA_TRANSFER_UNKNOWN = 0,
    FRAGMA_TRANSFER_BT709 = 1,
    FRAGMA_TRANSFER_OTHER = 2, /* One without a number, such as a colour profile's. */
    FRAGMA_TRANSFER_LINEAR = 8,
    FRAGMA_TRANSFER_SRGB = 13,
    FRAGMA_TRANSFER_PQ = 16,
    FRAGMA_TRANSFER_HLG = 18
} fragma_transfer_function;

/* Any other number of H.273, up to 255, is carried along too. */
typedef enum fragma_primaries {
    FRAGMA_PRIMARIES_UNKNOWN = 0,
    FRAGMA_PRIMARIES_BT709 = 1, /* Also sRGB's. */
    FRAGMA_PRIMARIES_OTHER = 2, /* Without a number, such as a colour profile's. */
    FRAGMA_PRIMARIES_BT601_625 = 5,
    FRAGMA_PRIMARIES_BT601_525 = 6,
    FRAGMA_PRIMARIES_BT2020 = 9,
    FRAGMA_PRIMARIES_DISPLAY_P3 = 12
} fragma_primaries;

typedef struct fragma_color_desc {
    size_t size;
    fragma_matrix matrix;
    fragma_range range;
    fragma_siting siting;
    fragma_transfer_function transfer;
    fragma_primaries primaries;
    fragma_alpha alpha; /* Where the layout has alpha. Default: straight. */
    fragma_fields fields;
    int32_t aspect_numerator, aspect_denominator; /* A pixel's width to its height, or 0:0. */
    int32_t reserved;
} fragma_color_desc;

/* The matrix that players assume where nothing says: BT.709 from 1280 wide or over 576 high, and
 * otherwise BT.601. Any thread. */
fragma_matrix fragma_matrix_for_size(int32_t width, int32_t height);

/* The width at which a picture of the same height has its true shape with square pixels: `width`
 * itself where the aspect is unknown. Fails only on a bad argument. Any thread. */
fragma_status fragma_color_get_display_width(const fragma_color_desc *color, int32_t width,
                                             int32_t *display_width);

FRAGMA_END_DECLARATIONS

#endif
