/* Files and folders by their paths. Failures leave their cause in errno. */
#ifndef OS_FILES_H
#define OS_FILES_H

#include "os/system.h"

#include <stdio.h>
#include <string.h>

static inline bool os_is_separator(char letter)
{
    return letter == '/' || (OS_IS_WINDOWS && letter == '\\');
}

static inline bool os_has_drive(const char *path)
{
    return OS_IS_WINDOWS && path[0] && path[1] == ':';
}

/* Whether the path means the same beside any other file. */
static inline bool os_is_absolute(const char *path)
{
    return os_is_separator(path[0]) || os_has_drive(path);
}

/* What follows the last separator, or the drive. */
static inline const char *os_base_name(const char *path)
{
    const char *name = path + strlen(path), *start = path + (os_has_drive(path) ? 2 : 0);
    while (name > start && !os_is_separator(name[-1]))
        name--;
    return name;
}

enum os_kind {
    OS_MISSING,
    OS_REGULAR,
    OS_FOLDER,
    OS_LINK,
    OS_PIPE,
    OS_CHARACTER_DEVICE, /* A terminal, or the null device. */
    OS_OTHER
};

struct os_file {
    enum os_kind kind;
    uint64_t size;
    int64_t modified_ns;   /* Since 1970. */
    uint64_t device, node; /* Together they tell files apart. */
};

/* All zeros where there is no such file. The first follows links. */
struct os_file os_inspect(const char *path);
struct os_file os_inspect_link(const char *path);

static inline bool os_exists(const char *path)
{
    return os_inspect(path).kind != OS_MISSING;
}

static inline bool os_same_file(struct os_file a, struct os_file b)
{
    return a.kind && b.kind && a.device == b.device && a.node == b.node;
}

bool os_may_write(const char *path);

/* Whether the file exists and this process may not read and write it. */
bool os_denies_access(const char *path);

/* Where a link leads, perhaps from the link's folder, for the caller to free. NULL for all else. */
char *os_read_link(const char *path);

/* One name for all the paths that lead to a file, which need not exist yet, for the caller to free.
 * It serves to compare, and not to show. NULL where memory runs out. */
char *os_canonical_path(const char *path);

/* fopen(). */
FILE *os_open_stream(const char *path, const char *mode);
bool os_seek_stream(FILE *file, uint64_t offset);

/* An unnamed file that vanishes when it is closed, or NULL. */
FILE *os_temporary_stream(void);

/* Makes a new folder among the temporary files. `*path` is set even after a failure, unless memory
 * runs out, and the caller frees it. */
bool os_make_temporary_folder(char **path);

/* Makes the missing folders above a file. Private ones are closed to other users. */
bool os_make_folders_for(const char *path, bool is_private);

/* Replaces what is at `to` in one step. */
bool os_rename(const char *from, const char *to);
bool os_remove_file(const char *path);
bool os_remove_folder(const char *path);

/* Calls `visit` with each name but "." and "..", in no particular order. */
bool os_list_folder(const char *path, void (*visit)(void *user, const char *name), void *user);

#endif
