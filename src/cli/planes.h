/* A video frame as arrays: one for each plane, or one for the whole picture. */
#ifndef CLI_PLANES_H
#define CLI_PLANES_H

#include "cli/layouts.h"
#include "cli/shared.h"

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

/* Makes a new array as item_array() describes it. */
fragma_status planes_join(const fragma_video_desc *video, const struct planes *planes,
                          fragma_array **picture);

/* The reverse, from any type and number of channels. Grey fills all colours, missing alpha is
 * opaque, and channels that the layout has no place for are dropped. */
fragma_status planes_split(const fragma_video_desc *video, fragma_array *picture,
                           const struct planes *planes);

/* Makes a new array of R, G, B and any alpha from one of Y, Cb, Cr and any alpha. Where `type` is a
 * float, NaN and infinities stay as they are. */
fragma_status ycbcr_to_rgb(const fragma_video_desc *video, fragma_array *picture, fragma_type type,
                           fragma_array **rgb);

/* Makes a new array of a stream's Y, Cb and Cr from one of grey or colour, of any type. */
fragma_status rgb_to_ycbcr(const fragma_video_desc *video, fragma_array *picture,
                           fragma_array **ycbcr);

#endif
