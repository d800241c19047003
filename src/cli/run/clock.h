/* One rate for the frames that a run writes and for the time that its shaders see. */
#ifndef CLI_RUN_CLOCK_H
#define CLI_RUN_CLOCK_H

#include "cli/run/settings.h"
#include "cli/shared.h"

#include <fragma/kernel.h>

/* Makes `steps` steps last one frame in each kernel that has a clock, unless -u sets that. Where
 * `*rate` is unknown it becomes the clock's own instead, if there is one. `kernels` ends with NULL.
 */
fragma_status run_set_clock(const struct run_settings *settings, fragma_kernel *const *kernels,
                            int steps, struct rate *rate);

/* Whether a kernel is in a dialect that works on RGB and has a clock, as Shadertoy's. */
bool kernel_is_effect(const fragma_kernel *kernel);

#endif
