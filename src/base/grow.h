/* Arrays that grow. */
#ifndef BASE_GROW_H
#define BASE_GROW_H

#include "base/status.h"

#include <stdlib.h>
#include <string.h>

/* Makes room for `count` items in `items`, a pointer that starts as NULL. */
/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers. */
#define RESERVE(items, capacity, count) reserve(&(items), &(capacity), count, sizeof *(items))

static inline fragma_status reserve(void *items, size_t *capacity, size_t count, size_t size)
{
    if (count <= *capacity)
        return FRAGMA_OK;
    void *old;
    memcpy(&old, items, sizeof old);
    const size_t wanted = count + count / 2;
    void *grown = wanted > SIZE_MAX / size ? NULL : realloc(old, wanted * size);
    if (!grown)
        return FAIL_MEMORY();
    memcpy(items, &grown, sizeof grown);
    *capacity = wanted;
    return FRAGMA_OK;
}

#endif
