/* Checking a driver: small cases of every operation, pass style and guard, whose answers the host
 * works out by formulas. docs/cli.md lists them. See <fragma/base.h> for errors, ownership and
 * threads. */
#ifndef FRAGMA_CHECK_H
#define FRAGMA_CHECK_H

#include <fragma/base.h>

FRAGMA_BEGIN_DECLARATIONS

typedef enum fragma_check_outcome {
    FRAGMA_CHECK_PASSED = 0,
    FRAGMA_CHECK_FAILED = 1,  /* A wrong answer, or an error where none was due. */
    FRAGMA_CHECK_SKIPPED = 2, /* The device lacks something optional, and fragma says so. */
    FRAGMA_CHECK_NOTE = 3     /* A fact about the device, or a quirk that fragma allows for. */
} fragma_check_outcome;

/* It and its strings are valid during the callback. Later releases add and rename checks. */
typedef struct fragma_check_result {
    size_t size;
    const char *name; /* Such as "resize", "resize/compute", "guard-loops" or "quirk-denormals". */
    const char *detail;
    double duration_ms;
    fragma_check_outcome outcome;
    int32_t reserved;
} fragma_check_result;

/* Callbacks run on the calling thread, between checks. Each may be NULL. */
typedef struct fragma_check_desc {
    size_t size;
    /* Returns nonzero to run a check. By default all run. The notes that describe the device come
     * first in any case. */
    int (*select)(void *user, const char *name);
    /* Receives each result. A failure that it returns ends the call. */
    fragma_status (*report)(void *user, const fragma_check_result *result);
    void *user;
} fragma_check_desc;

/* Checks a context's device, which takes some seconds. Every case runs in the context's own pass
 * style, and a sample in each other one that the device has. It ends with fragma_context_trim().
 *
 * `failed`, which may be NULL, receives how many checks failed. That is no error, and the thread's
 * message then names the first. Errors: FRAGMA_ERROR_CANCELLED, and those of `report`. One thread
 * at a time. */
fragma_status fragma_check_device(fragma_context *context, const fragma_check_desc *desc,
                                  int32_t *failed);

FRAGMA_END_DECLARATIONS

#endif
