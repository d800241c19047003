/* A video frame as arrays: one for each plane, or one for the whole picture. */
#ifndef CLI_PLANES_H
#define CLI_PLANES_H

#include "cli/shared.h"

#include <fragma/video.h>

struct planes {
    fragma_array *arrays[FRAGMA_MAX_PLANES];
    int count;
};

/* A frame, and the arrays that borrow it. Starts as {0}. */
struct frame_buffer {
    fragma_frame *frame;
    struct planes planes;
};

/* These two do nothing where it has been done. The first needs no context. */
fragma_status buffer_create_frame(struct frame_buffer *buffer, const fragma_video_desc *video,
                                  const struct shared_options *options);
fragma_status buffer_create_arrays(struct frame_buffer *buffer, const fragma_video_desc *video,
                                   fragma_context *context);

void planes_destroy(struct planes *planes);

static inline bool format_is_stream(fragma_format format)
{
    return format == FRAGMA_FORMAT_Y4M || format == FRAGMA_FORMAT_RAW;
}

/* The layout of a stream, which is known to be valid. */
fragma_layout_info layout_of(const fragma_video_desc *video);

bool layout_has(const fragma_layout_info *layout, char letter);

/* Whether the only plane is the picture as planes_join() would give it. */
bool layout_is_joined(const fragma_layout_info *layout);

/* Whether a stream's Y, Cb and Cr are BT.709's. No header says, so this goes by size as players do,
 * and smaller frames are BT.601's. */
bool video_is_bt709(const fragma_video_desc *video);

/* Makes a new array as item_array() describes it. */
fragma_status planes_join(const fragma_video_desc *video, const struct planes *planes,
                          fragma_array **picture);

/* The reverse, from any type and number of channels. Grey fills all colours, missing alpha is
 * opaque, and channels that the layout has no place for are dropped. */
fragma_status planes_split(const fragma_video_desc *video, fragma_array *picture,
                           const struct planes *planes);

/* Makes a new array of R, G, B and any alpha from one of Y, Cb, Cr and any alpha. */
fragma_status ycbcr_to_rgb(const fragma_video_desc *video, fragma_array *picture,
                           fragma_array **rgb);

#endif
