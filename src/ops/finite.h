/* Failing at the first NaN or infinity. */
#ifndef OPS_FINITE_H
#define OPS_FINITE_H

#include "engine/op.h"

/* Makes the job fail with FRAGMA_ERROR_NOT_FINITE, and say where, if the store has one. The names
 * are for the message, and so is `depth`, which is as in a pass. */
void op_require_finite(struct op *op, struct store *store, int depth, const char *shader,
                       const char *output);

#endif
