/* The commands before one fence, and what is left to do once the device has passed it. */
#ifndef ENGINE_SUBMISSION_H
#define ENGINE_SUBMISSION_H

#include "engine/data/band.h"
#include "engine/running/task.h"
#include "engine/running/timing.h"

enum { MOST_DRAWS = 64 };

struct draw {
    const struct task *task;
    struct compiled *compiled;
    uint64_t area;
    int points;   /* Nonzero for a probe. */
    bool *passed; /* Receives a probe's verdict. */
    double ms_per_unit;
    bool guarded;
    uint32_t sound_count; /* What its occlusion query gives where no fragment has a fault. */
};

/* A band that is on its way to the host. */
struct download {
    struct task *task; /* NULL for none. */
    struct band band;
    const struct buffer *buffer;   /* Where it is, or else: */
    const struct surface *surface; /* A buffer texture that the submission holds. */
    struct store *store;           /* Counts it as arriving. May be NULL. */
};

struct submission {
    struct node node;
    uint64_t run; /* Which run of its job it belongs to. */
    GLsync fence;

    struct draw draws[MOST_DRAWS];
    int draw_count;
    GLuint queries[MOST_DRAWS]; /* By draw. */
    GLuint fault_flags;         /* Take their place for draws that store by themselves. */
    GLuint timestamps[2];       /* Before and after the draws. */
    struct timing timing;

    struct node stagings;
    size_t staged_bytes;
    struct surface **held; /* Buffer textures, whose host memory the device is using. */
    size_t held_count, held_capacity;

    struct download download;
    struct task *call; /* A host task to call last, or NULL. */
    int call_step;
};

/* An empty one, from the context's spares. NULL where memory ran out. */
struct submission *submission_acquire(fragma_context *context);

/* Makes spares, with their queries, so that the next frames create nothing. */
void submissions_stock(fragma_context *context, int count);

/* Frees the spares. Works without a current context too, and then frees only what is on the host.
 */
void submissions_trim(fragma_context *context);

/* These three are for a submission whose fence has been passed, in this order. The second gives the
 * first draw whose guard found a fault, or NULL. */
void submission_learn(fragma_context *context, const struct submission *submission,
                      double elapsed_ms);
const struct draw *submission_find_fault(fragma_context *context,
                                         const struct submission *submission);
fragma_status submission_deliver(fragma_context *context, const struct submission *submission);

/* Gives it back to the spares. Unless it has been `delivered`, its tasks count as interrupted. */
void submission_release(fragma_context *context, struct submission *submission, bool delivered);

#endif
