/* Which format an output gets. */
#ifndef CLI_OUTPUT_FORMAT_H
#define CLI_OUTPUT_FORMAT_H

#include "cli/input.h"

/* What a command's results are, which decides whether a pipe can get the input's format. */
enum result_kind {
    RESULT_PICTURE,
    RESULT_SAMPLES, /* Numbers that the input's type holds exactly, such as maxima. */
    RESULT_NUMBERS  /* Any others. */
};

/* Refuses a path whose format is unknown or cannot be written. It is cheap, so call it before long
 * work. */
fragma_status output_check(struct session *session, const char *path);

/* Whether a picture on the side, whose path may be NULL, leaves standard output to the command's
 * text. Refuses --json where it does not. */
fragma_status output_leaves_text(struct session *session, const char *path, bool *leaves);

/* Also tells the user what the format will lose. `like` is all zeros for none, and `side_format` is
 * that of struct output_options. */
fragma_status choose_format(struct session *session, const char *path, const struct item *like,
                            enum result_kind kind, fragma_format side_format,
                            fragma_format *format);

#endif
