/* Noticing that a file has been written to while it is read. */
#ifndef IO_FILE_STAMP_H
#define IO_FILE_STAMP_H

#include <fragma/base.h>

#include <stdbool.h>

/* A regular file as it was when it was opened. All zeros for anything else. */
struct file_stamp {
    bool taken;
    uint64_t size;
    int64_t modified_ns;
    uint8_t tail[256]; /* Its last bytes. */
    char name[256];    /* For the message. */
};

struct file_stamp file_stamp_take(int descriptor, const char *name);

/* Call these after reading. Renaming a file, or putting another in its place, does not change it.
 * The second lets a stream of frames be read while more are appended. */
fragma_status file_stamp_check(const struct file_stamp *stamp, int descriptor);
fragma_status file_stamp_check_growing(const struct file_stamp *stamp, int descriptor);

#endif
