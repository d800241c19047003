/* Comparing one file that a golden test has made with the file that is expected. */
#ifndef CLI_TESTING_GOLDEN_CHECK_H
#define CLI_TESTING_GOLDEN_CHECK_H

#include "cli/run/settings.h"
#include "cli/testing/tester.h"

struct golden_check {
    const char *actual, *expected; /* As they are opened. */
    const char *written;           /* `expected` as the test file has it. */
    const char *scratch;           /* A folder. */
    const struct run_settings *inputs;
    bool has_nan;  /* The run gave NaN, which the file may not show. */
    bool is_float; /* The shader gave floats, which a table does not show either. */
    double tolerance;
    uint64_t most_differing;
};

/* A mismatch goes into `result` and leaves evidence or, under --update, replaces the expected file.
 */
fragma_status golden_check(struct tester *tester, const struct golden_check *check,
                           struct test_result *result);

/* A path as the name of one file, for the caller to free. */
char *flat_name(const char *path);

#endif
