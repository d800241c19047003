/* Converting as a part of another operation. */
#ifndef OPS_CONVERT_H
#define OPS_CONVERT_H

#include "engine/op.h"

#include <fragma/convert.h>

/* The number that stands for 1 in a shader: 255 for U8, 65535 for U16, and otherwise 1. */
static inline int type_unit(fragma_type type)
{
    return type == FRAGMA_U8 || type == FRAGMA_U16 ? (1 << 8 * fragma_type_size(type)) - 1 : 1;
}

/* Adds the passes that convert `source`, whose last channel means `alpha`, to the type and channels
 * of `target`. Of `desc`, `job`, `into`, `type` and `channels` are ignored. */
void op_convert(struct op *op, struct store *source, struct store *target, fragma_alpha alpha,
                const fragma_convert_desc *desc);

#endif
