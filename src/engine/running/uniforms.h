/* Giving every uniform of a pass's program its value. */
#ifndef ENGINE_UNIFORMS_H
#define ENGINE_UNIFORMS_H

#include "engine/running/binding.h"

/* What differs between the draws of one pass. */
struct draw_values {
    bool keeps_faults;
    int points;
    struct rect tile;
    int run[3]; /* See shaders/prelude_store.glsl. */
    int fault_flag;
};

/* The pass's program must be in use. */
void uniforms_supply(struct device *device, const struct bound_pass *pass,
                     const struct draw_values *values);

#endif
