/* What the program needs to know of a stream's layout. */
#ifndef CLI_LAYOUTS_H
#define CLI_LAYOUTS_H

#include "cli/shared.h"

#include <fragma/video.h>

static inline bool format_is_stream(fragma_format format)
{
    return format == FRAGMA_FORMAT_Y4M || format == FRAGMA_FORMAT_RAW;
}

/* The layout of a stream, which is known to be valid. */
fragma_layout_info layout_of(const fragma_video_desc *video);

bool layout_has(const fragma_layout_info *layout, char letter);

/* The channels of the whole picture, such as "RGBA" or "YUV". */
const char *layout_joined_letters(const fragma_layout_info *layout);

/* Whether the only plane is the picture as item_array() would give it. */
bool layout_is_joined(const fragma_layout_info *layout);

/* Whether that plane has these channels and this type, too. */
bool layout_holds(const fragma_layout_info *layout, int channels, fragma_type type);

/* The name of a layout that holds such a picture, or NULL. */
const char *layout_for_picture(int channels, fragma_type type);

/* A stream as it is, where Y4M has its layout, and otherwise in the nearest one that Y4M has. */
fragma_video_desc video_for_y4m(const fragma_video_desc *video,
                                const struct shared_options *options);

/* Lets --matrix, --color-range and --fps override what they apply to. */
void video_apply_options(fragma_video_desc *video, const struct shared_options *options);

bool video_is_ycbcr(const fragma_video_desc *video);

/* The stream's own, or else the one that its size suggests. */
fragma_matrix video_matrix(const fragma_video_desc *video);

/* The width of a frame with square pixels. */
fragma_status video_display_width(const fragma_video_desc *video, int32_t *width);

#endif
