#include "glsl/snapshot.h"

#include "base/status.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

struct snapshot_file {
    struct snapshot_file *next;
    struct text text;
    struct os_file identity;
    char path[];
};

static struct snapshot_file *find_path(const struct file_snapshot *snapshot, const char *path)
{
    struct snapshot_file *file = snapshot->files;
    while (file && strcmp(file->path, path) != 0)
        file = file->next;
    return file;
}

/* Two paths may lead to one pipe. */
static struct snapshot_file *find_identity(const struct file_snapshot *snapshot,
                                           const struct os_file *identity)
{
    struct snapshot_file *file =
        identity->node && identity->kind != OS_REGULAR ? snapshot->files : NULL;
    while (file && !os_same_file(file->identity, *identity))
        file = file->next;
    return file;
}

bool snapshot_has(const struct file_snapshot *snapshot, const char *path)
{
    return find_path(snapshot, path) || os_exists(path);
}

static fragma_status add_file(struct file_snapshot *snapshot, const char *path,
                              const struct os_file *identity)
{
    const size_t size = strlen(path) + 1;
    struct snapshot_file *file = calloc(1, sizeof *file + size);
    if (!file)
        return FAIL_MEMORY();
    const fragma_status status = text_read_shader(&file->text, path);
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
    const struct snapshot_file *file = find_path(snapshot, path);
    const struct os_file identity = file ? file->identity : os_inspect(path);
    if (!file)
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
