/* The types of elements, as NumPy relates them. */
#ifndef GRAPH_TYPES_H
#define GRAPH_TYPES_H

#include "base/shape.h"

/* Bool is not one. */
bool type_is_integer(fragma_type type);

/* The least and greatest value. Those of 64 bits are rounded outwards. */
void type_bounds(fragma_type type, double *low, double *high);

/* The least floating-point type that NumPy takes for values of this type. */
fragma_type type_real_for(fragma_type type);

/* numpy.promote_types. */
fragma_type type_promote(fragma_type a, fragma_type b);

/* The smallest integer type that holds these values, or else I64. */
fragma_type type_holding(double low, double high);

/* By fragma's name or NumPy's, such as "u8" and "uint8". FRAGMA_TYPE_DEFAULT for no such type. */
fragma_type type_named(const char *name);

#endif
