/* Giving every uniform of a pass's program its value. */
#ifndef ENGINE_UNIFORMS_H
#define ENGINE_UNIFORMS_H

#include "engine/running/tiler.h"

/* What differs between the draws of one pass. */
struct draw_values {
    bool audit;
    int points;
    struct rect probe;
};

/* The tiler's program must be in use. */
void uniforms_supply(struct device *device, const struct tiler *tiler,
                     const struct draw_values *values);

#endif
