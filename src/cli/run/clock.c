#include "cli/run/clock.h"

#include <stdlib.h>
#include <string.h>

static const char step_uniform[] = "iTimeDelta";

bool kernel_is_effect(const fragma_kernel *kernel)
{
    fragma_variable output = {.size = sizeof output};
    return !fragma_kernel_get_variable(kernel, FRAGMA_ROLE_OUTPUT, 0, &output) && output.opaque;
}

/* The seconds that -u gives a step of this shader, or 0. */
static double given_step(const struct run_settings *settings, int index)
{
    double seconds = 0;
    for (int i = 0; i < settings->uniforms.count; i++) {
        long shader;
        const struct assignment uniform = uniform_of(settings->uniforms.items[i], &shader);
        if (strcmp(uniform.name, step_uniform) == 0 &&
            (shader == EVERY_SHADER || shader == index + 1))
            seconds = strtod(uniform.value, NULL);
    }
    return seconds;
}

fragma_status run_set_clock(const struct run_settings *settings, fragma_kernel *const *kernels,
                            int steps, struct rate *rate)
{
    const struct rate known = *rate;
    for (int i = 0; kernels[i]; i++) {
        const double given = given_step(settings, i);
        if (!kernel_is_effect(kernels[i]))
            continue;
        if (!known.numerator)
            *rate = given > 0 ? rate_near(1 / (given * steps)) : rate_of(60, steps);
        if (!known.numerator || given != 0)
            continue;
        const double seconds = (double)known.denominator / known.numerator / steps;
        TRY(fragma_kernel_set_numbers(kernels[i], step_uniform, 1, &seconds));
    }
    return FRAGMA_OK;
}
