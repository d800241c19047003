/* Telling on the device whether a step has changed anything. */
#ifndef OPS_CHANGES_H
#define OPS_CHANGES_H

#include "engine/op.h"

/* Inside a loop: one u32, which is 1 if `after` differs by more than the run's `until` from what it
 * was a step ago, or at the first step from `before`. The two have one shape, and are in `layout`.
 * LAYOUT_PACKED needs a type of 32 bits. Without `before` the first step counts as a change. */
struct store *op_find_change(struct op *op, struct store *before, struct store *after,
                             enum layout layout, const fragma_run_desc *run);

#endif
