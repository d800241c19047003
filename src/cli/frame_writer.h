/* Frames on their way into a video stream. A thread writes each while the next is computed. */
#ifndef CLI_FRAME_WRITER_H
#define CLI_FRAME_WRITER_H

#include "cli/planes.h"

#include <fragma/job.h>

struct frame_writer;

/* Destroy the writer also after a failure. The sink and the options must outlast it. */
fragma_status frame_writer_open(fragma_sink *sink, fragma_format format,
                                const fragma_video_desc *video,
                                const struct shared_options *options, struct frame_writer **writer);

/* Waits for room, and gives the arrays of the next frame. They stay the same until it is sent. */
fragma_status frame_writer_next(struct frame_writer *writer, fragma_context *context,
                                struct planes *planes);

/* Sends that frame, and takes over the job that fills it, which may be NULL. Such a frame stays
 * with the device until the next one has been issued too, or until frame_writer_settle(). */
fragma_status frame_writer_send(struct frame_writer *writer, fragma_job *job);
fragma_status frame_writer_settle(struct frame_writer *writer);

/* Waits until the frames that were sent are in the sink. */
fragma_status frame_writer_drain(struct frame_writer *writer);

/* Drains first. Accepts NULL. */
void frame_writer_destroy(struct frame_writer *writer);

#endif
