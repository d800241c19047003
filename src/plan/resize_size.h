/* What a resize descriptor asks for, checked and with its defaults filled in. */
#ifndef PLAN_RESIZE_SIZE_H
#define PLAN_RESIZE_SIZE_H

#include "base/shape.h"
#include "plan/weights.h"

/* Sets the width and height of `result`. */
fragma_status resize_size(struct shape input, const fragma_resize_desc *desc, struct shape *result);

/* The two axes of a resize between given sizes. */
fragma_status resize_axes(struct shape input, struct shape result, const fragma_resize_desc *desc,
                          struct axis *across, struct axis *down);

#endif
