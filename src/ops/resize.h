/* Resizing as a part of another operation. */
#ifndef OPS_RESIZE_H
#define OPS_RESIZE_H

#include "engine/op.h"

#include <fragma/resize.h>

/* An array's shape at the size that a descriptor, or else its `into`, asks for. */
fragma_status resize_shape(const fragma_array *array, fragma_resize_desc desc, struct shape *shape);

/* Adds the passes that resize `source` into `target`, which has the same channels. The types may
 * differ among U8, U16, F16 and F32, and then scale as in GL. Of `desc`, only the filter, `linear`,
 * `max_value` and the source rectangle count. */
void op_resize(struct op *op, struct store *source, struct store *target, fragma_alpha alpha,
               const fragma_resize_desc *desc);

#endif
