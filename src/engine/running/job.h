/* A job's insides: what was recorded, and how far it has run. */
#ifndef ENGINE_JOB_H
#define ENGINE_JOB_H

#include "base/weak.h"
#include "engine/running/pager.h"

#include <stdatomic.h>

enum job_state {
    JOB_RECORDING,
    JOB_PREPARED, /* It takes no more work, and has not run. */
    JOB_RUNNING,  /* It runs once. */
    JOB_SUBMITTED,
    JOB_ENDED
};

/* An array or a kernel that a recorded call was given. Each submission takes it as it then is. */
struct argument {
    struct weak weak;
    struct argument *earlier;
    enum { ARGUMENT_INPUT, ARGUMENT_RESULT, ARGUMENT_KERNEL } kind;
    size_t store;                /* Of an array: its entry in the job's list. */
    size_t first_task, end_task; /* Those of the call. */
    struct store *lent; /* Of a result: a reference to its twin as a plain texture, or NULL. */
    struct pass_uniform *uniforms; /* Of a kernel: the values that its pass reads. */
    uint64_t updated;              /* The context's stamp when those were taken. */
};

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
    struct argument *arguments; /* The latest. */
    uint64_t recorded;          /* The context's stamp after the last call was added. */
    const char *runs_once;      /* Names work that keeps it from being submitted, or is NULL. */
    bool computes;              /* It holds more than reads. */

    size_t current; /* The task. */
    size_t started; /* The tasks that have ever begun. */
    struct queue queue;
    struct pager pager;
    struct transfer transfer;

    uint64_t submitted, finished;
    int memory_failures, resets;
    bool device_was_rebuilt;
    double total_weight, done_weight, progress;
};

/* Finds each store's last use, after which its textures can serve another. */
void job_analyse(fragma_job *job);

/* Goes back to the first task. What is in flight stays so. */
void job_restart(fragma_job *job);

/* Whether all of its tasks have been issued. */
bool job_is_issued(const fragma_job *job);

/* Drops the chain, the transfer and the submissions that are under way. */
void job_abandon_work(fragma_job *job);

/* Forgets the tasks after the first `kept`. */
void job_drop_tasks(fragma_job *job, size_t kept);

/* Forgets the arguments that were recorded after `last`. */
void job_drop_arguments(fragma_job *job, struct argument *last);

/* Lets go of everything that the job holds. The message of a failure is this thread's latest. */
void job_end(fragma_job *job, fragma_status status);

/* Sets this thread's message if the job has failed. */
fragma_status job_status(const fragma_job *job);

#endif
