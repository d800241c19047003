/* Python's own arithmetic on plain numbers, whose results may serve as sizes, axes and indices. */
#ifndef LANGUAGE_SCALARS_H
#define LANGUAGE_SCALARS_H

#include <fragma/graph.h>

#include <stdbool.h>

bool scalar_is_number(const fragma_argument *value);

/* Of a number. */
double scalar_real(const fragma_argument *value);

/* Applies an operator, by its function's name, to one or two numbers. The result is none for an
 * operator that numbers do not have. */
fragma_status scalar_apply(const char *function, const fragma_argument *operands, int count,
                           fragma_argument *result);

#endif
