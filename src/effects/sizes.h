/* The sizes of an effect's passes. */
#ifndef EFFECTS_SIZES_H
#define EFFECTS_SIZES_H

#include "effects/effect.h"

/* Refuses a faulty expression, whatever it gives. */
fragma_status sizes_check(const fragma_effect *effect, const struct effect_shader *shader,
                          const struct effect_pass *pass);

/* Turns what the pass takes as $WIDTH and $HEIGHT into its own size. */
fragma_status sizes_evaluate(const fragma_effect *effect, const struct effect_shader *shader,
                             const struct effect_pass *pass, int *width, int *height);

#endif
