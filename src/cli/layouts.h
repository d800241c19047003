/* What the program needs to know of a stream's layout. */
#ifndef CLI_LAYOUTS_H
#define CLI_LAYOUTS_H

#include <fragma/video.h>

#include <stdbool.h>

static inline bool format_is_stream(fragma_format format)
{
    return format == FRAGMA_FORMAT_Y4M || format == FRAGMA_FORMAT_RAW;
}

/* The layout of a stream, which is known to be valid. */
fragma_layout_info layout_of(const fragma_video_desc *video);

bool layout_has(const fragma_layout_info *layout, char letter);

/* The channels of the whole picture, such as "RGBA" or "YUV". */
const char *layout_joined_letters(const fragma_layout_info *layout);

/* The factor that takes a sample's largest value to its type's. */
double layout_stretch(const fragma_layout_info *layout);

/* Whether the only plane is the picture as planes_join() would give it. */
bool layout_is_joined(const fragma_layout_info *layout);

/* Whether that plane has these channels and this type, too. */
bool layout_holds(const fragma_layout_info *layout, int channels, fragma_type type);

/* The name of a layout that holds such a picture, or NULL. */
const char *layout_for_picture(int channels, fragma_type type);

/* A stream as it is, where Y4M has its layout, and otherwise in the nearest one that Y4M has. */
fragma_video_desc video_for_y4m(const fragma_video_desc *video);

/* Whether a stream's Y, Cb and Cr are BT.709's. No header says, so this goes by size as players do,
 * and smaller frames are BT.601's. */
bool video_is_bt709(const fragma_video_desc *video);

#endif
