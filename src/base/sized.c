#include "base/sized.h"

#include "base/numbers.h"
#include "base/status.h"

#include <string.h>

enum { LARGEST_STRUCT = 65536 };

static size_t size_of(const void *given)
{
    return *(const size_t *)given;
}

fragma_status sized_check(const void *given)
{
    if (!given)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the struct to fill in is NULL");
    /* The size of a pointer is a slip, which would drop every field. */
    if (size_of(given) <= sizeof(size_t) || size_of(given) > LARGEST_STRUCT)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "a struct's size field is %zu: set it to the struct's sizeof", size_of(given));
    return FRAGMA_OK;
}

fragma_status sized_read(void *local, size_t local_size, size_t reserved, const void *given)
{
    memset(local, 0, local_size);
    if (!given)
        return FRAGMA_OK;
    TRY(sized_check(given));
    for (size_t i = local_size; i < size_of(given); i++)
        if (((const unsigned char *)given)[i])
            return FAIL(FRAGMA_ERROR_ARGUMENT,
                        "a descriptor sets an option that fragma %s does not have",
                        fragma_version());
    memcpy(local, given, MIN(local_size, size_of(given)));
    if (reserved && *(const int32_t *)((const char *)local + reserved))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a descriptor's field `reserved` must be 0 in fragma %s",
                    fragma_version());
    return FRAGMA_OK;
}

fragma_status sized_write(void *given, const void *local, size_t local_size)
{
    TRY(sized_check(given));
    char *fields = (char *)given + sizeof(size_t);
    memset(fields, 0, size_of(given) - sizeof(size_t));
    memcpy(fields, (const char *)local + sizeof(size_t),
           MIN(local_size, size_of(given)) - sizeof(size_t));
    return FRAGMA_OK;
}
