/* The shaders that the viewer runs: stepped a frame at a time, and reloaded when they are saved. */
#ifndef CLI_VIEW_SHADER_H
#define CLI_VIEW_SHADER_H

#include "cli/run/program.h"

struct live_shader;

struct live_state {
    fragma_array *picture; /* The latest result. NULL until there is one. */
    int32_t steps;         /* How many led to it. */
    bool busy;             /* live_shader_work() has something to finish. */
    bool halted;           /* The running version has failed, and takes no more steps. */
    const char *problem;   /* Why it did, or why the latest version is not running; or NULL. */
};

/* Compiles the shaders. `first_steps` is how far each version runs before it is shown. `inputs`
 * must outlast the result, which the session frees. */
fragma_status live_shader_open(struct session *session, const struct run_settings *settings,
                               struct words files, struct run_inputs *inputs, int32_t first_steps,
                               struct live_shader **shader);

/* Valid until the next call that changes the shader. */
struct live_state live_shader_state(const struct live_shader *shader);

struct extent live_shader_extent(const struct live_shader *shader);

/* Starts more steps. The shader must have a picture, and be neither busy nor halted. */
void live_shader_advance(struct live_shader *shader, int32_t steps);

/* Sets a uniform for the coming steps, in those shaders that have it with so many components. */
void live_shader_offer(struct live_shader *shader, const char *name, size_t count,
                       const double *values);

/* Compiles anew and starts from step 0. The old version stays until the new one has a picture. */
void live_shader_restart(struct live_shader *shader);

/* Works for about this long, restarts if a file has changed, and says whether the state changed.
 * Fails only if the very first picture does: later failures become the state's problem. */
fragma_status live_shader_work(struct live_shader *shader, double budget_ms, bool *changed);

#endif
