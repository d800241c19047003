/* Names what an output cannot carry of a picture's description. */
#ifndef CLI_VIDEO_NOTICES_H
#define CLI_VIDEO_NOTICES_H

#include "cli/input.h"

/* For frames like `video` that a stream holds as `written`. `like` is where they come from, and all
 * zeros for nowhere. */
void note_stream_losses(const char *name, fragma_format format, const struct item *like,
                        const fragma_video_desc *video, const fragma_video_desc *written);

/* For frames that become pictures. */
void note_picture_losses(const char *name, const fragma_video_desc *video);

#endif
