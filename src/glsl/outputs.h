/* How a variant's results leave the shader. */
#ifndef GLSL_OUTPUTS_H
#define GLSL_OUTPUTS_H

#include "base/text.h"
#include "glsl/source.h"

enum style {
    STYLE_DRAW,     /* Into textures. */
    STYLE_IN_PLACE, /* A draw without a target, which stores into buffers. */
    STYLE_COMPUTE   /* A compute shader, which stores into images. */
};

/* An array that the shader stores into by itself. A block takes as many locations as it has cells.
 */
struct output_form {
    uint8_t type, channels;   /* Of its texture, or what is packed. 0 channels end the list. */
    uint8_t block_x, block_y; /* 0 where the shader's own code stores. */
};

/* Declares the variable of each location, and defines fg_hold_outputs() and fg_write_outputs().
 * A shader that is widened to groups of `elements` gets fg_run_group() in place of the second. */
void outputs_write(struct text *text, const struct source *source, enum style style,
                   const struct output_form outputs[MAX_OUTPUTS], int elements);

#endif
