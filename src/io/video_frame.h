/* A frame's bytes: in memory with aligned rows, or on disk as a stream has them. */
#ifndef IO_VIDEO_FRAME_H
#define IO_VIDEO_FRAME_H

#include "io/video_layout.h"

/* Refuses a frame of another layout or size. */
fragma_status frame_check(const fragma_frame *frame, const struct video *video);

/* `*got` is less than a frame's bytes only where the source ends. */
fragma_status frame_fill(fragma_frame *frame, fragma_source *source, uint64_t *got);

fragma_status frame_drain(fragma_frame *frame, fragma_sink *sink);

#endif
