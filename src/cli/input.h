/* Inputs: a file gives one item, and a video stream one for each frame. A thread reads ahead. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "cli/planes.h"
#include "cli/reduction.h"
#include "cli/session.h"

/* Belongs to its input, and lasts until the next item or until the input is closed. */
struct item {
    struct input *input;
    fragma_context *context;
    const char *path; /* As the user gave it. */
    int64_t frame;    /* From 0, or -1 where the input is no stream. */
    int32_t width, height;
    /* The values as the file has them: one array, or a frame's planes (Y, Cb and Cr). */
    struct planes planes;
    fragma_format format;
    const fragma_metadata *metadata; /* NULL for a frame. */
    const fragma_video_desc *video;  /* NULL unless it is a frame. */
};

struct input_hints {
    struct reduction reduction; /* With any photos, only a TIFF's first page is read. */
    bool as_numpy, flatten, keep_inks, volumes; /* As in fragma_load_desc. */
    bool takes_stacks;                          /* A TIFF need not be a picture. */
    bool never_raw; /* The format is told from the content even under --raw. */
};

/* Starts to read a path, which must outlast the input, and leaves failures to input_next(). `hints`
 * may be NULL. The session closes the inputs that remain. */
struct input *input_open(struct session *session, const char *path,
                         const struct input_hints *hints);
void input_close(struct input *input);

/* The upright size of a picture file, from its header where that tells. */
fragma_status input_measure(struct session *session, const char *path, struct extent *extent);

/* Whether a file is being decoded at this moment. */
bool input_is_decoding(struct input *input);

/* Waits for the next item, which is NULL at the end. The first is never NULL: a stream without
 * frames is a failure. A frame's planes keep their values for one call more, so that a job that
 * reads them can still be on the device. */
fragma_status input_next(struct input *input, const struct item **item);

/* Whether input_next() would give an item without waiting. */
bool input_has_next(struct input *input);

/* Waits until it is known whether a stream has a frame after the present one, which stays. */
fragma_status input_has_more(struct input *input, bool *more);

/* Its full size, also where it was decoded at a reduced scale. */
struct extent item_full_extent(const struct item *item);

/* FRAGMA_CONTENT_DEFAULT for a frame, or for NULL. */
fragma_content item_content(const struct item *item);

/* What a file says of its colour. All zeros for a frame. */
fragma_color_desc item_color(const struct item *item);

/* Whether one is a frame of YCbCr, and the other a picture or frame in colour whose channels mean
 * something else. */
bool items_differ_in_color(const struct item *a, const struct item *b);

/* The item's planes, which belong to it; but Y, Cb and Cr apart where a frame packs them in pairs.
 */
fragma_status item_samples(const struct item *item, const struct planes **planes);

/* An item as one array, which belongs to the item. A frame's planes are joined as R, G, B, A
 * whatever their order in the file, or as Y, Cb, Cr with the chroma repeated. Samples of 9 to 15
 * bits are stretched to 16. */
fragma_status item_array(const struct item *item, fragma_array **array);

/* The same as part of a job, which may be NULL. With FRAGMA_CHANNELS_RGB, frames of YCbCr and grey
 * become RGB, and so do files of one channel, or two with alpha, that shaders read as floats. */
fragma_status item_join(const struct item *item, fragma_channels channels, fragma_job *job,
                        fragma_array **array);

/* Reads files side by side, each as one item that lasts as long as the session. Refuses a stream of
 * several frames. */
fragma_status inputs_load(struct session *session, int count, const char *const *paths,
                          const struct input_hints *hints, const struct item **items);

/* The number of frames in a stream that has given an item, or 0 where that is unknown. */
int64_t input_frame_count(const struct input *input);

#endif
