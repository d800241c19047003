/* Statistics as a step of another operation. Stores may be NULL once `op` has failed. */
#ifndef OPS_REDUCE_H
#define OPS_REDUCE_H

#include "engine/op.h"

#include <fragma/reduce.h>

/* Fills in `stats`, whose size is set, before any host task that is added later. It must last as
 * long as the job, as memory from op_allocate() does. */
void op_statistics(struct op *op, struct store *source, uint32_t statistics, bool skip_nan,
                   fragma_stats *stats);

/* Writes one statistic into `target`, which has the collapsed size, the source's channels and any
 * type. The job fails with FRAGMA_ERROR_OVERFLOW where an integer type cannot hold a result. */
void op_reduce(struct op *op, struct store *source, fragma_statistic statistic, bool skip_nan,
               fragma_collapse axis, struct store *target);

/* Makes the job fail unless every value of `flags`, one channel of U32, is zero. No pass waits
 * for the verdict. */
void op_require_zeros(struct op *op, struct store *flags, fragma_status status,
                      const char *message);

/* The store as one row where that costs nothing, or else NULL. */
struct store *reduce_flat_view(struct op *op, struct store *store);

#endif
