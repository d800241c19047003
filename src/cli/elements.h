/* The numbers in an array, as people and kernels see them. */
#ifndef CLI_ELEMENTS_H
#define CLI_ELEMENTS_H

#include "cli/json.h"

#include <fragma/array.h>

/* Value number `index` of memory of any type, with the digits to read back exactly. */
struct number_text element_text(const void *values, fragma_type type, size_t index);

/* Adds an element's channels to an allocated string, in the array's own units. */
fragma_status append_element(char **text, fragma_array *array, int32_t x, int32_t y);

/* The least and greatest finite value of the colour channels. Both stay as they are where that
 * would leave no range. */
fragma_status measure_range(fragma_array *array, double *low, double *high);

/* The value that a kernel reads as 1. */
double type_unit(fragma_type type);

/* "", "i" or "u": what goes before sampler2D and vec4 in a kernel that reads this type. */
const char *type_prefix_in_glsl(fragma_type type);

#endif
