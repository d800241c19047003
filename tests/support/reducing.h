/* Arrays on which reductions go wrong, and their results held against the reference. */
#ifndef SUPPORT_REDUCING_H
#define SUPPORT_REDUCING_H

#include "support/samples.h"

enum flavour { ANY_BITS, FEW_LEVELS, FAR_FROM_ZERO, ONE_MAGNITUDE, SOME_NAN, SOME_INF, FLAVOURS };

/* Its values are not narrowed. */
struct sample sample_flavoured(uint64_t *seed, struct shape shape, enum flavour flavour);

/* Each of these holds results to the bounds of docs/operations.md. */
void check_stats(const fragma_stats *stats, struct sample sample, bool skip_nan);
void check_axis(fragma_array *array, struct sample sample, const fragma_reduce_desc *desc);

#endif
