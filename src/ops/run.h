/* fragma_run() for effects, whose passes differ in size and are wired one by one. */
#ifndef OPS_RUN_H
#define OPS_RUN_H

#include "engine/api/kernel.h"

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

/* `plans` has one entry for each kernel, or is NULL. With plans, the caller checks the names of the
 * inputs. */
fragma_status run_planned(fragma_kernel *kernel, const fragma_run_desc *desc,
                          const struct run_plan *plans, fragma_array **result);

#endif
