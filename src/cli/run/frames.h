/* Running a program on every frame of its inputs, into files and streams. */
#ifndef CLI_RUN_FRAMES_H
#define CLI_RUN_FRAMES_H

#include "cli/run/program.h"

struct run_targets {
    struct words files; /* [OUTPUT=]FILE */
    int type;           /* A fragma_type. */
    int frames;         /* 0 for one, or for as many as the streams have. */
    /* No option. Unless NULL, it receives words on the first NaN that is saved, which the caller
     * frees: most formats would hide it. */
    char **first_nan;
    /* No option either. Unless NULL, it receives the outputs as they start to encode, for
     * output_finish_all(). */
    struct output **unfinished;
};

extern const struct choice run_types[];

/* For a command whose settings have a `struct run_targets targets`. */
/* clang-format off */
#define RUN_TARGET_OPTIONS(settings, needs_output)                                                 \
    {"output", 'o', "[OUTPUT=]FILE", "Save an output; without a name, the last shader's first",    \
     OPTION_PATHS(settings, targets.files), .required = (needs_output)},                           \
    {"type", 0, NULL, "The type that float outputs are saved as; steps always compute in f32",     \
     OPTION_CHOICE(settings, targets.type, run_types)},                                            \
    {"frames", 0, "N", "Write this many frames, each --steps further on",                          \
     OPTION_INTEGER(settings, targets.frames, 1, INT32_MAX)}
/* clang-format on */

/* Refuses what can be refused before any work. */
fragma_status run_targets_check(struct session *session, const struct run_targets *targets);

fragma_status run_frames(struct session *session, struct run_program *program,
                         struct run_inputs *inputs, const struct run_targets *targets);

#endif
