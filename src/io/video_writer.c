/* Frames into a Y4M or headerless stream. */
#include "base/status.h"
#include "io/video_frame.h"
#include "io/y4m.h"

#include <stdlib.h>
#include <string.h>

struct fragma_video_writer {
    fragma_sink *sink;
    struct video video;
    bool is_y4m;
};

fragma_status fragma_video_writer_open(fragma_sink *sink, fragma_format format,
                                       const fragma_video_desc *video, fragma_video_writer **writer)
{
    REQUIRE(writer);
    *writer = NULL;
    REQUIRE(sink);
    if (format != FRAGMA_FORMAT_Y4M && format != FRAGMA_FORMAT_RAW)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: video is written as Y4M or raw frames",
                    fragma_sink_name(sink));
    fragma_video_writer made = {.sink = sink, .is_y4m = format == FRAGMA_FORMAT_Y4M};
    TRY(video_describe(video, &made.video));
    if (made.is_y4m)
        TRY(y4m_write_header(sink, &made.video));
    *writer = malloc(sizeof made);
    if (!*writer)
        return FAIL_MEMORY();
    **writer = made;
    return FRAGMA_OK;
}

void fragma_video_writer_destroy(fragma_video_writer *writer)
{
    free(writer);
}

fragma_status fragma_video_write(fragma_video_writer *writer, fragma_frame *frame)
{
    REQUIRE(writer);
    REQUIRE(frame);
    TRY(frame_check(frame, &writer->video));
    if (writer->is_y4m)
        TRY(fragma_sink_write(writer->sink, Y4M_FRAME_HEADER, strlen(Y4M_FRAME_HEADER)));
    TRY(frame_drain(frame, writer->sink));
    return fragma_sink_flush(writer->sink);
}
