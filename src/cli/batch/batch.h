/* The usual loop of a command: every file or frame of its operands in turn, with decoding and
 * encoding overlapped. A bad file is reported, and the rest are done. */
#ifndef CLI_BATCH_BATCH_H
#define CLI_BATCH_BATCH_H

#include "cli/output.h"

/* For a command whose results have sizes that fill {width} and {height}. */
struct batch_sizes {
    int count; /* Of the results of one input, up to MOST_SIZES. */
    /* The size of one, given the input's. `item` is NULL where the input has not been read. */
    fragma_status (*measure)(void *user, const struct item *item, struct extent input, int index,
                             struct extent *result);
    /* Takes the place of the batch's `visit`. */
    fragma_status (*visit)(void *user, const struct item *item, int index, struct output *output);
};

struct batch {
    struct words inputs;
    struct input_hints hints;
    /* A file; or a folder or a pattern with {name}, which several inputs need. May be NULL. */
    const char *output;
    struct output_options output_options;
    struct words sources; /* Other files that all results are made from, for --update. */
    /* Optional: runs once there is a context, while the first input decodes. */
    fragma_status (*prepare)(void *user, fragma_context *context);
    /* Optional: sees each input's first item, and may change the options of its outputs. */
    fragma_status (*begin)(void *user, const struct item *item, struct output_options *options);
    /* Puts one result into `output`, which is NULL if the batch has none. It destroys the arrays
     * that it makes. A failure's message gets the input's name if it lacks it. */
    fragma_status (*visit)(void *user, const struct item *item, struct output *output);
    struct batch_sizes sizes;
    void *user;
};

/* Fails where nothing more can be done; the failures of single files go to session_report(). */
fragma_status batch_run(struct session *session, const struct batch *batch);

/* How many files may be decoded ahead, and as many encoded behind. */
int batch_overlap(const struct session *session);

/* Gives the message of a failure the input's name, if it lacks it. */
fragma_status batch_name_failure(fragma_status status, const char *path);

/* Whether every other input would fail in the same way. */
bool batch_is_ended_by(fragma_status status);

#endif
