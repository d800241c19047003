/* Colour spaces, through lcms2. */
#ifndef IO_PROFILE_H
#define IO_PROFILE_H

#include "io/color_space.h"

#include <lcms2.h>

enum { CURVE_SAMPLES = 1024 };

/* One for each channel, at the points of a fragma_color_map_desc. */
struct curves {
    float at[3][CURVE_SAMPLES];
};

/* A colour space that is open. Starts as {0}. */
struct space {
    const struct color_space *stated;
    cmsContext context;
    char complaint[120]; /* The first that lcms2 has made. */
    cmsHPROFILE profile;
    int channels;
    bool is_simple; /* It is rising curves from black, and a matrix. */
};

/* NULL where no profile can say what the tags do. */
cmsHPROFILE profile_from_tags(const struct colour_tags *tags, bool grey);

/* `colours` are the channels of a space that tags state. Close it also after a failure. */
fragma_status space_open(struct space *space, const struct color_space *stated, int colours);
void space_close(struct space *space);

fragma_status space_fail_damaged(const struct space *space);

/* The value at which a curve has a point. */
float curve_input(int point);

/* The light of each channel, or of grey where the space is not simple. `exact` leaves out tone
 * mapping. */
fragma_status space_sample_light(const struct space *space, bool exact, struct curves *light);

/* Takes the curves out of a simple space's profile, so that its values are light. */
fragma_status space_straighten(const struct space *space);

/* lcms2's name for floats or 16-bit values of so many channels. */
cmsUInt32Number pixel_format_of(int channels, bool floats);

#endif
