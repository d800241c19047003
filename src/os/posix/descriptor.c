#define _GNU_SOURCE /* For F_SETPIPE_SZ. */
#include "os/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

int os_open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC);
}

int os_open_to_write(const char *path)
{
    return open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
}

int os_create(const char *path, const char *model)
{
    struct stat old;
    const bool copies = model && stat(model, &old) == 0;
    const int descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, copies ? 0600 : 0666);
    if (descriptor < 0 || !copies)
        return descriptor;
    /* Only root may give a file away, and some file systems have neither owners nor modes. */
    if (fchown(descriptor, old.st_uid, old.st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, old.st_gid);
    (void)fchmod(descriptor, old.st_mode & 0777);
    return descriptor;
}

int os_duplicate(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

bool os_close(int descriptor)
{
    return close(descriptor) == 0;
}

int64_t os_advance(int descriptor, uint64_t bytes)
{
    return lseek(descriptor, (off_t)bytes, SEEK_CUR);
}

/* Whether to try again. A parent process may have left a pipe non-blocking. */
static bool await(int descriptor, short events)
{
    if (errno != EAGAIN)
        return errno == EINTR;
    struct pollfd wanted = {.fd = descriptor, .events = events};
    return poll(&wanted, 1, -1) >= 0 || errno == EINTR;
}

bool os_read(int descriptor, uint64_t offset, void *to, size_t least, size_t most, size_t *got)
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

bool os_write(int descriptor, uint64_t offset, const void *from, size_t size)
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

void os_widen_pipe(int descriptor)
{
#ifdef F_SETPIPE_SZ
    (void)fcntl(descriptor, F_SETPIPE_SZ, 1 << 20);
#else
    (void)descriptor;
#endif
}
