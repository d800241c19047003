/* The loop of a run: kernels whose inputs and outputs are settled, step after step. */
#ifndef OPS_STEPS_H
#define OPS_STEPS_H

#include "engine/api/kernel.h"

struct wired_kernel {
    fragma_kernel *kernel;
    struct pass_desc pass; /* Its inputs in any layout, its outputs, work and depth. */
    /* For each input, the output whose last step takes the place of its store; or NULL. */
    struct store *fed[MAX_INPUTS];
};

/* Takes the steps, their checks and the report from `desc`. Changes the kernels' passes. */
void steps_record(struct op *op, const fragma_run_desc *desc, struct wired_kernel *kernels,
                  int count);

#endif
