/* Kernels and data that the engine's tests share. */
#ifndef SUPPORT_KERNELS_H
#define SUPPORT_KERNELS_H

#include "support/testing.h"

#define INPUTS(...) ((const fragma_input[]){__VA_ARGS__, {0}})
#define OUTPUTS(...) ((const fragma_output[]){__VA_ARGS__, {0}})
#define FEEDBACK(...) ((const fragma_feedback[]){__VA_ARGS__, {0}})

fragma_kernel *make_kernel(fragma_context *context, const char *source);

/* Copies input `a` of this type. */
fragma_kernel *make_copy_kernel(fragma_context *context, struct shape shape);

/* Finite values that cover the type's range, for the caller to free. */
void *random_data(uint64_t *seed, struct shape shape);

fragma_counters counters_of(const fragma_context *context);

/* Fails the test unless the array holds just these bytes. */
void assert_array_holds(fragma_array *array, const void *bytes);

/* One step of a lopsided integer stencil of reach 2 over input `state`, and the same on the host.
 */
fragma_kernel *make_stencil(fragma_context *context, fragma_border border);
fragma_kernel *try_stencil(fragma_context *context, fragma_border border); /* NULL on failure. */
void stencil_reference(uint32_t *state, int width, int height, fragma_border border, int steps);

#endif
