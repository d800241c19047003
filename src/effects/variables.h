/* Adding variables to the shader that an effect is taking on. */
#ifndef EFFECTS_VARIABLES_H
#define EFFECTS_VARIABLES_H

#include "effects/effect.h"

/* A copy of a description's input or parameter, once it has been checked. */
fragma_status variables_declare(fragma_effect *effect, const struct effect_shader *shader,
                                fragma_role role, const fragma_effect_variable_desc *desc);

/* What the dialect's host has for every shader. */
fragma_status variables_declare_built_in(fragma_effect *effect, const struct effect_shader *shader);

/* Adds a file, unless the shader has it or `path` is NULL. */
fragma_status variables_add_file(fragma_effect *effect, const struct effect_shader *shader,
                                 const char *path);

/* Adds what the shader's compiled and linked passes have besides, and gives them the defaults. */
fragma_status variables_discover(fragma_effect *effect, const struct effect_shader *shader);

#endif
