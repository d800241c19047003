#include "cli/frame_writer.h"

#include "cli/queue.h"

#include <stdlib.h>

struct frame_writer {
    fragma_video_writer *stream;
    fragma_video_desc video;
    const struct shared_options *options;
    struct queue queue;
    struct frame_buffer buffers[QUEUE_SLOTS];
    fragma_job *pending; /* Fills the frame that is pushed next. */
    os_thread thread;
    bool running;
};

static fragma_status write_frames(struct frame_writer *writer)
{
    for (int slot; (slot = queue_wait_full(&writer->queue, 0)) != NO_SLOT;
         queue_pop(&writer->queue))
        TRY(fragma_video_write(writer->stream, writer->buffers[slot].frame));
    return FRAGMA_OK;
}

static void *writing_thread(void *argument)
{
    struct frame_writer *writer = argument;
    queue_stop(&writer->queue, write_frames(writer));
    return NULL;
}

fragma_status frame_writer_open(fragma_sink *sink, fragma_format format,
                                const fragma_video_desc *video,
                                const struct shared_options *options, struct frame_writer **writer)
{
    struct frame_writer *made = *writer = allocate(sizeof *made);
    made->video = *video;
    made->video.tags = NULL;
    made->options = options;
    queue_create(&made->queue);
    TRY(fragma_video_writer_open(sink, format, video, &made->stream));
    made->thread = start_thread(writing_thread, made);
    made->running = true;
    return FRAGMA_OK;
}

fragma_status frame_writer_next(struct frame_writer *writer, fragma_context *context,
                                struct planes *planes)
{
    const int slot = queue_wait_empty(&writer->queue, writer->pending != NULL);
    if (slot == NO_SLOT)
        return queue_status(&writer->queue);
    struct frame_buffer *buffer = &writer->buffers[slot];
    TRY(buffer_create_frame(buffer, &writer->video, writer->options));
    TRY(buffer_create_arrays(buffer, &writer->video, context));
    *planes = buffer->planes;
    return FRAGMA_OK;
}

fragma_status frame_writer_settle(struct frame_writer *writer)
{
    if (!writer->pending)
        return FRAGMA_OK;
    const fragma_status status = fragma_job_wait(writer->pending);
    fragma_job_destroy(writer->pending);
    writer->pending = NULL;
    if (!status)
        queue_push(&writer->queue);
    return status;
}

fragma_status frame_writer_send(struct frame_writer *writer, fragma_job *job)
{
    const fragma_status issued = job ? fragma_job_flush(job) : FRAGMA_OK;
    const fragma_status earlier = frame_writer_settle(writer);
    if (earlier || issued) {
        fragma_job_destroy(job);
        return earlier ? earlier : issued;
    }
    writer->pending = job;
    if (!job)
        queue_push(&writer->queue);
    return FRAGMA_OK;
}

static void stop(struct frame_writer *writer)
{
    queue_stop(&writer->queue, frame_writer_settle(writer));
    if (writer->running)
        os_thread_join(writer->thread);
    writer->running = false;
}

fragma_status frame_writer_drain(struct frame_writer *writer)
{
    stop(writer);
    return queue_status(&writer->queue);
}

void frame_writer_destroy(struct frame_writer *writer)
{
    if (!writer)
        return;
    stop(writer);
    for (int slot = 0; slot < QUEUE_SLOTS; slot++) {
        planes_destroy(&writer->buffers[slot].planes);
        fragma_frame_destroy(writer->buffers[slot].frame);
    }
    fragma_video_writer_destroy(writer->stream);
    queue_destroy(&writer->queue);
    free(writer);
}
