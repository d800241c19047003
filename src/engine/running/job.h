/* A job's insides.
 *
 * A job advances by small actions. Each function that performs one looks at the state, does the
 * next thing that is missing, and returns; if that only started a transfer or closed a submission,
 * it is called again once that is over. So a job can pause between any two actions. */
#ifndef ENGINE_JOB_H
#define ENGINE_JOB_H

#include "engine/running/stage.h"
#include "engine/running/submission.h"
#include "engine/running/tiler.h"
#include "engine/running/transfer.h"

#include <stdatomic.h>

enum job_state { JOB_RECORDING, JOB_RUNNING, JOB_ENDED };

struct fragma_job {
    struct node node;
    fragma_context *context;
    enum job_state state;
    fragma_status status;
    char *message;
    atomic_bool cancelled;

    struct task *tasks;
    struct store **stores; /* Each entry is a reference. */
    struct shader **shaders;
    void **allocations;
    size_t task_count, store_count, shader_count, allocation_count;
    size_t task_capacity, store_capacity, shader_capacity, allocation_capacity;

    size_t current; /* The task. */
    size_t started; /* The tasks that have ever begun. */
    struct stage stage;
    struct tiler tiler;
    struct transfer transfer;
    struct submission submission;

    /* Of the present call. A blocking call has an infinite budget. */
    double budget_ms, deadline_ms;
    bool worked; /* It has drawn or moved something. */

    uint64_t memory; /* For all textures. Falls when the driver runs out. */
    int shortages, resets;
    bool device_was_rebuilt;
    double total_weight, done_weight, progress;
};

/* How long the next piece of work should take. */
double job_target_ms(const fragma_job *job);

/* Drops the stage, tile, transfer and submission that are under way, once the device is idle. */
void job_abandon_work(fragma_job *job);

/* Lets go of everything that the job holds. The message of a failure is this thread's latest. */
void job_end(fragma_job *job, fragma_status status);

#endif
