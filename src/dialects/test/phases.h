/* Running one test of a compute shader: its phases, and the dispatches between them. */
#ifndef TEST_PHASES_H
#define TEST_PHASES_H

#include "engine/api/kernel.h"
#include "glsl/tests.h"

#include <fragma/test.h>

/* What each of a shader's buffers and images holds. Starts as {0}. */
struct fixtures {
    struct storage *storage[MAX_STORAGE];
};

fragma_status fixtures_load(struct fixtures *fixtures, const struct source *source,
                            const fragma_test_desc *desc);
void fixtures_release(struct fixtures *fixtures);

/* `choice` is the value of fg_test, and `report` receives fg_report: see glsl/tests.h. `after`
 * receives what the test leaves, in place of what it had. */
fragma_status phases_run(const fragma_kernel *kernel, const fragma_input *inputs,
                         const struct fixtures *fixtures, const int32_t choice[4],
                         uint32_t report[2][4], struct fixtures *after);

/* Hands one of those to the descriptor's `check`. */
fragma_status fixtures_check(const fragma_kernel *kernel, const struct fixtures *before,
                             const struct fixtures *after, const struct source_golden *golden,
                             const fragma_test_desc *desc);

#endif
