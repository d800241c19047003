/* Wavefront OBJ through Assimp, which is loaded when a file needs it. */
#ifndef IO_EFFECTS_OBJ_H
#define IO_EFFECTS_OBJ_H

#include "base/text.h"

#include <fragma/effect.h>

/* Makes a mesh of a file's text. Errors give the cause alone. Only a build with Assimp has it. */
fragma_status obj_read(fragma_context *context, const struct text *text, fragma_array **mesh);

#endif
