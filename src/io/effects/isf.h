/* The JSON header of the Interactive Shader Format, versions 1 and 2. */
#ifndef IO_EFFECTS_ISF_H
#define IO_EFFECTS_ISF_H

#include "io/effects/reading.h"

/* Whether the text starts with an ISF header, be it a faulty one. */
bool isf_is(const char *path, const char *source);

/* For such a text. Imported pictures are left as inputs with a path. */
fragma_status isf_read(struct effect_reading *reading);

#endif
