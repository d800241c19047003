/* Choosing how a context's passes run. */
#ifndef ENGINE_PASS_STYLE_H
#define ENGINE_PASS_STYLE_H

#include "engine/context.h"

/* For a context that has done no work yet. May run a few passes, of which the counters show
 * nothing.
 */
fragma_status pass_style_choose(fragma_context *context);

/* As FRAGMA_PASS_STYLE spells it. */
const char *pass_style_name(fragma_pass_style style);
bool pass_style_is_offered(const fragma_context *context, fragma_pass_style style);

#endif
