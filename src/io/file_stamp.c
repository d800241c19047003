#include "io/file_stamp.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/descriptor.h"

#include <string.h>

static void read_tail(int descriptor, struct file_stamp *stamp)
{
    const size_t size = (size_t)MIN(stamp->size, sizeof stamp->tail);
    size_t got = 0;
    (void)os_read(descriptor, stamp->size - size, stamp->tail, size, size, &got);
}

struct file_stamp file_stamp_take(int descriptor, const char *name)
{
    const struct os_file file = os_inspect_descriptor(descriptor);
    /* The files of /proc have no size, and are made anew at each read. */
    if (file.kind != OS_REGULAR || !file.size)
        return (struct file_stamp){0};
    struct file_stamp stamp = {.taken = true, .size = file.size, .modified_ns = file.modified_ns};
    strncat(stamp.name, name, sizeof stamp.name - 1);
    read_tail(descriptor, &stamp);
    return stamp;
}

static fragma_status check(const struct file_stamp *stamp, int descriptor, bool may_grow)
{
    const struct os_file file =
        stamp->taken ? os_inspect_descriptor(descriptor) : (struct os_file){0};
    if (!file.kind || (file.size == stamp->size && file.modified_ns == stamp->modified_ns))
        return FRAGMA_OK;
    if (may_grow && file.size > stamp->size) {
        struct file_stamp now = {.size = stamp->size};
        read_tail(descriptor, &now);
        if (memcmp(now.tail, stamp->tail, sizeof now.tail) == 0)
            return FRAGMA_OK;
    }
    return FAIL(FRAGMA_ERROR_FILE, "%s: the file %s while it was read", stamp->name,
                file.size < stamp->size ? "shrank" : "changed");
}

fragma_status file_stamp_check(const struct file_stamp *stamp, int descriptor)
{
    return check(stamp, descriptor, false);
}

fragma_status file_stamp_check_growing(const struct file_stamp *stamp, int descriptor)
{
    return check(stamp, descriptor, true);
}
