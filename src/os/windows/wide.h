/* Between this library's UTF-8 and errno, and Windows' UTF-16 and error codes. */
#ifndef OS_WINDOWS_WIDE_H
#define OS_WINDOWS_WIDE_H

#include "os/files.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* As on POSIX, an open file can be read, written, renamed and removed by others. */
#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

/* Each gives a string for the caller to free, or NULL with errno set. Bytes that are not UTF-8 are
 * taken in the system's code page. A path becomes absolute, in a form that may have any length. */
wchar_t *wide_text(const char *text);
wchar_t *wide_path(const char *path);
char *narrow_text(const wchar_t *text);

/* Sets errno from GetLastError() unless `succeeded`, which it returns. */
bool windows_check(bool succeeded);

/* CreateFileW() for a file that exists, with errno set where it gives INVALID_HANDLE_VALUE. */
HANDLE windows_open(const char *path, DWORD access, DWORD flags);

/* Takes over a handle, which may be the invalid one. */
int windows_descriptor(HANDLE handle);
struct os_file windows_inspect(HANDLE handle);

#endif
