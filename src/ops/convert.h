/* Converting as a part of another operation. */
#ifndef OPS_CONVERT_H
#define OPS_CONVERT_H

#include "engine/op.h"

#include <fragma/convert.h>

/* Adds the passes that convert `source`, whose last channel means `alpha`, to the type and channels
 * of `target`. Of `desc`, `job`, `into`, `type` and `channels` are ignored. */
void op_convert(struct op *op, struct store *source, struct store *target, fragma_alpha alpha,
                const fragma_convert_desc *desc);

#endif
