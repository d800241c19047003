/* The draws that the device has been given and is not yet known to have finished. One submission is
 * in flight at a time, so that the wall clock times it: timer queries cannot be trusted alone.
 * Cheap draws share one. */
#ifndef ENGINE_SUBMISSION_H
#define ENGINE_SUBMISSION_H

#include "engine/running/task.h"

enum { MOST_BATCHED = 64 };

struct submitted {
    const struct task *task;
    struct compiled *compiled;
    uint64_t area;
    int points; /* Nonzero for a probe. */
    double ms_per_unit;
    bool tallied;
    uint32_t sound_tally; /* What the count of fragments is where none has a fault. */
};

struct submission {
    struct submitted draws[MOST_BATCHED];
    GLuint queries[MOST_BATCHED];
    GLuint stamps[2]; /* Of the device's clock, before and after the draws. */
    int count, most;
    bool closed, stamped;
    GLsync fence;
    double start_ms, predicted_ms, target_ms;
    double left_ms; /* When a step returned with it in flight, or 0. */
};

/* Whether a draw that will take this long may join the draws so far. */
bool submission_has_room(const fragma_job *job, double predicted_ms);

/* Comes just before the draw, which may use the query of the same number as its entry. */
struct submitted *submission_add(fragma_job *job, struct submitted draw);

/* Sends off a fence, for submission_settle() to wait on. */
void submission_close(fragma_job *job);

/* Closes the submission if it has draws, and says whether there is anything to wait for. */
bool submission_drain(fragma_job *job);

/* Waits until the job's deadline at most. Once the fence is passed it checks the device and the
 * guards, learns from the time, and leaves the submission open and empty. */
fragma_status submission_settle(fragma_job *job);

/* Waits for the device, and forgets the draws. */
void submission_abandon(fragma_job *job);

#endif
