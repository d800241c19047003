#include "io/file_stamp.h"

#include "base/numbers.h"
#include "base/status.h"
#include "io/descriptor.h"

#include <string.h>
#include <sys/stat.h>

static void read_tail(int descriptor, struct file_stamp *stamp)
{
    const size_t size = (size_t)MIN(stamp->size, sizeof stamp->tail);
    size_t got = 0;
    (void)descriptor_read(descriptor, stamp->size - size, stamp->tail, size, size, &got);
}

struct file_stamp file_stamp_take(int descriptor, const char *name)
{
    struct stat file;
    /* The files of /proc have no size, and are made anew at each read. */
    if (fstat(descriptor, &file) != 0 || !S_ISREG(file.st_mode) || !file.st_size)
        return (struct file_stamp){0};
    struct file_stamp stamp = {
        .taken = true, .size = (uint64_t)file.st_size, .modified = file.st_mtim};
    strncat(stamp.name, name, sizeof stamp.name - 1);
    read_tail(descriptor, &stamp);
    return stamp;
}

static fragma_status check(const struct file_stamp *stamp, int descriptor, bool may_grow)
{
    struct stat file;
    if (!stamp->taken || fstat(descriptor, &file) != 0)
        return FRAGMA_OK;
    if ((uint64_t)file.st_size == stamp->size && file.st_mtim.tv_sec == stamp->modified.tv_sec &&
        file.st_mtim.tv_nsec == stamp->modified.tv_nsec)
        return FRAGMA_OK;
    if (may_grow && (uint64_t)file.st_size > stamp->size) {
        struct file_stamp now = {.size = stamp->size};
        read_tail(descriptor, &now);
        if (memcmp(now.tail, stamp->tail, sizeof now.tail) == 0)
            return FRAGMA_OK;
    }
    return FAIL(FRAGMA_ERROR_FILE, "%s: the file %s while it was read", stamp->name,
                (uint64_t)file.st_size < stamp->size ? "shrank" : "changed");
}

fragma_status file_stamp_check(const struct file_stamp *stamp, int descriptor)
{
    return check(stamp, descriptor, false);
}

fragma_status file_stamp_check_growing(const struct file_stamp *stamp, int descriptor)
{
    return check(stamp, descriptor, true);
}
