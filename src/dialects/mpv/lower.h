/* Turns the steps of a plan that have a use into passes. */
#ifndef MPV_LOWER_H
#define MPV_LOWER_H

#include "dialects/mpv/plan.h"
#include "engine/op.h"

/* Both lists have a store for each plane of the request. */
void mpv_lower(struct op *op, const struct mpv_plan *plan, fragma_filter filter,
               struct store *const *sources, struct store *const *targets);

/* Adds a user's pass. `inputs` follows the step's own list, with NULL for a table. */
void mpv_lower_hook(struct op *op, const struct mpv_request *request, const struct mpv_step *step,
                    struct store *const *inputs, struct store *output);

#endif
