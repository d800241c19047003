/* Running a program on every frame of its inputs, into files and streams. */
#ifndef CLI_RUN_FRAMES_H
#define CLI_RUN_FRAMES_H

#include "cli/run_program.h"

struct run_targets {
    struct words files; /* [OUTPUT=]FILE */
    int type;           /* A fragma_type. */
    int frames;         /* 0 for one, or for as many as the streams have. */
};

/* Refuses what can be refused before any work. */
fragma_status run_targets_check(struct session *session, const struct run_targets *targets);

fragma_status run_frames(struct session *session, struct run_program *program,
                         struct run_inputs *inputs, const struct run_targets *targets);

#endif
