#include "os/files.h"

#include "os/descriptor.h"
#include "os/windows/wide.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <wchar.h>

enum { NAME_ATTEMPTS = 100, RENAME_ATTEMPTS = 10, RENAME_PAUSE_MS = 50 };

/* Opening a named pipe would use it up, and a console does not open without being used. */
static enum os_kind kind_of_device(const char *path)
{
    wchar_t *wide = wide_path(path);
    enum os_kind kind = OS_MISSING;
    if (wide && _wcsnicmp(wide, L"\\\\.\\pipe\\", 9) == 0)
        kind = OS_PIPE;
    else if (wide && wcsncmp(wide, L"\\\\.\\", 4) == 0 && !wcschr(wide + 4, L'\\'))
        kind = OS_CHARACTER_DEVICE;
    free(wide);
    return kind;
}

struct os_file os_inspect(const char *path)
{
    struct os_file file = {kind_of_device(path)};
    HANDLE handle =
        file.kind ? INVALID_HANDLE_VALUE : windows_open(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
    if (handle != INVALID_HANDLE_VALUE) {
        file = windows_inspect(handle);
        CloseHandle(handle);
    }
    return file;
}

/* Symbolic links and junctions. Other reparse points, such as files in a cloud, are no links. */
static bool is_link(const char *path)
{
    if (kind_of_device(path))
        return false;
    HANDLE handle =
        windows_open(path, 0, FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    FILE_ATTRIBUTE_TAG_INFO info;
    const bool known =
        GetFileInformationByHandleEx(handle, FileAttributeTagInfo, &info, sizeof info);
    CloseHandle(handle);
    return known && info.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
           IsReparseTagNameSurrogate(info.ReparseTag);
}

struct os_file os_inspect_link(const char *path)
{
    return is_link(path) ? (struct os_file){OS_LINK} : os_inspect(path);
}

/* A file that another program holds may be free by the time that it is replaced. */
bool os_may_write(const char *path)
{
    HANDLE handle = windows_open(path, FILE_WRITE_DATA, 0);
    return handle == INVALID_HANDLE_VALUE ? errno == EBUSY : CloseHandle(handle) != 0;
}

bool os_denies_access(const char *path)
{
    return !os_may_write(path) && errno == EACCES;
}

/* The path of a file that exists, with every link followed. */
static char *final_path(const char *path)
{
    HANDLE handle = kind_of_device(path) ? INVALID_HANDLE_VALUE
                                         : windows_open(path, 0, FILE_FLAG_BACKUP_SEMANTICS);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    const DWORD count =
        GetFileType(handle) == FILE_TYPE_DISK ? GetFinalPathNameByHandleW(handle, NULL, 0, 0) : 0;
    wchar_t *wide = count ? calloc(count + 1, sizeof *wide) : NULL;
    char *found =
        wide && GetFinalPathNameByHandleW(handle, wide, count + 1, 0) ? narrow_text(wide) : NULL;
    CloseHandle(handle);
    free(wide);
    return found;
}

char *os_read_link(const char *path)
{
    return is_link(path) ? final_path(path) : NULL;
}

static char *join(const char *folder, const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = malloc(size);
    if (path)
        (void)snprintf(path, size, "%s%s%s", folder, *os_base_name(folder) ? "\\" : "", name);
    return path;
}

/* Follows the links in as much of an absolute path as exists. */
static char *resolve(char *path)
{
    char *place = final_path(path), *name = path + (os_base_name(path) - path);
    if (place || !*name || name == path)
        return place ? place : _strdup(path);
    /* The root of a drive keeps its backslash. */
    char *end = name - 1 > path && name[-2] != ':' ? name - 1 : name;
    const char cut = *end;
    *end = '\0';
    char *folder = resolve(path);
    *end = cut;
    place = folder ? join(folder, name) : NULL;
    free(folder);
    return place;
}

/* Names that differ only in case are one file. */
char *os_canonical_path(const char *path)
{
    char *place = final_path(path);
    wchar_t *wide = place ? NULL : wide_path(path);
    char *full = wide ? narrow_text(wide) : NULL;
    if (!place)
        place = full ? resolve(full) : _strdup(path);
    free(wide);
    free(full);
    wide = place ? wide_text(place) : NULL;
    free(place);
    place = wide ? narrow_text(CharUpperW(wide)) : NULL;
    free(wide);
    return place;
}

FILE *os_open_stream(const char *path, const char *mode)
{
    wchar_t *wide = wide_path(path), *wide_mode = wide_text(mode);
    FILE *file = wide && wide_mode ? _wfopen(wide, wide_mode) : NULL;
    free(wide);
    free(wide_mode);
    if (!file && errno == EACCES)
        errno = os_inspect(path).kind == OS_FOLDER ? EISDIR : EACCES;
    return file;
}

bool os_seek_stream(FILE *file, uint64_t offset)
{
    return _fseeki64(file, (int64_t)offset, SEEK_SET) == 0;
}

/* TMPDIR counts here too, so that one piece of advice serves everywhere. */
static char *temporary_name(unsigned attempt)
{
    char *folder = os_environment("TMPDIR"), name[64];
    if (!folder || !*folder) {
        wchar_t wide[MAX_PATH + 1] = L".";
        GetTempPathW(MAX_PATH + 1, wide);
        free(folder);
        folder = narrow_text(wide);
    }
    (void)snprintf(name, sizeof name, "fragma-%lx-%lx-%x", GetCurrentProcessId(),
                   GetCurrentThreadId(), (unsigned)(uint64_t)(os_now_ms() * 1e4) + attempt);
    char *path = folder ? join(folder, name) : NULL;
    free(folder);
    return path;
}

int os_open_scratch(void)
{
    HANDLE handle = INVALID_HANDLE_VALUE;
    for (unsigned attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char *path = temporary_name(attempt);
        wchar_t *wide = path ? wide_path(path) : NULL;
        if (wide) {
            handle = CreateFileW(wide, GENERIC_READ | GENERIC_WRITE, 0, NULL, CREATE_NEW,
                                 FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
            windows_check(handle != INVALID_HANDLE_VALUE);
        }
        free(path);
        free(wide);
        if (handle != INVALID_HANDLE_VALUE || errno != EEXIST)
            break;
    }
    return windows_descriptor(handle);
}

FILE *os_temporary_stream(void)
{
    const int descriptor = os_open_scratch();
    FILE *file = descriptor >= 0 ? _fdopen(descriptor, "w+b") : NULL;
    if (!file && descriptor >= 0)
        _close(descriptor);
    return file;
}

static BOOL WINAPI make_folder(const wchar_t *path)
{
    return CreateDirectoryW(path, NULL);
}

static bool apply(BOOL(WINAPI *function)(const wchar_t *), const char *path)
{
    wchar_t *wide = wide_path(path);
    const bool done = wide && windows_check(function(wide));
    free(wide);
    return done;
}

bool os_make_temporary_folder(char **path)
{
    *path = NULL;
    for (unsigned attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        free(*path);
        *path = temporary_name(attempt);
        if (*path && apply(make_folder, *path))
            return true;
        if (errno != EEXIST)
            break;
    }
    return false;
}

/* From the file upwards, since the start of a path may be a drive or a share, which nobody makes.
 * A user's own folders are private already. */
bool os_make_folders_for(const char *path, bool is_private)
{
    char *folder = _strdup(path);
    if (!folder)
        return false;
    size_t length = (size_t)(os_base_name(path) - path);
    folder[length] = '\0';
    bool there = !length || os_exists(folder);
    if (!there && errno == ENOENT) {
        while (length && os_is_separator(folder[length - 1]))
            folder[--length] = '\0';
        there = *os_base_name(folder) && os_make_folders_for(folder, is_private) &&
                (apply(make_folder, folder) || errno == EEXIST);
    }
    free(folder);
    return there;
}

/* Windows 10 can replace a file that is open, as POSIX does. Older headers lack the names. */
static bool rename_as_posix(const char *from, const wchar_t *to)
{
    enum { FILE_RENAME_INFO_EX = 22, REPLACE_WITH_POSIX_SEMANTICS = 3 };
    const size_t name_bytes = wcslen(to) * sizeof *to, size = sizeof(FILE_RENAME_INFO) + name_bytes;
    HANDLE handle = windows_open(from, DELETE, FILE_FLAG_OPEN_REPARSE_POINT);
    if (handle == INVALID_HANDLE_VALUE)
        return false;
    FILE_RENAME_INFO *info = calloc(1, size);
    if (info) {
        memcpy(info, &(DWORD){REPLACE_WITH_POSIX_SEMANTICS}, sizeof(DWORD));
        info->FileNameLength = (DWORD)name_bytes;
        memcpy((char *)info + offsetof(FILE_RENAME_INFO, FileName), to, name_bytes + sizeof *to);
    }
    const bool done =
        info && SetFileInformationByHandle(handle, (FILE_INFO_BY_HANDLE_CLASS)FILE_RENAME_INFO_EX,
                                           info, (DWORD)size);
    CloseHandle(handle);
    free(info);
    return done;
}

/* Elsewhere an open file can only be moved out of the way. */
static bool rename_in_two_steps(const wchar_t *from, const wchar_t *to)
{
    const DWORD attributes = GetFileAttributesW(to);
    wchar_t *aside = calloc(wcslen(from) + 2, sizeof *aside);
    bool done = aside && !(attributes & (FILE_ATTRIBUTE_DIRECTORY | FILE_ATTRIBUTE_READONLY));
    if (done) {
        wmemcpy(aside, from, wcslen(from) + 1);
        aside[wcslen(from)] = L'~';
        done = windows_check(MoveFileExW(to, aside, 0));
    }
    if (done) {
        done = windows_check(MoveFileExW(from, to, 0));
        (void)(done ? DeleteFileW(aside) : MoveFileExW(aside, to, 0));
    }
    free(aside);
    return done;
}

/* Virus scanners and indexers hold a new file for a moment. */
bool os_rename(const char *from, const char *to)
{
    wchar_t *wide_from = wide_path(from), *wide_to = wide_path(to);
    bool done = false;
    for (int attempt = 0; wide_from && wide_to && !done && attempt < RENAME_ATTEMPTS; attempt++) {
        if (attempt)
            Sleep(RENAME_PAUSE_MS);
        done = rename_as_posix(from, wide_to) ||
               windows_check(MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING)) ||
               (errno == EACCES && rename_in_two_steps(wide_from, wide_to));
        if (errno != EACCES && errno != EBUSY)
            break;
    }
    free(wide_from);
    free(wide_to);
    return done;
}

bool os_remove_file(const char *path)
{
    return apply(DeleteFileW, path);
}

bool os_remove_folder(const char *path)
{
    return apply(RemoveDirectoryW, path);
}

bool os_list_folder(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    char *pattern = join(path, "*");
    wchar_t *wide = pattern ? wide_path(pattern) : NULL;
    WIN32_FIND_DATAW entry;
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    bool listed = wide && windows_check(search != INVALID_HANDLE_VALUE);
    free(pattern);
    free(wide);
    for (bool more = listed; more;) {
        char name[3 * MAX_PATH];
        WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL);
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(user, name);
        more = FindNextFileW(search, &entry);
        listed = windows_check(more || GetLastError() == ERROR_NO_MORE_FILES);
    }
    if (search != INVALID_HANDLE_VALUE)
        FindClose(search);
    return listed;
}
