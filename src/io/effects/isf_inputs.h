/* The INPUTS of an ISF header. */
#ifndef IO_EFFECTS_ISF_INPUTS_H
#define IO_EFFECTS_ISF_INPUTS_H

#include "io/effects/reading.h"

/* Adds an input or a parameter. Audio adds a pass too, and a binding to `bindings`. */
fragma_status isf_read_input(struct effect_reading *reading, const cJSON *entry,
                             const fragma_binding_desc **bindings);

#endif
