#include "io/video_frame.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "io/source.h"
#include "os/descriptor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* Rows on multiples of 16 bytes are what the engine uses in place. */
enum { ROW_ALIGNMENT = 16, PLANE_ALIGNMENT = 64, BAND_BYTES = 1 << 20 };

struct plane {
    fragma_frame *frame;
    uint64_t offset; /* From the start of the frame. */
    size_t row_bytes, stride, rows;
};

struct fragma_frame {
    struct video video;
    struct plane planes[FRAGMA_MAX_PLANES];
    unsigned char *memory; /* The planes; or, for a frame on disk, a band to copy through. */

    /* A frame on disk is a scratch file, or else its own place in the file that it came from. */
    bool on_disk, in_source;
    int descriptor; /* -1 until the frame has contents. */
    uint64_t start;
    struct file_stamp stamp; /* Of the file that it came from. */
};

static fragma_status fail_scratch(void)
{
    return FAIL(FRAGMA_ERROR_FILE, "cannot keep a large frame in TMPDIR: %s", strerror(errno));
}

static fragma_status read_disk(void *user, uint64_t offset, size_t size, void *to)
{
    const struct plane *plane = user;
    const fragma_frame *frame = plane->frame;
    size_t got;
    if (!os_read(frame->descriptor, frame->start + plane->offset + offset, to, size, size, &got))
        return FAIL(FRAGMA_ERROR_FILE, "cannot read a large frame: %s", strerror(errno));
    if (frame->in_source)
        TRY(file_stamp_check_growing(&frame->stamp, frame->descriptor));
    return got == size ? FRAGMA_OK : FAIL(FRAGMA_ERROR_FILE, "a large frame's file is cut short");
}

static fragma_status write_disk(void *user, uint64_t offset, size_t size, const void *from)
{
    const struct plane *plane = user;
    fragma_frame *frame = plane->frame;
    if (frame->in_source)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a large frame that is part of a file is only read");
    if (frame->descriptor < 0)
        frame->descriptor = os_open_scratch();
    if (frame->descriptor < 0 || !os_write(frame->descriptor, plane->offset + offset, from, size))
        return fail_scratch();
    return FRAGMA_OK;
}

static void close_disk(fragma_frame *frame)
{
    if (frame->descriptor >= 0)
        os_close(frame->descriptor);
    frame->descriptor = -1;
    frame->in_source = false;
    frame->start = 0;
}

/* Gives the bytes that the planes take. */
static uint64_t place_planes(fragma_frame *frame)
{
    const bool aligned = !frame->on_disk;
    uint64_t offset = 0;
    for (int i = 0; i < frame->video.layout.plane_count; i++) {
        const size_t row_bytes = (size_t)shape_row_bytes(frame->video.planes[i]);
        const struct plane plane = {frame, offset, row_bytes,
                                    round_up(row_bytes, aligned ? ROW_ALIGNMENT : 1),
                                    (size_t)frame->video.planes[i].height};
        frame->planes[i] = plane;
        offset += (uint64_t)plane.stride * plane.rows;
        offset += aligned ? -offset % PLANE_ALIGNMENT : 0;
    }
    return offset;
}

fragma_status fragma_frame_create(const fragma_video_desc *video, uint64_t max_bytes,
                                  fragma_frame **frame)
{
    REQUIRE(frame);
    *frame = NULL;
    struct video checked;
    TRY(video_describe(video, &checked));
    fragma_frame *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->video = checked;
    made->descriptor = -1;
    made->on_disk = max_bytes && checked.frame_bytes > max_bytes;
    const uint64_t bytes = place_planes(made);
    if (made->on_disk || bytes < SIZE_MAX / 2)
        made->memory = os_allocate_aligned(made->on_disk ? BAND_BYTES : (size_t)bytes);
    if (!made->memory) {
        free(made);
        return FAIL_MEMORY();
    }
    *frame = made;
    return FRAGMA_OK;
}

void fragma_frame_destroy(fragma_frame *frame)
{
    if (!frame)
        return;
    close_disk(frame);
    os_free_aligned(frame->memory);
    free(frame);
}

fragma_status fragma_frame_get_plane(fragma_frame *frame, int32_t plane, fragma_array_desc *array)
{
    REQUIRE(frame);
    fragma_array_desc desc;
    TRY(video_plane(&frame->video, plane, &desc));
    if (frame->on_disk) {
        desc.storage = FRAGMA_STORAGE_STREAM;
        desc.read = read_disk;
        desc.write = write_disk;
        desc.user = &frame->planes[plane];
    } else {
        desc.storage = FRAGMA_STORAGE_BORROW;
        desc.data = frame->memory + frame->planes[plane].offset;
        desc.stride = frame->planes[plane].stride;
    }
    return WRITE_SIZED(array, desc);
}

fragma_status frame_check(const fragma_frame *frame, const struct video *video)
{
    const fragma_video_desc *own = &frame->video.desc;
    if (!video_matches(&frame->video, video))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a frame of %dx%d %s does not fit a stream of %dx%d %s",
                    own->width, own->height, own->layout, video->desc.width, video->desc.height,
                    video->desc.layout);
    return FRAGMA_OK;
}

/* The longest run of memory that holds a stream's bytes from `position` of a frame on. */
static size_t find_run(const fragma_frame *frame, uint64_t position, unsigned char **run)
{
    *run = frame->memory;
    if (frame->on_disk)
        return (size_t)MIN(frame->video.frame_bytes - position, BAND_BYTES);
    const struct plane *plane = frame->planes;
    for (; position >= plane->row_bytes * plane->rows; plane++)
        position -= plane->row_bytes * plane->rows;
    *run += plane->offset + position / plane->row_bytes * plane->stride;
    return plane->stride == plane->row_bytes ? plane->row_bytes * plane->rows : plane->row_bytes;
}

/* Leaves the frame in its regular file, and moves the source past it. */
static fragma_status refer_to_source(fragma_frame *frame, fragma_source *source, uint64_t *got)
{
    TRY(source_detach(source, frame->video.frame_bytes, &frame->descriptor, &frame->start, got));
    frame->in_source = true;
    frame->stamp = source_stamp(source);
    *got = MIN(*got, frame->video.frame_bytes);
    struct bytes buffered;
    size_t passed;
    TRY(source_peek(source, 0, &buffered));
    TRY(fragma_source_read(source, frame->memory, (size_t)MIN(buffered.size, *got), &passed));
    /* The two descriptors share their position. */
    if (os_advance(frame->descriptor, *got - passed) < 0)
        return FAIL(FRAGMA_ERROR_FILE, "%s: %s", fragma_source_name(source), strerror(errno));
    return FRAGMA_OK;
}

fragma_status frame_fill(fragma_frame *frame, fragma_source *source, uint64_t *got)
{
    close_disk(frame);
    if (frame->on_disk && !source_is_memory(source) && source_bytes_left(source) != UINT64_MAX)
        return refer_to_source(frame, source, got);
    for (*got = 0; *got < frame->video.frame_bytes;) {
        unsigned char *run;
        size_t count;
        const size_t size = find_run(frame, *got, &run);
        TRY(fragma_source_read(source, run, size, &count));
        if (frame->on_disk)
            TRY(write_disk(frame->planes, *got, count, run));
        *got += count;
        if (count < size)
            break;
    }
    return FRAGMA_OK;
}

fragma_status frame_drain(fragma_frame *frame, fragma_sink *sink)
{
    for (uint64_t position = 0; position < frame->video.frame_bytes;) {
        unsigned char *run;
        const size_t size = find_run(frame, position, &run);
        if (frame->on_disk)
            TRY(read_disk(frame->planes, position, size, run));
        TRY(fragma_sink_write(sink, run, size));
        position += size;
    }
    return FRAGMA_OK;
}
