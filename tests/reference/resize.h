/* Resizing in double precision, straight from the definitions of the filters. */
#ifndef REFERENCE_RESIZE_H
#define REFERENCE_RESIZE_H

#include "base/shape.h"

#include <fragma/resize.h>

/* Resizes values in the units of `shape.type` to `desc->width` x `desc->height`, without rounding
 * or clamping. The caller frees the result. */
double *reference_resize(const double *values, struct shape shape, fragma_alpha alpha,
                         const fragma_resize_desc *desc);

double reference_srgb_to_linear(double value);
double reference_linear_to_srgb(double value);

#endif
