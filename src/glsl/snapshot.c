#include "glsl/snapshot.h"

#include "base/status.h"
#include "glsl/limits.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct snapshot_file {
    struct snapshot_file *next;
    struct text text;
    struct stat identity;
    char path[];
};

static struct snapshot_file *find_path(const struct file_snapshot *snapshot, const char *path)
{
    struct snapshot_file *file = snapshot->files;
    while (file && strcmp(file->path, path) != 0)
        file = file->next;
    return file;
}

/* Two paths may lead to one pipe. Windows gives every file the number 0. */
static struct snapshot_file *find_identity(const struct file_snapshot *snapshot,
                                           const struct stat *identity)
{
    struct snapshot_file *file =
        identity->st_ino && !S_ISREG(identity->st_mode) ? snapshot->files : NULL;
    while (file &&
           (file->identity.st_ino != identity->st_ino || file->identity.st_dev != identity->st_dev))
        file = file->next;
    return file;
}

bool snapshot_has(const struct file_snapshot *snapshot, const char *path)
{
    struct stat identity;
    return find_path(snapshot, path) || stat(path, &identity) == 0;
}

static fragma_status add_file(struct file_snapshot *snapshot, const char *path,
                              const struct stat *identity)
{
    const size_t size = strlen(path) + 1;
    struct snapshot_file *file = calloc(1, sizeof *file + size);
    if (!file)
        return FAIL_MEMORY();
    fragma_status status = text_read_start(&file->text, path, (size_t)MAX_FILE_MIB << 20 | 1);
    if (!status && file->text.length > (size_t)MAX_FILE_MIB << 20)
        status = FAIL(FRAGMA_ERROR_SHADER, "%s: a shader's file may have at most %d MiB", path,
                      MAX_FILE_MIB);
    if (status) {
        free(file->text.data);
        free(file);
        return status;
    }
    memcpy(file->path, path, size);
    file->identity = *identity;
    file->next = snapshot->files;
    snapshot->files = file;
    return FRAGMA_OK;
}

fragma_status snapshot_read(struct file_snapshot *snapshot, const char *path,
                            const struct text **text)
{
    struct stat identity = {0};
    const struct snapshot_file *file = find_path(snapshot, path);
    if (!file && stat(path, &identity) == 0)
        file = find_identity(snapshot, &identity);
    if (!file) {
        TRY(add_file(snapshot, path, &identity));
        file = snapshot->files;
    }
    *text = &file->text;
    return FRAGMA_OK;
}

void snapshot_free(struct file_snapshot *snapshot)
{
    while (snapshot->files) {
        struct snapshot_file *file = snapshot->files;
        snapshot->files = file->next;
        free(file->text.data);
        free(file);
    }
}
