/* What a job is a list of. All of it lives in the job's own memory. */
#ifndef ENGINE_TASK_H
#define ENGINE_TASK_H

#include "engine/data/store.h"
#include "engine/programs/shader.h"

/* An output that the next step of a loop reads. */
struct carry {
    struct carry *next;
    struct store *output;
    struct store *previous; /* What the step before gave, or NULL at the first. */
    struct store *saved;    /* `previous` at the checkpoint, kept on the host. */
    struct store *spare;    /* Empty, so that a step allocates nothing. */
};

/* Tasks [first, last] repeat, of which the last is the TASK_REPEAT. */
struct loop {
    size_t first, last;
    int first_step, steps;
    int step, saved_step; /* From 0. */
    struct carry *carries;
    bool advanced;                 /* The step has ended, and only its checkpoint is left. */
    double saved_ms, save_cost_ms; /* When the checkpoint was made, and how long that took. */
    double saving_since_ms;
    bool has_flags;    /* See op_loop_while(). */
    int flagged_steps; /* Up to the latest that raised a flag. */
    struct loop_end end;
};

/* A store that a task reads or writes. */
struct use {
    struct store *store;
    enum layout layout;

    int input; /* Which of the shader's. */
    struct footprint footprint;
    bool linear;
    fragma_border border;
    struct carry *carry;
    enum levels levels;
    int depth; /* The slices of `store`, if that is a volume. */

    int block_x, block_y;

    /* Known once the job is sealed: the last task that uses the store, and how many of the store's
     * references are the job's. */
    size_t last_task;
    int holds;
};

/* A pass of a user's compute shader. Each piece of storage is a reference. */
struct dispatch {
    struct work_groups groups;
    /* What the storage held before the pass wrote it back, for a pass that is done again after a
     * reset. NULL until then. */
    struct storage *before[MAX_STORAGE];
};

/* An exchange copies a wrapped buffer to its texture if that is its input, and otherwise back. */
enum task_kind { TASK_PASS, TASK_HOST, TASK_READ, TASK_REPEAT, TASK_EXCHANGE };

struct task {
    enum task_kind kind;
    struct use *uses; /* The inputs, and then the outputs. */
    int input_count, use_count;
    struct loop *loop;
    double weight;    /* Its part in the job's progress, for one step. */
    bool done;        /* All of it has been issued. */
    bool interrupted; /* What it had yet to bring to the host was dropped. */
    union {
        struct {
            struct shader *shader;
            struct pass_uniform *uniforms;
            int uniform_count;
            const struct pass_uniform *live_uniforms;
            int width, height;
            int elements; /* That each position stands for if the pass is widened, or else 0. */
            int depth;    /* The slices of its outputs, if they are volumes. */
            double work;
            struct dispatch *dispatch; /* Or NULL. */
            bool any_storage, scatters;
            bool in_place; /* It can run so. */
        } pass;
        struct {
            fragma_status (*function)(const struct host_call *call);
            void *data;
            const char *name;
            struct backing
                *copies; /* For each use, rows without padding, made when first needed. */
            int copied;  /* The inputs that are there, or on their way. */
        } host;
        struct {
            struct backing to;
            struct strip strip;
            int rows_done; /* Or on their way. */
        } read;
    };
};

/* Calls a host task's function with its copies. */
fragma_status task_call_host(const struct task *task, int step);

/* Whether a pass may choose a mip level by derivatives, which need neighbouring fragments. */
bool task_reads_mipmaps(const struct task *task);

/* The input of a pass that is guarded against reading a mip level, or NULL. */
const char *task_guarded_input(const struct task *task);

static inline bool task_has_storage(const struct task *task)
{
    return task->kind == TASK_PASS && task->pass.dispatch && task->pass.dispatch->groups.storage[0];
}

/* Makes a task one that has not begun. */
void task_restart(struct task *task);

static inline struct store *use_store(const struct use *use)
{
    return use->carry && use->carry->previous ? use->carry->previous : use->store;
}

/* The slices of use_store(), in a pass whose own outputs have `depth`. */
static inline int use_depth(const struct use *use, int depth)
{
    return use->carry && use->carry->previous ? depth : use->depth;
}

static inline int task_step(const struct task *task)
{
    return task->loop ? task->loop->first_step + task->loop->step : 0;
}

#endif
