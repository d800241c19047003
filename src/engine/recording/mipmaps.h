/* Giving an input the mip levels that its shader or its caller asks for. */
#ifndef ENGINE_MIPMAPS_H
#define ENGINE_MIPMAPS_H

#include "engine/op.h"

/* Sets the `levels` of one of a pass's inputs, and replaces its store where they must be built. */
void mipmaps_provide(struct op *op, const struct pass_desc *pass, struct pass_input *input);

/* Whether the shader may read a level of this input other than 0. */
bool mipmaps_are_wanted(const struct source *source, const struct pass_input *input);

#endif
