/* The JSON that Shadertoy exports, and that its API gives. */
#ifndef IO_EFFECTS_TOY_H
#define IO_EFFECTS_TOY_H

#include "io/effects/reading.h"

/* Whether the text is JSON rather than GLSL. */
bool toy_is(const char *source);

/* Media are left as inputs, with the site's path for those that are pictures. */
fragma_status toy_read(struct effect_reading *reading);

#endif
