/* One job's submissions that the device is not yet known to have finished, and the rules for when
 * the job must wait for them. They retire in order. */
#ifndef ENGINE_QUEUE_H
#define ENGINE_QUEUE_H

#include "engine/running/outcome.h"
#include "engine/running/submission.h"

/* What the present call on the job may do. */
enum run_mode {
    RUN_BLOCKING,
    RUN_STEP,   /* Waits until its deadline at most. */
    RUN_SUBMIT, /* Issues everything, and never waits. */
    RUN_PREPARE /* Compiles and allocates. It neither draws nor waits. */
};

struct queue {
    fragma_context *context;
    uint64_t memory; /* For all textures. Falls when the driver runs out. */
    uint64_t run;    /* Counts the job's runs. */
    bool timestamps_failed;

    /* Of the present call. */
    enum run_mode mode;
    double budget_ms, began_ms;
    bool worked;     /* It has done a piece of work, after which a step may end. */
    bool unprepared; /* A program is still to be compiled. */

    struct node submissions;
    struct submission *open; /* The last of them if it has no fence yet, or else NULL. */
    int batch;               /* The draws that may share a submission. */
    double left_ms, away_ms; /* When the last call ended, and all the time between calls. */
    /* A pass that has both guards had a fault. Set when retiring fails for that. */
    const struct task *suspect;
};

void queue_start(struct queue *queue, fragma_context *context);

/* Bracket a call. `budget_ms` is for RUN_STEP and RUN_PREPARE. */
void queue_enter(struct queue *queue, enum run_mode mode, double budget_ms);
void queue_leave(struct queue *queue);

/* Infinite where the call has no budget. */
double queue_time_left_ms(const struct queue *queue);

/* How long the next piece of work should take. */
double queue_target_ms(const struct queue *queue);

bool queue_is_idle(const struct queue *queue);

/* Whether anything in flight has a result to check or to bring to the host. */
bool queue_owes(const struct queue *queue);
bool queue_holds_surfaces(const struct queue *queue);

/* The latest run all of whose submissions have retired. */
uint64_t queue_finished_run(const struct queue *queue);

/* What a draw asks of the submission that it goes into. */
enum company {
    COMPANY_ANY,  /* It may share one. */
    COMPANY_NONE, /* It has one to itself. */
    COMPANY_IDLE  /* And its size rests on the time of all draws before it. */
};

/* Done once a draw that will take this long may be issued. */
struct outcome queue_admit(struct queue *queue, enum company company, double predicted_ms);

/* Makes sure that a submission is open. */
fragma_status queue_open(struct queue *queue);

/* Comes just before the draw, with a submission open. */
struct draw *queue_add_draw(struct queue *queue, struct draw draw);

/* Keeps a buffer texture from other uses until the device has passed the latest command. */
fragma_status queue_hold(struct queue *queue, struct surface *surface);

/* Gives a buffer for the next upload or download, once the ring has room for it. */
struct outcome queue_stage(struct queue *queue, GLenum target, size_t size,
                           const struct buffer **buffer);

/* Each has its work done once the device has passed all that was issued before. */
fragma_status queue_download(struct queue *queue, const struct download *download);
fragma_status queue_call(struct queue *queue, struct task *task);

/* Sends off what has been issued, with a fence after it. */
void queue_flush(struct queue *queue);

/* The same for commands that are no draws, so that later draws are not timed with them. */
fragma_status queue_fence(struct queue *queue);

/* Done once nothing is in flight. */
struct outcome queue_drain(struct queue *queue);

/* Done once the oldest submission has been passed, checked and delivered. Something must be in
 * flight. */
struct outcome queue_retire(struct queue *queue, double timeout_ms);

/* Forgets what is in flight. Waits only where the device is using host memory. */
void queue_abandon(struct queue *queue);

#endif
