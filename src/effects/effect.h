/* The one description that every dialect is read into: shaders, their passes, and their variables.
 */
#ifndef EFFECTS_EFFECT_H
#define EFFECTS_EFFECT_H

#include "base/status.h"
#include "ops/run.h"

#include <fragma/effect.h>

enum { MAX_COMPONENTS = 4 }; /* Of a declared parameter. */

struct effect_variable {
    fragma_role role;
    fragma_effect_variable_desc shown;
    bool declared; /* By the description, rather than found in the code. */

    const char *uniform;            /* A parameter's name in the kernels. */
    double current[MAX_COMPONENTS]; /* A parameter's first values. */
    int pass, output;               /* Where an output is written. */

    /* Of an input. The caller's arrays go by its name, and the shader's own by `key`. */
    const char *key;
    fragma_array *given; /* Held, as `shown.array` is. */
    int producer;        /* The pass that it reads, counted from 1; or 0. */
    bool warned;
};

struct effect_pass {
    fragma_kernel *kernel;
    const char *buffer, *width, *height, *size_of;
    fragma_type type;
    int line;
    bool has_own_code, persistent;
    struct run_link links[MAX_INPUTS];
    fragma_sampling_desc samplings[MAX_INPUTS]; /* As the description has them. */
    const char *key;                            /* The name under which `state` goes into a run. */
    fragma_array *state; /* What a persistent buffer held after the last run, or NULL. */
};

struct effect_shader {
    fragma_effect_shader_info info;
    int number; /* From 1. */
    int first_pass;
    bool draws; /* A mesh, as seen from `camera`. */
    double camera[3];
    bool wired; /* Its passes have links. Otherwise it is one kernel, wired as in fragma_run(). */
};

struct effect_loop {
    const char *input, *output;
    fragma_array *latest; /* Held, or NULL before the first run. */
};

struct fragma_effect {
    size_t references;
    fragma_array *anchor; /* Held. It tells whether the context, and so the kernels, are there. */
    struct effect_shader shaders[MAX_KERNELS];
    struct effect_pass passes[MAX_KERNELS];
    struct effect_loop loops[MAX_KERNELS];
    struct effect_variable *variables;
    size_t variable_count, variable_capacity;
    int shader_count, pass_count, loop_count;
    int steps;
    struct effect_block *blocks;
    bool out_of_memory;
};

#define FOR_EACH_VARIABLE(variable, effect)                                                        \
    for (struct effect_variable * (variable) = (effect)->variables;                                \
         (variable) && (variable) < (effect)->variables + (effect)->variable_count; (variable)++)

/* Copies that last as long as the effect. They give NULL for NULL, and where memory runs out, which
 * sets `out_of_memory`. */
void *effect_keep(fragma_effect *effect, const void *bytes, size_t size);
const char *effect_keep_string(fragma_effect *effect, const char *string);
const char *effect_keep_format(fragma_effect *effect, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* Holds `array`, which may be NULL, in place of what the slot held. */
void effect_hold(fragma_array **slot, fragma_array *array);

/* Refuses NULL, and an effect whose context is gone. */
fragma_status effect_check(const fragma_effect *effect);

/* Takes away the passes and variables from these on. */
void effect_truncate(fragma_effect *effect, int pass_count, size_t variable_count);

/* The last variable of this name in a shader, or for 0 in any; or NULL. */
struct effect_variable *effect_find(const fragma_effect *effect, int shader, fragma_role role,
                                    const char *name);

/* The same, or a failure that names the nearest. */
fragma_status effect_require(const fragma_effect *effect, int shader, fragma_role role,
                             const char *name, struct effect_variable **variable);

bool effect_is_audio(const struct effect_variable *input);

/* Whether it is the parameter that says how long a step lasts. */
bool effect_is_clock(const struct effect_variable *variable);

/* Gives a parameter's uniform these values, unchecked, in every pass of its shader. */
fragma_status effect_store(fragma_effect *effect, struct effect_variable *parameter, size_t count,
                           const double *values);

/* Fails with FRAGMA_ERROR_SHADER and "file:line: ...". Line 0 stands for the whole file. */
#define FAIL_AT(path, line, ...) (effect_fail_at(path, line, __VA_ARGS__), FRAGMA_ERROR_SHADER)
void effect_fail_at(const char *path, int line, const char *format, ...) FRAGMA_PRINTF(3, 4);

#endif
