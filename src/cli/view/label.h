/* The text of the viewer's status bar. */
#ifndef CLI_VIEW_LABEL_H
#define CLI_VIEW_LABEL_H

#include <fragma/array.h>

enum { LABEL_WIDTH = 1024, LABEL_HEIGHT = 15 };

/* The pixels that the first line of `text` takes, with its margins. */
int label_width(const char *text);

/* Draws the first line of `text` in white on black, into a U8 array of that size. */
fragma_status label_draw(fragma_array *label, const char *text);

#endif
