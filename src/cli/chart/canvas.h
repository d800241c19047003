/* Rectangles and text on a small RGB picture. Whatever falls outside it is cut off. */
#ifndef CLI_CHART_CANVAS_H
#define CLI_CHART_CANVAS_H

#include "cli/common.h"

struct canvas {
    int width, height;
    uint8_t *pixels;
};

struct paint {
    uint32_t color; /* 0xRRGGBB */
    double opacity;
};

/* White. The caller frees the pixels. */
struct canvas canvas_create(int width, int height);

void canvas_fill(struct canvas *canvas, int x, int y, int width, int height, struct paint paint);

int canvas_text_width(const char *text);

/* Starts a line of text with the middle of its height at x and y. The font has numbers, and the
 * small letters that charts need. */
void canvas_text(struct canvas *canvas, int x, int y, const char *text, struct paint paint);

#endif
