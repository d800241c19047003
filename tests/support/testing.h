/* What the C tests share. */
#ifndef SUPPORT_TESTING_H
#define SUPPORT_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/numbers.h"
#include "base/shape.h"

#include <fragma/fragma.h>

#define assert_ok(call) check_status((call), FRAGMA_OK, "", __FILE__, __LINE__)

/* The call fails with this status, and its message holds these words. */
#define assert_fails(call, status, words) check_status((call), status, words, __FILE__, __LINE__)

/* NaN is near only NaN, and an infinity only itself. */
#define assert_near(got, wanted, tolerance) check_near(got, wanted, tolerance, __FILE__, __LINE__)

void check_status(fragma_status got, fragma_status wanted, const char *words, const char *file,
                  int line);
void check_near(double got, double wanted, double tolerance, const char *file, int line);

/* Seeded random numbers. The state starts as any number. */
uint64_t random_bits(uint64_t *state);
int random_between(uint64_t *state, int low, int high); /* Both included. */
double random_unit(uint64_t *state);

/* Value `index` of memory of any type, in the type's own units. Storing rounds to nearest. */
double value_get(const void *data, fragma_type type, size_t index);
void value_set(void *data, fragma_type type, size_t index, double value);

/* A context on the driver under test: FRAGMA_TEST_API=gles asks for GLES, and with
 * FRAGMA_TEST_BACKEND=glfw it is a hidden window's, adopted and tied to this thread. With
 * FRAGMA_TEST_AS_GPU=1 the driver is behind the model of support/gpu_model.h.
 * `desc` may be NULL. Fails the test where there is none. */
fragma_context *open_context(const fragma_context_desc *desc);
/* The same, but never a window's. */
fragma_context *open_own_context(const fragma_context_desc *desc);
void close_context(fragma_context *context);

/* Group fixtures that keep a default context in the state. */
int setup_context(void **state);
int teardown_context(void **state);

fragma_array *make_array(fragma_context *context, struct shape shape, const void *data);

/* All of an array, for the caller to free: as it is, or as doubles in its own units. */
void *read_bytes(fragma_array *array);
double *read_values(fragma_array *array);

#endif
