/* Reads any bytes as a Y4M stream. */
#include <fragma/video.h>

#include <stdlib.h>

static void read_frames(fragma_video_reader *reader)
{
    fragma_video_desc video = {.size = sizeof video};
    fragma_frame *frame;
    /* Whatever header is accepted describes frames that can be made and rescaled. */
    if (fragma_video_reader_get_desc(reader, &video, NULL) ||
        fragma_frame_create(&video, 0, &frame) || fragma_video_rescale(&video, 1009, 997))
        abort();
    int got = 1;
    while (got && fragma_video_read(reader, frame, &got) == FRAGMA_OK)
        continue;
    fragma_frame_destroy(frame);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fragma_source *source;
    fragma_video_reader *reader;
    if (fragma_source_open_memory("stream", bytes, size, &source))
        abort();
    if (fragma_video_reader_open(source, NULL, 1 << 16, &reader) == FRAGMA_OK)
        read_frames(reader);
    fragma_video_reader_destroy(reader);
    fragma_source_destroy(source);
    return 0;
}
