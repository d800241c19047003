/* Seeded arrays, and contexts that page, for the properties of operations. */
#ifndef SUPPORT_SAMPLES_H
#define SUPPORT_SAMPLES_H

#include "support/testing.h"

struct sample {
    struct shape shape;
    size_t count;
    void *data;
    double *values; /* The same, as doubles. */
};

/* Integers span their type, up to 32 bits. Floats have either sign and several magnitudes. */
struct sample sample_random(uint64_t *seed, struct shape shape);
struct sample sample_of(struct shape shape, const double *values);
void sample_set(struct sample *sample, size_t index, double value);
void sample_free(struct sample *sample);

/* Puts a NaN and both infinities somewhere in floats. */
void sample_spoil(uint64_t *seed, struct sample *sample);

/* The sample's own memory, read through a stream if `streamed`. */
fragma_array *sample_array(fragma_context *context, const struct sample *sample, bool streamed);

/* A default context, and one with the smallest textures and little memory. */
struct contexts {
    fragma_context *whole, *paged;
};
int setup_contexts(void **state);
int teardown_contexts(void **state);

/* Large arrays have passes of their own where this holds, and only take longer elsewhere. */
bool stores_in_place(fragma_context *context);

/* Whether FRAGMA_TEST_EXHAUSTIVE asks for the cases that take long to compile. */
bool is_exhaustive(void);

/* Entry `index` of a test's own types and channels, or false past the last. Each costs shaders to
 * compile, so only an exhaustive run tries all 44. */
bool next_format(const struct shape *formats, size_t count, size_t index, struct shape *shape);

/* The arrays hold the same values, of which any NaN counts as the same. Destroys both. */
void assert_same_and_destroy(fragma_array *a, fragma_array *b);

#endif
