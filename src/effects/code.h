/* A shader's code, with what its dialect's host would put around it. */
#ifndef EFFECTS_CODE_H
#define EFFECTS_CODE_H

#include "effects/dialects.h"
#include "effects/effect.h"

/* For a shader whose variables are declared and whose passes are listed. `desc->source` is set. */
fragma_status code_adapt(const fragma_effect *effect, const struct effect_shader *shader,
                         const fragma_effect_shader_desc *desc, struct adapted_code *code);
void code_free(struct adapted_code *code);

/* Compiles a pass. `index` counts those before it that run the shader's own code. */
fragma_status code_compile(fragma_context *context, const fragma_effect_shader_desc *desc,
                           const struct adapted_code *code, const fragma_effect_pass_desc *pass,
                           int index, fragma_kernel **kernel);

#endif
