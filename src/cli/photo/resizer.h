/* What resize does to each file or frame. */
#ifndef CLI_PHOTO_RESIZER_H
#define CLI_PHOTO_RESIZER_H

#include "cli/photo/colors.h"

#include <fragma/mpv.h>

struct resizer {
    struct reduction sizes; /* What the options say. */
    struct original original;
    struct colors *colors;
    const struct item *overlay; /* Or NULL. */
    fragma_mpv *mpv;            /* NULL without --shader. */
    int reach;
};

/* The callbacks of a batch, whose `user` is a resizer. */
fragma_status resizer_begin(void *user, const struct item *item, struct output_options *options);
fragma_status resizer_measure(void *user, const struct item *item, struct extent input, int index,
                              struct extent *result);
fragma_status resizer_visit(void *user, const struct item *item, int index, struct output *output);

/* Frees what is kept for the present file, which has to go before its context. */
void resizer_end(struct resizer *resizer);

#endif
