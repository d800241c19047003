/* The part of an output that knows about video: it fills a stream's frames, and turns frames into
 * what a file holds. */
#ifndef CLI_FRAME_OUTPUT_H
#define CLI_FRAME_OUTPUT_H

#include "cli/frame_writer.h"
#include "cli/input.h"

/* How results are to be taken as frames. Zero is the default. */
struct frame_options {
    bool rescaled;    /* They show the whole input at another size: adjust the pixel aspect. */
    bool rgb;         /* They are RGB or grey, whatever the input stream's layout. */
    bool square;      /* In a picture, they already have square pixels. */
    bool native;      /* They are the channels of the layout, also where that comes from --raw. */
    struct rate rate; /* Where neither that stream nor --fps gives one. */
};

/* The owner sets the first group, and the rest starts as zeros. */
struct frame_output {
    fragma_context *context;
    const struct shared_options *shared;
    const struct item *like; /* All zeros for none. */
    const char *path;
    fragma_format format;
    fragma_type type; /* Asked for, or 0. */
    bool linear;      /* Results are in linear light. */
    struct frame_options options;
    fragma_sink *sink; /* NULL unless the format is a stream. */

    fragma_video_desc video;   /* Has no layout until the first frame's size is known. */
    fragma_video_desc written; /* The same, unless the format lacks its layout. */
    fragma_color_desc color;   /* Of the planes that were handed out last. */
    struct frame_writer *writer;
    struct planes next;        /* The stream's frame that is being filled. */
    fragma_job *job;           /* What fills it, if that is left to the device. */
    struct frame_buffer loose; /* Planes on their way into a file of numbers. */
};

/* Streams. Each of the first three begins a frame unless one is begun. */

/* The frame's own array, where a result of this shape can be computed straight into it; or NULL. */
fragma_status stream_offer_array(struct frame_output *frames, const fragma_array_desc *shape,
                                 fragma_array **array);
fragma_status stream_offer_planes(struct frame_output *frames, struct extent extent,
                                  fragma_planes_desc *planes, fragma_job **job);
/* Converts a result into the frame. `job` may be NULL. */
fragma_status stream_fill(struct frame_output *frames, fragma_array *array,
                          const fragma_array_desc *shape, fragma_job *job);
fragma_status stream_send(struct frame_output *frames);

/* Files that are written from a stream. */

/* Describes where a frame goes. Where the file's own array can be the only plane, that is left NULL
 * and `shape` describes it. Otherwise the planes are loose ones, for still_join(). */
fragma_status still_offer_planes(struct frame_output *frames, struct extent extent, bool picture,
                                 fragma_planes_desc *planes, fragma_array_desc *shape);
fragma_status still_join(struct frame_output *frames, fragma_array **array);

/* Whether a result has to be converted to be shown as a picture: to RGB, or to square pixels. */
bool still_needs_converting(const struct frame_output *frames, const fragma_array_desc *shape);
fragma_status still_convert(struct frame_output *frames, fragma_array *array,
                            const fragma_array_desc *shape, fragma_array **converted);

/* Frees what the functions above have made. Frames that were sent still go out. */
void frame_output_release(struct frame_output *frames);

#endif
