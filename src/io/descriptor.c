#define _GNU_SOURCE /* For F_SETPIPE_SZ. */
#include "io/descriptor.h"

#include "base/os.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

/* Whether to try again. A parent process may have left a pipe non-blocking. */
static bool await(int descriptor, short events)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    struct pollfd wanted = {.fd = descriptor, .events = events};
    return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

bool descriptor_read(int descriptor, uint64_t offset, void *to, size_t least, size_t most,
                     size_t *got)
{
    for (*got = 0; *got < least;) {
        char *at = (char *)to + *got;
        const ssize_t count = offset == CURRENT_OFFSET
                                  ? read(descriptor, at, most - *got)
                                  : pread(descriptor, at, most - *got, (off_t)(offset + *got));
        if (count == 0)
            break;
        if (count > 0)
            *got += (size_t)count;
        else if (!await(descriptor, POLLIN))
            return false;
    }
    return true;
}

bool descriptor_write(int descriptor, uint64_t offset, const void *from, size_t size)
{
    for (size_t done = 0; done < size;) {
        const char *at = (const char *)from + done;
        const ssize_t count = offset == CURRENT_OFFSET
                                  ? write(descriptor, at, size - done)
                                  : pwrite(descriptor, at, size - done, (off_t)(offset + done));
        if (count >= 0)
            done += (size_t)count;
        else if (!await(descriptor, POLLOUT))
            return false;
    }
    return true;
}

void descriptor_widen_pipe(int descriptor)
{
#ifdef F_SETPIPE_SZ
    (void)fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#else
    (void)descriptor;
#endif
}

int descriptor_open_scratch(void)
{
    FILE *file = os_temporary_file();
    if (!file)
        return -1;
    const int descriptor = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
    (void)fclose(file);
    return descriptor;
}
