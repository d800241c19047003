/* The kernels of a run, with their uniforms set and their inputs matched to files. */
#ifndef CLI_RUN_PROGRAM_H
#define CLI_RUN_PROGRAM_H

#include "cli/run/inputs.h"

#include <fragma/kernel.h>

/* The strings and lists belong to the program. */
struct run_program {
    const struct run_settings *settings;
    struct run_inputs *files;
    fragma_kernel **kernels; /* Ends with NULL. */
    int count;
    /* The sampler of each of `files`, in their order, with room for one more per feedback. Ends
     * with {0}. Every name is set, in the feedback too. */
    fragma_input *inputs;
    fragma_array **converted; /* For each of `files`: NULL, or its values in the sampler's type. */
    fragma_feedback *feedback;
};

/* Compiles the shaders, or the expression. `settings` and `files` must outlast the program, which
 * the caller destroys before the context. A failure leaves nothing behind. */
fragma_status run_program_create(const struct run_settings *settings, struct words shaders,
                                 struct run_inputs *files, struct run_program **program);

/* Accepts NULL. */
void run_program_destroy(struct run_program *program);

/* The size that --size or the first input gives, or zeros. */
struct extent run_program_extent(const struct run_program *program);

/* Describes a run of kernels[0] at this size, on the files' present items; outputs are left to the
 * caller. Inputs that only feedback fills are left out. Fails for a size of zeros. */
fragma_status run_program_describe(struct run_program *program, struct extent extent,
                                   fragma_run_desc *desc);

/* The latest output of this name; for "", the last kernel's first. `kernel` may be NULL. */
fragma_status run_program_find_output(const struct run_program *program, const char *name,
                                      fragma_kernel **kernel, fragma_variable *output);

/* A result as it is shown or saved as a picture: a new array with opaque alpha where the output's
 * dialect ignores alpha, as Shadertoy does. Otherwise `*shown` is NULL: use the result itself.
 * `job` may be NULL. */
fragma_status run_make_picture(const fragma_variable *output, fragma_array *result, fragma_job *job,
                               fragma_array **shown);

#endif
