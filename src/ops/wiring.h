/* Which array or output each input of a run's kernels reads, by their names. */
#ifndef OPS_WIRING_H
#define OPS_WIRING_H

#include "ops/run_plan.h"
#include "ops/steps.h"
#include "ops/volumes.h"

/* One output of one kernel. A `kernel` of -1 is none. */
struct place {
    int kernel, output;
};

struct run {
    struct op op;
    fragma_run_desc desc;
    fragma_kernel *kernels[MAX_KERNELS];
    const struct run_plan *plans; /* One for each kernel, or NULL. */
    int kernel_count, input_count;
    struct {
        struct store *store;
        struct volume volume;
    } * inputs; /* By the descriptor's list. */
    struct {
        struct store *drawn;
        struct store *result; /* `drawn`, what it is copied to after the last step, or NULL. */
        struct store *kept;   /* The same for the plan. */
    } outputs[MAX_KERNELS][MAX_OUTPUTS];
    bool wanted[MAX_KERNELS]; /* Something takes one of its outputs by name. */
    int width, height, depth;
};

const struct run_plan *run_plan_of(const struct run *run, int k);

/* Lists the kernels, and checks the names of the descriptor's inputs and feedback. */
fragma_status run_check_names(struct run *run, fragma_kernel *first);

/* Of an input of the descriptor. NULL where it has none, and the first kernel has no only input. */
const char *run_input_name(const struct run *run, int index);

/* Finds the latest output of a name, and notes that something takes it. */
fragma_status run_want_output(struct run *run, const char *name, struct place *place);

/* Needs the stores of the inputs and outputs. */
void run_wire_kernel(struct run *run, int k, struct wired_kernel *wired);

#endif
