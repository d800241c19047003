/* Passing failures up. */
#ifndef BASE_STATUS_H
#define BASE_STATUS_H

#include <fragma/base.h>

/* Returns from the calling function unless `call` succeeds. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const fragma_status try_status = (call);                                                   \
        if (try_status != FRAGMA_OK)                                                               \
            return try_status;                                                                     \
    } while (0)

/* fragma_fail(), in a form whose value compilers and analysers can see. */
#define FAIL(status, ...) (fragma_fail((status), __VA_ARGS__), (fragma_status)(status))

#define FAIL_MEMORY() FAIL(FRAGMA_ERROR_MEMORY, "the host is out of memory")

/* Refuses a NULL argument of a public function by name. */
#define REQUIRE(pointer)                                                                           \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #pointer);              \
    } while (0)

#endif
