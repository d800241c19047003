/* The files and streams of -i. Streams advance together, and files stay as they are. */
#ifndef CLI_RUN_INPUTS_H
#define CLI_RUN_INPUTS_H

#include "cli/input.h"
#include "cli/run/settings.h"

struct run_input {
    struct assignment given;
    char *path;
    struct input *input;
    const struct item *item;
    fragma_array *array; /* The item's. */
    fragma_channels channels;
    bool is_held; /* The stream has ended, and its last frame stays. */
};

struct run_inputs {
    struct session *session;
    fragma_context *context;
    struct run_input *items;
    int count;
    /* What outputs take after: the first stream, or else the first file. NULL without inputs. */
    const struct item *like;
    bool rgb;         /* The shaders work on RGB. */
    struct rate rate; /* That of --fps, or else the first stream's. */
};

/* Reads each input's first item. The session frees the inputs, unless session_release() does. */
fragma_status run_inputs_open(struct session *session, const struct run_settings *settings,
                              struct run_inputs **inputs);

/* The same in two halves, between which the files decode. The second frees them if it fails. */
fragma_status run_inputs_start(struct session *session, const struct run_settings *settings,
                               struct run_inputs **inputs);
fragma_status run_inputs_read(struct run_inputs *inputs, const struct run_settings *settings);

/* Makes grey and YCbCr inputs RGB from now on: pictures and frames, or tables and arrays too. */
fragma_status run_inputs_use_rgb(struct run_inputs *inputs, bool numbers_too);

/* Tells the user where inputs that are not made RGB are likely to give wrong colours. `writes_rgb`
 * says that a result of three or more channels is saved as a picture or as frames. */
void run_inputs_note_colors(const struct run_inputs *inputs, bool writes_rgb, bool writes_still);

/* Gives the streams' present frames their arrays, as part of a job, which may be NULL. */
fragma_status run_inputs_join(struct run_inputs *inputs, fragma_job *job);

/* Moves every stream to its next frame, which has no array yet. `*more` is false at their end, or
 * where there is none. Streams of unequal length are a failure. */
fragma_status run_inputs_next(struct run_inputs *inputs, bool *more);

#endif
