/* The values of the options for photos. They are read as those of cli/values.h are. */
#ifndef CLI_PHOTO_VALUES_H
#define CLI_PHOTO_VALUES_H

#include "cli/reduction.h"

#include <fragma/photo.h>

/* The largest first, since it takes longest to encode. */
struct sizes {
    struct extent items[MOST_SIZES];
    int count;
};

struct crop {
    int32_t x, y, width, height;
};

struct overlay_place {
    bool is_given;
    fragma_gravity gravity;
};

struct color {
    bool is_given;
    float rgba[4];
};

/* "WxH,WxH" into struct sizes. The second also takes "Wx" and "xH". */
fragma_status parse_sizes(const char *word, void *field);
fragma_status parse_partial_sizes(const char *word, void *field);

/* "WxH+X+Y" or "WxH" into struct crop. */
fragma_status parse_crop(const char *word, void *field);

/* A name, "#rgb", "#rrggbb" or "#rrggbbaa" into struct color. */
fragma_status parse_color(const char *word, void *field);

extern const struct choice gravities[];

/* One of those into struct overlay_place. */
fragma_status parse_overlay_place(const char *word, void *field);

#endif
