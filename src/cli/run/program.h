/* The effect of a run, with its uniforms set and its inputs matched to files. */
#ifndef CLI_RUN_PROGRAM_H
#define CLI_RUN_PROGRAM_H

#include "cli/run/inputs.h"

#include <fragma/effect.h>

/* The strings and lists belong to the program. */
struct run_program {
    const struct run_settings *settings;
    struct run_inputs *files;
    fragma_effect *effect;
    int count;            /* Of its shaders. */
    const char **names;   /* The input that each of `files` goes to. */
    fragma_input *frames; /* The streams among them. Ends with {0}. */
};

/* Compiles the shaders, or the expression. `settings` and `files` must outlast the program, which
 * the caller destroys before the context. A failure leaves nothing behind. */
fragma_status run_program_create(const struct run_settings *settings, struct words shaders,
                                 struct run_inputs *files, struct run_program **program);

/* Accepts NULL. */
void run_program_destroy(struct run_program *program);

/* The effect's own descriptions, for arguments that are valid. */
fragma_effect_variable_desc run_variable_at(const struct run_program *program, fragma_role role,
                                            int32_t index);
fragma_effect_shader_info run_shader_at(const struct run_program *program, int32_t shader);

/* The last variable of this name in a shader, or for 0 in any; or a failure that suggests others.
 */
fragma_status run_require_variable(const struct run_program *program, int32_t shader,
                                   fragma_role role, const char *name,
                                   fragma_effect_variable_desc *variable);

/* The latest output of this name; for "", the last shader's first. */
fragma_status run_program_find_output(const struct run_program *program, const char *name,
                                      fragma_effect_variable_desc *output);

/* The first file that is not audio, or NULL. */
const struct run_input *run_program_first_picture(const struct run_program *program);

/* The size that --size or that file gives, or zeros. */
struct extent run_program_extent(const struct run_program *program);

/* The slices that --depth or, without --size, the first volume gives; or 0 for pictures. */
int64_t run_program_depth(const struct run_program *program);

/* Describes a run at this size, on the streams' present frames; outputs and times are left to the
 * caller. Fails for a size of zeros. */
fragma_status run_program_describe(struct run_program *program, struct extent extent,
                                   fragma_effect_run_desc *desc);

/* A result has alpha where its dialect says so, or where an input with as many channels has. */
fragma_alpha run_alpha_of(const fragma_effect_variable_desc *output, const fragma_array_info *like);

bool run_is_mpv_shader(const char *path);

/* A result as it is shown or saved as a picture: a new array with opaque alpha where the output's
 * dialect ignores alpha, as Shadertoy does. Otherwise `*shown` is NULL: use the result itself.
 * `job` may be NULL. */
fragma_status run_make_picture(const fragma_effect_variable_desc *output, fragma_array *result,
                               fragma_job *job, fragma_array **shown);

#endif
