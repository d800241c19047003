/* Shadertoy's dialect, and the upward y axis that other dialects share with it. */
#ifndef GLSL_SHADERTOY_H
#define GLSL_SHADERTOY_H

#include "glsl/reading.h"

/* Row 0 is the top of a picture, so positions are flipped on the way in and textures on the way
 * out. prelude_upward.glsl has the GLSL. */
void turn_y_up(struct reading *reading);

/* Declares the channels, uniforms and output, and renames what the prelude stands in for. */
void shadertoy_adapt(struct reading *reading);

/* Whether the dialect declares this uniform, as some ported shaders do again. */
bool shadertoy_declares(const char *name);

#endif
