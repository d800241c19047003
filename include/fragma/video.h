/* libfragma-io: streams of uncompressed frames, as Y4M or without headers. docs/video.md lists the
 * layouts. Nothing here needs a context: a frame's planes become arrays through
 * fragma_frame_get_plane() and fragma_array_create(), once, and the frame is then used again and
 * again with no copy.
 *
 * Frames, readers and writers belong to the caller. Each serves one thread at a time, and their
 * destroy functions accept NULL. See <fragma/base.h> for the common errors.
 */
#ifndef FRAGMA_VIDEO_H
#define FRAGMA_VIDEO_H

#include <fragma/io.h>
#include <fragma/planes.h>

FRAGMA_BEGIN_DECLARATIONS

typedef struct fragma_frame fragma_frame;
typedef struct fragma_video_reader fragma_video_reader;
typedef struct fragma_video_writer fragma_video_writer;

/* What all the frames of a stream have in common. A ratio of 0:0 is unknown. From the aspect on,
 * the fields are those of fragma_color_desc. */
typedef struct fragma_video_desc {
    size_t size;
    const char *layout; /* As ffmpeg names it: "rgba", "yuv420p10le". */
    /* A Y4M header's X tags, with spaces between them, or NULL. Where a tag and a field say the
     * same kind of thing, a writer follows the field unless that is 0. */
    const char *tags;
    int32_t width, height;
    int32_t rate_numerator, rate_denominator;     /* Frames a second. */
    int32_t aspect_numerator, aspect_denominator; /* A pixel's width to its height. */
    fragma_range range;
    fragma_siting siting;
    fragma_fields fields;
    int32_t reserved;
    fragma_matrix matrix;
    fragma_transfer_function transfer;
    fragma_primaries primaries;
    fragma_alpha alpha;
} fragma_video_desc;

/* The strings are static. */
typedef struct fragma_layout_info {
    size_t size;
    const char *name; /* The usual spelling. */
    /* For each plane a letter per channel, out of RGBAYUV and X for padding; NULL past the last.
     * With two Ys, as in "YUYV", an element of the plane holds two pixels. */
    const char *planes[FRAGMA_MAX_PLANES];
    int32_t plane_count;
    fragma_type type;
    /* Of a sample. 9 to 15 bits are the low ones of a U16, or in p010le the high ones. */
    int32_t bits;
    int32_t subsample_x, subsample_y; /* Pixels across and down that share one U and V. */
    int32_t reserved;
} fragma_layout_info;

/* The name of a layout, or NULL past the last: counting up from 0 lists them. Static; any thread.
 */
const char *fragma_layout_name(int32_t index);

/* Describes a layout. The ending "le" may be left off. Errors: FRAGMA_ERROR_ARGUMENT for an unknown
 * name. Any thread. */
fragma_status fragma_layout_get_info(const char *name, fragma_layout_info *info);

/* Gives a plane's width, height, channels, type and alpha. Errors: FRAGMA_ERROR_ARGUMENT for a bad
 * layout, size or plane. Any thread. */
fragma_status fragma_video_get_plane(const fragma_video_desc *video, int32_t plane,
                                     fragma_array_desc *shape);

/* Gives a stream's colour, for the operations of <fragma/planes.h>. Fails only on a bad argument.
 * Any thread. */
fragma_status fragma_video_get_color(const fragma_video_desc *video, fragma_color_desc *color);

/* Gives the transfer function and primaries of a picture that is to become frames. Each stays
 * unknown where it is sRGB's. Fails only on a bad argument. Any thread. */
fragma_status fragma_metadata_get_color(const fragma_metadata *metadata, fragma_color_desc *color);

/* Sets the size, source rectangle and largest value of `resize`, so that it scales one plane to
 * that of a width x height frame, with chroma staying where the siting puts it. It knows nothing of
 * fields, alpha or packed samples: fragma_planes_resize() does. Errors as for
 * fragma_video_get_plane(). Any thread. */
fragma_status fragma_video_get_resize(const fragma_video_desc *video, int32_t plane, int32_t width,
                                      int32_t height, fragma_resize_desc *resize);

/* Gives `video` another size, and the pixel aspect that keeps the picture's shape. An unknown
 * aspect stays unknown, and so does an unknown matrix unless the new size would suggest another.
 * Fails only on a bad argument. Any thread. */
fragma_status fragma_video_rescale(fragma_video_desc *video, int32_t width, int32_t height);

/* Creates a frame, with undefined contents, for the caller to destroy. One of more than `max_bytes`
 * lives on disk and is reached in bands; 0 sets no bound. Such a frame that is read from a regular
 * file stays there, and cannot be an `into`. Errors: only the common ones. Any thread. */
fragma_status fragma_frame_create(const fragma_video_desc *video, uint64_t max_bytes,
                                  fragma_frame **frame);
void fragma_frame_destroy(fragma_frame *frame);

/* Fills in all that fragma_array_create() needs for an array that borrows a plane, as an input or
 * as `into`. The frame must outlive the array. Fails only on a bad argument. One thread at a
 * time. */
fragma_status fragma_frame_get_plane(fragma_frame *frame, int32_t plane, fragma_array_desc *array);

/* Starts on a source, which must outlive the reader. The caller destroys the reader. With `raw`
 * NULL, reads a Y4M header and refuses frames of more than `max_pixels` (0 stands for 2^30).
 * Otherwise the source holds nothing but frames like `raw`. Errors: FRAGMA_ERROR_FILE,
 * FRAGMA_ERROR_FORMAT. One thread at a time. */
fragma_status fragma_video_reader_open(fragma_source *source, const fragma_video_desc *raw,
                                       uint64_t max_pixels, fragma_video_reader **reader);
void fragma_video_reader_destroy(fragma_video_reader *reader);

/* Describes the stream, with strings that live as long as the reader. `frames`, which may be NULL,
 * gets an estimate of their number, or 0 for a pipe. Fails only on a bad argument. One thread at a
 * time. */
fragma_status fragma_video_reader_get_desc(const fragma_video_reader *reader,
                                           fragma_video_desc *video, int64_t *frames);

/* Fills a frame of the stream's layout and size, waiting for no byte beyond it. `*got` is 0 at the
 * end. Errors: FRAGMA_ERROR_FILE, and FRAGMA_ERROR_FORMAT for a damaged or cut frame. One thread at
 * a time. */
fragma_status fragma_video_read(fragma_video_reader *reader, fragma_frame *frame, int *got);

/* Starts a stream of FRAGMA_FORMAT_Y4M or FRAGMA_FORMAT_RAW in a sink, which must outlive the
 * writer and which the caller commits. The caller destroys the writer. Y4M gets 25 frames a second
 * where the rate is unknown. Errors: FRAGMA_ERROR_ARGUMENT for a layout that Y4M lacks,
 * FRAGMA_ERROR_FILE. One thread at a time. */
fragma_status fragma_video_writer_open(fragma_sink *sink, fragma_format format,
                                       const fragma_video_desc *video,
                                       fragma_video_writer **writer);
void fragma_video_writer_destroy(fragma_video_writer *writer);

/* Writes a frame of the stream's layout and size, and flushes it. Errors: FRAGMA_ERROR_FILE. One
 * thread at a time. */
fragma_status fragma_video_write(fragma_video_writer *writer, fragma_frame *frame);

FRAGMA_END_DECLARATIONS

#endif
