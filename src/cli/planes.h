/* A video frame as arrays, one for each plane. */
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

/* A stream's frame as the library takes it. The result points to `color`, which is filled in. */
fragma_planes_desc planes_describe(const fragma_video_desc *video, const struct planes *planes,
                                   fragma_color_desc *color);

#endif
