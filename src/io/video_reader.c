/* Frames out of a Y4M or headerless stream. */
#include "base/sized.h"
#include "base/status.h"
#include "io/source.h"
#include "io/video_frame.h"
#include "io/y4m.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct fragma_video_reader {
    fragma_source *source;
    struct video video;
    struct text tags;
    bool is_y4m;
    int64_t frames_read, frames_expected;
};

static fragma_status read_header(fragma_video_reader *reader, uint64_t max_pixels)
{
    fragma_video_desc desc;
    TRY(y4m_read_header(reader->source, &desc, &reader->tags));
    if ((uint64_t)desc.width * (uint64_t)desc.height > max_pixels)
        return FAIL(FRAGMA_ERROR_FORMAT,
                    "frames of %dx%d are over the limit of %" PRIu64
                    " pixels, which `max_pixels` raises",
                    desc.width, desc.height, max_pixels);
    return video_describe(&desc, &reader->video) ? FRAGMA_ERROR_FORMAT : FRAGMA_OK;
}

fragma_status fragma_video_reader_open(fragma_source *source, const fragma_video_desc *raw,
                                       uint64_t max_pixels, fragma_video_reader **reader)
{
    REQUIRE(reader);
    *reader = NULL;
    REQUIRE(source);
    fragma_video_reader *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->source = source;
    made->is_y4m = !raw;
    const fragma_status status = raw ? video_describe(raw, &made->video)
                                     : read_header(made, max_pixels ? max_pixels : 1 << 30);
    if (status) {
        fragma_video_reader_destroy(made);
        return status == FRAGMA_ERROR_FILE
                   ? status
                   : FAIL(status, "%s: %s", fragma_source_name(source), fragma_last_error());
    }
    made->video.desc.tags = made->tags.data;
    const uint64_t left = source_bytes_left(source);
    const uint64_t step = made->video.frame_bytes + (raw ? 0 : strlen(Y4M_FRAME_HEADER));
    made->frames_expected = left == UINT64_MAX ? 0 : (int64_t)(left / step);
    *reader = made;
    return FRAGMA_OK;
}

void fragma_video_reader_destroy(fragma_video_reader *reader)
{
    if (reader)
        free(reader->tags.data);
    free(reader);
}

fragma_status fragma_video_reader_get_desc(const fragma_video_reader *reader,
                                           fragma_video_desc *video, int64_t *frames)
{
    REQUIRE(reader);
    if (frames)
        *frames = reader->frames_expected;
    return WRITE_SIZED(video, reader->video.desc);
}

static fragma_status read_frame(fragma_video_reader *reader, fragma_frame *frame, int *got)
{
    const struct video *video = &reader->video;
    bool found = true;
    uint64_t bytes;
    if (reader->is_y4m)
        TRY(y4m_read_frame_header(reader->source, &found));
    if (!found)
        return FRAGMA_OK;
    TRY(frame_fill(frame, reader->source, &bytes));
    *got = bytes == video->frame_bytes;
    if (*got || (!bytes && !reader->is_y4m))
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_FORMAT,
                "the stream is truncated: it ends after %" PRIu64 " of the %" PRIu64
                " bytes of a %dx%d %s frame%s",
                bytes, video->frame_bytes, video->desc.width, video->desc.height,
                video->desc.layout, reader->is_y4m ? "" : "; is that its size and layout?");
}

/* ffmpeg halves the bytes of such a chroma row rather than its samples, and so leaves one out. */
static bool trips_ffmpeg(const fragma_video_reader *reader)
{
    const struct video *video = &reader->video;
    return reader->is_y4m && video->layout.bits > 8 && video->layout.subsample_x == 2 &&
           video->desc.width % 2;
}

fragma_status fragma_video_read(fragma_video_reader *reader, fragma_frame *frame, int *got)
{
    REQUIRE(got);
    *got = 0;
    REQUIRE(reader);
    REQUIRE(frame);
    TRY(frame_check(frame, &reader->video));
    const fragma_status status = read_frame(reader, frame, got);
    if (status == FRAGMA_ERROR_FORMAT)
        return FAIL(
            status, "%s: frame %" PRId64 ": %s%s", fragma_source_name(reader->source),
            reader->frames_read, fragma_last_error(),
            trips_ffmpeg(reader)
                ? "; ffmpeg may write broken Y4M at an odd width and over 8 bits, so try raw frames"
                : "");
    reader->frames_read += *got;
    return status;
}
