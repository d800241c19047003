/* Outputs: a file takes one result, and a video stream one for each frame. A thread writes behind.
 *
 * The format is that of --format, or else of the extension, or else (for "-") of the input. A path
 * that holds {frame} gives a file for each frame. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "cli/frame_output.h"
#include "cli/output_format.h"

struct output;

/* Zero is the default. The first three are those of fragma_save_desc. */
struct output_options {
    fragma_type type;
    fragma_content content;
    int rank;
    /* Nonzero for an output that the command makes on the side, such as a plot: --format does not
     * apply to it, and this is its format where the path has no extension. */
    fragma_format side_format;
    bool frames; /* Several results follow although `like` is no stream: {frame} applies. */
    struct frame_options video;
    enum result_kind kind;
    const char *pattern; /* The path before {name} was filled in. NULL where it is not. */
    bool fills_size;     /* So were {width} and {height}. */
    const fragma_metadata *metadata; /* In place of the input's, until the last put. May be NULL. */
    const float *background;         /* As in fragma_save_desc. */
};

/* `like` gives the rank, the colour profile or the stream's properties; its input must stay open
 * until the last put. `like` and `options` may be NULL. Unless an output is finished, the session
 * discards it and the path stays as it was. */
fragma_status output_open(struct session *session, const char *path, const struct item *like,
                          const struct output_options *options, struct output **output);

fragma_format output_format(const struct output *output);

/* Optional: an array of this size, channels, type and alpha, to pass as `into` and then to
 * output_put(). It saves a copy, and lets .npy and raw files be written in bands. It belongs to the
 * output, and lasts until the put. */
fragma_status output_create_array(struct output *output, const fragma_array_desc *shape,
                                  fragma_array **array);

/* Takes the values of the result, or of the next frame: channels as item_array() gives them, of any
 * type. An array that the caller made stays the caller's. */
fragma_status output_put(struct output *output, fragma_array *array);

/* Optional: adds to a job what a stream has to do to the array, which is put once the job is done.
 */
fragma_status output_prepare(struct output *output, fragma_array *array, fragma_job *job);

/* The size of a frame of `like` as this output shows it: with square pixels in a picture. */
fragma_status output_frame_extent(const struct output *output, struct extent *extent);

/* Where `like` is a stream: planes of this size for fragma_planes_resize() to fill, in the layout
 * and colour that the output needs. They last until they are put. That work goes on `*job`, which
 * may be NULL and belongs to the output, so that neighbouring frames overlap on the device. */
fragma_status output_create_planes(struct output *output, struct extent extent,
                                   fragma_planes_desc *planes, fragma_job **job);
fragma_status output_put_planes(struct output *output);

/* Waits for the frame that was put last, which otherwise goes out with the next. Accepts NULL. */
fragma_status output_settle(struct output *output);

/* Starts to encode what was put and to move the file into place, without waiting. Optional. */
void output_end(struct output *output);

/* The same, but leaves the moving to output_finish_all(). */
void output_encode(struct output *output);

/* Waits for the writing and moves the file into place. Frees the output, also after a failure. */
fragma_status output_finish(struct output *output);

/* The same for several outputs, whose files all change or all stay as they were. Files of single
 * frames are moved as they are done. */
fragma_status output_finish_all(struct output *const *outputs, int count);

/* Frees an output. Frames that were put into a pipe still go out. Accepts NULL. */
void output_discard(struct output *output);

/* Opens, puts and finishes. */
fragma_status output_save(struct session *session, const char *path, const struct item *like,
                          const struct output_options *options, fragma_array *array);

#endif
