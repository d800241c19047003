#include "os/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>

/* A folder's path must leave room for a file's short name. */
enum { LONGEST_PLAIN_PATH = MAX_PATH - 13 };

wchar_t *wide_text(const char *text)
{
    const bool is_utf8 = MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, NULL, 0) > 0;
    const UINT page = is_utf8 ? CP_UTF8 : CP_ACP;
    const int count = MultiByteToWideChar(page, 0, text, -1, NULL, 0);
    wchar_t *wide = calloc((size_t)count + 1, sizeof *wide);
    if (wide)
        MultiByteToWideChar(page, 0, text, -1, wide, count);
    return wide;
}

char *narrow_text(const wchar_t *text)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = calloc((size_t)size + 1, 1);
    if (narrow)
        WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

/* Puts \\?\ before a drive, or \\?\UNC in place of a share's first backslash. */
static void lift_length_limit(wchar_t *path)
{
    const bool is_share = path[0] == L'\\';
    const wchar_t *prefix = is_share ? L"\\\\?\\UNC" : L"\\\\?\\";
    if (is_share && (path[2] == L'?' || path[2] == L'.'))
        return;
    wmemmove(path + wcslen(prefix), path + is_share, wcslen(path + is_share) + 1);
    wmemcpy(path, prefix, wcslen(prefix));
}

wchar_t *wide_path(const char *path)
{
    wchar_t *given = wide_text(strcmp(path, "/dev/null") == 0 ? "NUL" : path), *full = NULL;
    const DWORD count = given && *given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    if (given && !count)
        errno = ENOENT;
    if (count)
        full = calloc(count + 8, sizeof *full);
    if (full && GetFullPathNameW(given, count, full, NULL) > LONGEST_PLAIN_PATH)
        lift_length_limit(full);
    free(given);
    return full;
}

bool windows_check(bool succeeded)
{
    static const struct {
        DWORD code;
        int error;
    } errors[] = {{ERROR_FILE_NOT_FOUND, ENOENT},
                  {ERROR_PATH_NOT_FOUND, ENOENT},
                  {ERROR_INVALID_DRIVE, ENOENT},
                  {ERROR_BAD_NETPATH, ENOENT},
                  {ERROR_BAD_NET_NAME, ENOENT},
                  {ERROR_BAD_PATHNAME, ENOENT},
                  {ERROR_INVALID_NAME, ENOENT},
                  {ERROR_ACCESS_DENIED, EACCES},
                  {ERROR_SHARING_VIOLATION, EBUSY},
                  {ERROR_LOCK_VIOLATION, EBUSY},
                  {ERROR_PIPE_BUSY, EBUSY},
                  {ERROR_WRITE_PROTECT, EROFS},
                  {ERROR_FILE_EXISTS, EEXIST},
                  {ERROR_ALREADY_EXISTS, EEXIST},
                  {ERROR_DISK_FULL, ENOSPC},
                  {ERROR_HANDLE_DISK_FULL, ENOSPC},
                  {ERROR_BROKEN_PIPE, EPIPE},
                  {ERROR_NO_DATA, EPIPE},
                  {ERROR_PIPE_NOT_CONNECTED, EPIPE},
                  {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
                  {ERROR_DIRECTORY, ENOTDIR},
                  {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
                  {ERROR_OUTOFMEMORY, ENOMEM},
                  {ERROR_INVALID_HANDLE, EBADF},
                  {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
                  {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
                  {ERROR_NOT_SAME_DEVICE, EXDEV}};
    if (succeeded)
        return true;
    const DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < sizeof errors / sizeof *errors; i++)
        if (errors[i].code == code)
            errno = errors[i].error;
    return false;
}

HANDLE windows_open(const char *path, DWORD access, DWORD flags)
{
    HANDLE handle = INVALID_HANDLE_VALUE;
    if (strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stdin") == 0) {
        HANDLE stream =
            GetStdHandle(strcmp(path, "/dev/stdin") ? STD_OUTPUT_HANDLE : STD_INPUT_HANDLE);
        return windows_check(DuplicateHandle(GetCurrentProcess(), stream, GetCurrentProcess(),
                                             &handle, 0, FALSE, DUPLICATE_SAME_ACCESS))
                   ? handle
                   : INVALID_HANDLE_VALUE;
    }
    wchar_t *wide = wide_path(path);
    if (!wide)
        return handle;
    handle = CreateFileW(wide, access, SHARE_ALL, NULL, OPEN_EXISTING, flags, NULL);
    if (!windows_check(handle != INVALID_HANDLE_VALUE) && errno == EACCES) {
        const DWORD attributes = GetFileAttributesW(wide);
        if (attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_DIRECTORY)
            errno = EISDIR;
    }
    free(wide);
    return handle;
}

int windows_descriptor(HANDLE handle)
{
    if (handle == INVALID_HANDLE_VALUE)
        return -1;
    const int descriptor = _open_osfhandle((intptr_t)handle, _O_BINARY | _O_NOINHERIT);
    if (descriptor < 0)
        CloseHandle(handle);
    return descriptor;
}

struct os_file windows_inspect(HANDLE handle)
{
    const DWORD type = GetFileType(handle);
    BY_HANDLE_FILE_INFORMATION file;
    if (type == FILE_TYPE_PIPE || type == FILE_TYPE_CHAR)
        return (struct os_file){type == FILE_TYPE_PIPE ? OS_PIPE : OS_CHARACTER_DEVICE};
    if (!windows_check(GetFileInformationByHandle(handle, &file)))
        return (struct os_file){0};
    const uint64_t ticks =
        (uint64_t)file.ftLastWriteTime.dwHighDateTime << 32 | file.ftLastWriteTime.dwLowDateTime;
    const uint64_t ticks_before_1970 = UINT64_C(116444736000000000);
    return (struct os_file){.kind = file.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? OS_FOLDER
                                                                                     : OS_REGULAR,
                            .size = (uint64_t)file.nFileSizeHigh << 32 | file.nFileSizeLow,
                            .modified_ns = (int64_t)((ticks - ticks_before_1970) * 100),
                            .device = file.dwVolumeSerialNumber,
                            .node = (uint64_t)file.nFileIndexHigh << 32 | file.nFileIndexLow};
}
