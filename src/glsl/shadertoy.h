/* Shadertoy's dialect. Its y axis points up, while row 0 is the top of a picture, so positions are
 * flipped on the way in and textures on the way out. prelude_shadertoy.glsl has the GLSL. */
#ifndef GLSL_SHADERTOY_H
#define GLSL_SHADERTOY_H

#include "glsl/reading.h"

/* Declares the channels, uniforms and output, and renames what the prelude stands in for. */
void shadertoy_adapt(struct reading *reading);

/* Whether the dialect declares this uniform, as some ported shaders do again. */
bool shadertoy_declares(const char *name);

#endif
