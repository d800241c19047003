/* The usual loop of a command: every file or frame of its operands in turn, with decoding and
 * encoding overlapped. A bad file is reported, and the rest are done. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/output.h"

struct batch {
    struct words inputs;
    struct input_hints hints;
    /* A file; or a folder or a pattern with {name}, which several inputs need. May be NULL. */
    const char *output;
    struct output_options output_options;
    /* Optional: runs once there is a context, while the first input decodes. */
    fragma_status (*prepare)(void *user, fragma_context *context);
    /* Puts one result into `output`, which is NULL if the batch has none. It destroys the arrays
     * that it makes. A failure's message gets the input's name if it lacks it. */
    fragma_status (*visit)(void *user, const struct item *item, struct output *output);
    void *user;
};

/* Fails where nothing more can be done; the failures of single files go to session_report(). */
fragma_status batch_run(struct session *session, const struct batch *batch);

/* Gives the message of a failure the input's name, if it lacks it. */
fragma_status batch_name_failure(fragma_status status, const char *path);

/* Whether every other input would fail in the same way. */
bool batch_is_ended_by(fragma_status status);

#endif
