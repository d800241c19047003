/* Which of the things that a file says of its colours counts, and the maps between two of them. */
#ifndef IO_COLOR_SPACE_H
#define IO_COLOR_SPACE_H

#include "io/metadata.h"

struct color_space {
    const struct note *icc; /* Or NULL, for the tags. */
    struct colour_tags tags;
    bool is_light; /* Its values are linear, and have no upper limit. */
};

/* The two that follow need lcms2. */

/* The channels of a profile's colours, or why it is of no use. */
fragma_status profile_check_target(const struct color_space *space, int *channels);

/* `colours` are those of the picture, and `*converted` receives those of the result. `to` may be
 * NULL. */
fragma_status profile_make_transform(const struct color_space *from, const struct color_space *to,
                                     int colours, bool linear, fragma_color_transform **transform,
                                     int *converted);

#endif
