/* One rate for the frames that a run writes and the time that its shaders see; and the course of a
 * transition over that time. */
#ifndef CLI_RUN_CLOCK_H
#define CLI_RUN_CLOCK_H

#include "cli/run/program.h"

struct run_clock {
    struct rate rate; /* That of the streams or --fps, or else the shaders' own if they have one. */
    double step_seconds;
    int steps;              /* In a frame. */
    double start, duration; /* The duration is 0 unless a transition's progress follows the time. */
    const char *from, *to;  /* The inputs of that transition. */
};

/* `frames` is that of --frames. `is_live` is for the viewer, where every step is a frame. */
fragma_status run_clock_create(const struct run_program *program, int frames, bool is_live,
                               struct run_clock *clock);

/* Fills in the times. */
void run_clock_describe(const struct run_clock *clock, fragma_effect_run_desc *desc);

/* Moves a transition's streams on from this frame. The second waits until the start, and one that
 * ends early keeps its last frame. `*more` is false once both the transition and the second stream
 * have ended. */
fragma_status run_clock_next(const struct run_clock *clock, const struct run_program *program,
                             int64_t frame, bool *more);

#endif
