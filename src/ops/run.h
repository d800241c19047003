/* fragma_run() for effects, whose passes differ in size and are wired one by one. */
#ifndef OPS_RUN_H
#define OPS_RUN_H

#include "engine/api/kernel.h"
#include "ops/run_plan.h"

struct run_size {
    int32_t width, height;
    int64_t depth;
    bool has_depth; /* Also a depth of 0 stays. */
};

/* Fills what is still 0 from an array, which may be NULL. Refuses one that no shader takes. */
fragma_status run_take_size(const fragma_array *array, const char *name, struct run_size *size);

/* `plans` has one entry for each kernel, or is NULL. With plans, the caller checks the names of the
 * inputs. */
fragma_status run_planned(fragma_kernel *kernel, const fragma_run_desc *desc,
                          const struct run_plan *plans, fragma_array **result);

#endif
