/* The text of a YUV4MPEG2 stream: one header line, and a line before each frame. */
#ifndef IO_Y4M_H
#define IO_Y4M_H

#include "base/text.h"
#include "io/video_layout.h"

/* `desc->tags` points into `tags`, whose data the caller frees also after a failure. Messages do
 * not name the source. */
fragma_status y4m_read_header(fragma_source *source, fragma_video_desc *desc, struct text *tags);

/* `*found` is false where the stream ends instead. */
fragma_status y4m_read_frame_header(fragma_source *source, bool *found);

fragma_status y4m_write_header(fragma_sink *sink, const struct video *video);

#define Y4M_FRAME_HEADER "FRAME\n"

#endif
