/* How an effect sizes and wires the kernels of a run. */
#ifndef OPS_RUN_PLAN_H
#define OPS_RUN_PLAN_H

#include "engine/op.h"

enum { MAX_KERNELS = 64 };

/* What an input of a kernel reads. It is zeros where nothing else is found. */
struct run_link {
    const char *name; /* Stands for the sampler's own. Not NULL. */
    /* A kernel, counted from 1, or 0. The first output of an earlier one goes before `name`. */
    int producer;
    bool carried;  /* From the second step on it reads what `producer` wrote in the step before. */
    bool measured; /* Zeros must have the size of that output. */
};

struct run_plan {
    int width, height;            /* Default: the run's. */
    const struct run_link *links; /* One for each input, or NULL to wire them as fragma_run(). */
    fragma_array **kept[MAX_OUTPUTS]; /* Each receives the last step's output, unless NULL. */
};

#endif
