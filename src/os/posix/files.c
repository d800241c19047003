#define _XOPEN_SOURCE 700 /* For realpath(). */
#include "os/files.h"

#include "os/descriptor.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40, LONGEST_LINK = 4096 };

static struct os_file describe(const struct stat *file)
{
    const mode_t mode = file->st_mode;
    return (struct os_file){.kind = S_ISREG(mode)    ? OS_REGULAR
                                    : S_ISDIR(mode)  ? OS_FOLDER
                                    : S_ISLNK(mode)  ? OS_LINK
                                    : S_ISFIFO(mode) ? OS_PIPE
                                    : S_ISCHR(mode)  ? OS_CHARACTER_DEVICE
                                                     : OS_OTHER,
                            .size = (uint64_t)file->st_size,
                            /* A time beyond the year 2262 wraps. */
                            .modified_ns = (int64_t)((uint64_t)file->st_mtim.tv_sec * 1000000000 +
                                                     (uint64_t)file->st_mtim.tv_nsec),
                            .device = file->st_dev,
                            .node = file->st_ino};
}

struct os_file os_inspect(const char *path)
{
    struct stat file;
    return stat(path, &file) == 0 ? describe(&file) : (struct os_file){0};
}

struct os_file os_inspect_link(const char *path)
{
    struct stat file;
    return lstat(path, &file) == 0 ? describe(&file) : (struct os_file){0};
}

struct os_file os_inspect_descriptor(int descriptor)
{
    struct stat file;
    return fstat(descriptor, &file) == 0 ? describe(&file) : (struct os_file){0};
}

bool os_may_write(const char *path)
{
    return access(path, W_OK) == 0;
}

bool os_denies_access(const char *path)
{
    return access(path, R_OK | W_OK) != 0 && errno == EACCES;
}

char *os_read_link(const char *path)
{
    char target[LONGEST_LINK];
    const ssize_t length = readlink(path, target, sizeof target);
    return length > 0 ? strndup(target, (size_t)length) : NULL;
}

static char *join(const char *folder, const char *name)
{
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = malloc(size);
    if (path)
        (void)snprintf(path, size, "%s%s%s", folder, *os_base_name(folder) ? "/" : "", name);
    return path;
}

static char *parent_of(const char *path)
{
    const size_t length = (size_t)(os_base_name(path) - path);
    return strndup(path, length - (length > 1));
}

/* realpath(), also for a file and folders that have yet to be made. */
static char *resolve(const char *path, int *links)
{
    char *place = realpath(*path ? path : ".", NULL);
    if (place || !*path)
        return place ? place : strdup(".");
    const char *name = os_base_name(path);
    char *parent = parent_of(path), *folder = parent ? resolve(parent, links) : NULL;
    free(parent);
    if (!folder || !*name || strcmp(name, ".") == 0)
        return folder;
    place = strcmp(name, "..") == 0 ? parent_of(folder) : join(folder, name);
    char *target = place && *links < MOST_LINKS ? os_read_link(place) : NULL;
    if (target) {
        char *next = os_is_absolute(target) ? strdup(target) : join(folder, target);
        ++*links;
        free(place);
        place = next ? resolve(next, links) : NULL;
        free(next);
    }
    free(target);
    free(folder);
    return place;
}

char *os_canonical_path(const char *path)
{
    int links = 0;
    return strlen(path) < LONGEST_LINK ? resolve(path, &links) : strdup(path);
}

FILE *os_open_stream(const char *path, const char *mode)
{
    return fopen(path, mode);
}

bool os_seek_stream(FILE *file, uint64_t offset)
{
    return fseeko(file, (off_t)offset, SEEK_SET) == 0;
}

/* Unlike tmpfile(), this follows TMPDIR: /tmp is often memory, which defeats the purpose. */
static char *temporary_pattern(void)
{
    const char *folder = getenv("TMPDIR"); /* NOLINT(concurrency-mt-unsafe) */
    return join(folder && *folder ? folder : "/tmp", "fragma-XXXXXX");
}

int os_open_scratch(void)
{
    char *path = temporary_pattern();
    const int made = path ? mkstemp(path) : -1;
    if (made >= 0)
        unlink(path);
    free(path);
    if (made < 0)
        return -1;
    const int descriptor = os_duplicate(made);
    close(made);
    return descriptor;
}

FILE *os_temporary_stream(void)
{
    const int descriptor = os_open_scratch();
    FILE *file = descriptor >= 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

bool os_make_temporary_folder(char **path)
{
    *path = temporary_pattern();
    return *path && mkdtemp(*path);
}

bool os_make_folders_for(const char *path, bool is_private)
{
    char *folder = strdup(path);
    bool there = folder != NULL;
    for (char *slash = folder; there && *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        there = access(folder, F_OK) == 0 || mkdir(folder, is_private ? 0700 : 0777) == 0 ||
                errno == EEXIST;
    }
    free(folder);
    return there;
}

bool os_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool os_remove_file(const char *path)
{
    return unlink(path) == 0;
}

bool os_remove_folder(const char *path)
{
    return rmdir(path) == 0;
}

bool os_list_folder(const char *path, void (*visit)(void *user, const char *name), void *user)
{
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *entry; (errno = 0, entry = readdir(folder)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(user, entry->d_name);
    const int error = errno;
    (void)closedir(folder);
    errno = error;
    return !error;
}
