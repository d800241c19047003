/* Tests written in GLSL: each `void test_NAME()` of a shader runs on the device. docs/testing.md
 * describes the language. See <fragma/base.h> for errors, ownership and threads. */
#ifndef FRAGMA_TEST_H
#define FRAGMA_TEST_H

#include <fragma/array.h>

FRAGMA_BEGIN_DECLARATIONS

/* One test. It and its strings are valid during a callback. */
typedef struct fragma_test_case {
    size_t size;
    const char *name; /* With its prefix: "test_NAME". */
    const char *file;
    int32_t line;

    /* The rest is zero, or "", until it has run. It has passed if `message` is still "". */
    fragma_status status; /* Why it could not compile or finish, such as FRAGMA_ERROR_LOOP_LIMIT. */
    uint64_t expectations; /* That it met with, over all its positions. */
    uint64_t failures;     /* Among those. */
    const char *message;   /* Lines. Each failure that is shown starts with "file:line: ". */
} fragma_test_case;

/* Callbacks run on the calling thread, between jobs, and may use the context. Each may be NULL. */
typedef struct fragma_test_desc {
    size_t size;
    const char *path; /* These four are as in fragma_kernel_desc. */
    const char *source;
    const char *const *defines;
    const char *const *include_dirs;
    /* Returns nonzero to run a test. By default all run. Nothing is compiled unless one does. */
    int (*select)(void *user, const fragma_test_case *test);
    /* Receives each test that has run. A failure that it returns ends the call. */
    fragma_status (*report)(void *user, const fragma_test_case *test);
    /* Gives a new array for the file of a test_input pragma, which the call destroys. */
    fragma_status (*load)(void *user, const char *path, fragma_array **array);
    void *user;
    /* Compares what a compute shader wrote with the file of a test_output pragma, before its test
     * is reported. A failure that it returns fails that test. */
    fragma_status (*check)(void *user, const char *path, fragma_array *array, double tolerance);
} fragma_test_desc;

/* Runs a shader's tests in their order. `failed`, which may be NULL, receives
 * how many did not pass: that is no error, and neither is a shader that the driver refuses, since
 * that fails each of its tests. Errors: FRAGMA_ERROR_FILE and FRAGMA_ERROR_SHADER where the tests
 * cannot be listed or there are none, FRAGMA_ERROR_CANCELLED, and those of `report`. One thread at
 * a time. */
fragma_status fragma_test(fragma_context *context, const fragma_test_desc *desc, int32_t *failed);

FRAGMA_END_DECLARATIONS

#endif
