/* Every operation once, for tests of what must not change a result. */
#ifndef SUPPORT_WORKLOAD_H
#define SUPPORT_WORKLOAD_H

#include "support/testing.h"

enum { WORKLOAD_WIDTH = 37, WORKLOAD_HEIGHT = 23 };

/* RGBA8 pixels, the same each time. */
const uint8_t *workload_picture(void);

/* The results' bytes, one after another. */
struct outcome {
    uint8_t bytes[1 << 17];
    size_t size;
};

/* Runs the operations on an array that holds workload_picture(), all in one job if `stepping`, and
 * calls `after`, which may be NULL, after each call. Gives the first failure. */
fragma_status run_workload(fragma_array *picture, bool stepping, void (*after)(void),
                           struct outcome *outcome);

void assert_outcomes_equal(const struct outcome *got, const struct outcome *wanted);

#endif
