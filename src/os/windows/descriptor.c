/* Reads and writes go straight to the descriptor's handle, so the C library's text mode never
 * touches them. */
#include "os/descriptor.h"

#include "os/windows/wide.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>

enum { LARGEST_PIECE = 16 << 20 };

/* A transfer at an offset moves the position, which duplicates share. It puts that back, and
 * meanwhile holds this against every other use of a position. */
static SRWLOCK positions = SRWLOCK_INIT;

static HANDLE handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor); /* NOLINT(performance-no-int-to-ptr) */
}

int os_open_to_read(const char *path)
{
    return windows_descriptor(windows_open(path, GENERIC_READ, 0));
}

int os_open_to_write(const char *path)
{
    return windows_descriptor(windows_open(path, GENERIC_WRITE, 0));
}

/* A file's access list, for the caller to free, or NULL. */
static void *permissions_of(const char *path)
{
    wchar_t *wide = wide_path(path);
    DWORD size = 0;
    if (wide)
        GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, NULL, 0, &size);
    void *permissions = size ? malloc(size) : NULL;
    if (permissions &&
        !GetFileSecurityW(wide, DACL_SECURITY_INFORMATION, permissions, size, &size)) {
        free(permissions);
        permissions = NULL;
    }
    free(wide);
    return permissions;
}

int os_create(const char *path, const char *model)
{
    SECURITY_ATTRIBUTES security = {sizeof security, model ? permissions_of(model) : NULL};
    wchar_t *wide = wide_path(path);
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (wide) {
        handle = CreateFileW(wide, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, &security, CREATE_NEW,
                             FILE_ATTRIBUTE_NORMAL, NULL);
        windows_check(handle != INVALID_HANDLE_VALUE);
    }
    free(security.lpSecurityDescriptor);
    free(wide);
    return windows_descriptor(handle);
}

int os_duplicate(int descriptor)
{
    HANDLE process = GetCurrentProcess(), original = handle_of(descriptor), copy;
    /* -1 and -2, which stand for no file, would be taken for this process and this thread. */
    if ((intptr_t)original < 0) {
        errno = EBADF;
        return -1;
    }
    return windows_check(
               DuplicateHandle(process, original, process, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS))
               ? windows_descriptor(copy)
               : -1;
}

bool os_close(int descriptor)
{
    return _close(descriptor) == 0;
}

struct os_file os_inspect_descriptor(int descriptor)
{
    return windows_inspect(handle_of(descriptor));
}

int64_t os_advance(int descriptor, uint64_t bytes)
{
    LARGE_INTEGER position = {.QuadPart = (LONGLONG)bytes};
    AcquireSRWLockShared(&positions);
    const bool moved =
        windows_check(SetFilePointerEx(handle_of(descriptor), position, &position, FILE_CURRENT));
    ReleaseSRWLockShared(&positions);
    return moved ? position.QuadPart : -1;
}

/* A piece of memory to fill, or to write out. */
struct transfer {
    HANDLE handle;
    bool writes;
    void *bytes;
    size_t size;
    DWORD done;
};

static bool move_bytes(struct transfer *transfer, OVERLAPPED *place)
{
    const DWORD size = transfer->size < LARGEST_PIECE ? (DWORD)transfer->size : LARGEST_PIECE;
    if (transfer->writes)
        return windows_check(
            WriteFile(transfer->handle, transfer->bytes, size, &transfer->done, place));
    return windows_check(
        ReadFile(transfer->handle, transfer->bytes, size, &transfer->done, place) ||
        GetLastError() == ERROR_BROKEN_PIPE || GetLastError() == ERROR_HANDLE_EOF);
}

static bool move_at(struct transfer *transfer, uint64_t offset)
{
    OVERLAPPED place = {0};
    place.Offset = (DWORD)offset;
    place.OffsetHigh = (DWORD)(offset >> 32);
    LARGE_INTEGER position = {.QuadPart = 0};
    AcquireSRWLockExclusive(&positions);
    bool moved =
        windows_check(SetFilePointerEx(transfer->handle, position, &position, FILE_CURRENT));
    if (moved) {
        moved = move_bytes(transfer, &place);
        SetFilePointerEx(transfer->handle, position, NULL, FILE_BEGIN);
    }
    ReleaseSRWLockExclusive(&positions);
    return moved;
}

/* A pipe has no position, and may wait for ever. */
static bool move_next(struct transfer *transfer)
{
    if (GetFileType(transfer->handle) != FILE_TYPE_DISK)
        return move_bytes(transfer, NULL);
    AcquireSRWLockShared(&positions);
    const bool moved = move_bytes(transfer, NULL);
    ReleaseSRWLockShared(&positions);
    return moved;
}

bool os_read(int descriptor, uint64_t offset, void *to, size_t least, size_t most, size_t *got)
{
    for (*got = 0; *got < least;) {
        struct transfer piece = {handle_of(descriptor), false, (char *)to + *got, most - *got};
        if (!(offset == CURRENT_OFFSET ? move_next(&piece) : move_at(&piece, offset + *got)))
            return false;
        if (!piece.done)
            break;
        *got += piece.done;
    }
    return true;
}

bool os_write(int descriptor, uint64_t offset, const void *from, size_t size)
{
    for (size_t done = 0; done < size;) {
        struct transfer piece = {handle_of(descriptor), true, (char *)from + done, size - done};
        if (!(offset == CURRENT_OFFSET ? move_next(&piece) : move_at(&piece, offset + done)))
            return false;
        if (!piece.done)
            Sleep(1); /* A pipe that does not wait is full. */
        done += piece.done;
    }
    return true;
}

/* Whoever made the pipe has chosen its size. */
void os_widen_pipe(int descriptor)
{
    (void)descriptor;
}
