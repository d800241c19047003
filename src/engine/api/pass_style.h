/* Choosing how a context's passes run. */
#ifndef ENGINE_PASS_STYLE_H
#define ENGINE_PASS_STYLE_H

#include "engine/context.h"

/* For a context that has done no work yet. May run a few passes, of which the counters show
 * nothing.
 */
fragma_status pass_style_choose(fragma_context *context);

#endif
