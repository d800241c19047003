/* Calls of GLSL's texture functions that ask for a mip level. */
#ifndef GLSL_LEVELS_H
#define GLSL_LEVELS_H

#include "glsl/unit.h"

/* Whether the call whose name is token `at` may ask for a level other than 0: it has gradients, or
 * a level or a bias that is not plainly 0 or less. */
bool call_names_level(struct span all, size_t at);

#endif
