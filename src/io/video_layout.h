/* The shapes of a video frame's planes. */
#ifndef IO_VIDEO_LAYOUT_H
#define IO_VIDEO_LAYOUT_H

#include "base/pixel_format.h"

#include <fragma/video.h>

/* A caller's description, checked. `desc.layout` is static, and the siting is never the default. */
struct video {
    fragma_video_desc desc;
    const struct pixel_format *format;
    fragma_layout_info layout;
    struct shape planes[FRAGMA_MAX_PLANES];
    uint64_t frame_bytes; /* In a file. */
};

fragma_status video_describe(const fragma_video_desc *given, struct video *video);

/* Whether frames of one can stand for frames of the other. */
bool video_matches(const struct video *a, const struct video *b);

/* Sets only the size, channels, type and alpha. Refuses a plane that does not exist. */
fragma_status video_plane(const struct video *video, int32_t plane, fragma_array_desc *shape);

#endif
