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
};

struct run_inputs {
    fragma_context *context;
    struct run_input *items;
    int count;
    /* What outputs take after: the first stream, or else the first file. NULL without inputs. */
    const struct item *like;
};

/* Reads each input's first item. The session frees the inputs, unless session_release() does. */
fragma_status run_inputs_open(struct session *session, const struct run_settings *settings,
                              struct run_inputs **inputs);

/* Moves every stream to its next frame. `*more` is false at their end, or where there is none.
 * Streams of unequal length are a failure. */
fragma_status run_inputs_next(struct run_inputs *inputs, bool *more);

#endif
