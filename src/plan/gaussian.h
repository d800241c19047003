/* Sums over a Gaussian or one of its derivatives, in a time that does not grow with sigma. */
#ifndef PLAN_GAUSSIAN_H
#define PLAN_GAUSSIAN_H

#include <stdint.h>

/* The sum of the derivative of exp(-x^2 / (2 sigma^2)) at -x, for `count` values of x from `first`
 * on and `step` apart. */
double gaussian_total(double sigma, int order, int64_t first, int64_t step, int64_t count);

#endif
