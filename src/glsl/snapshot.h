/* Shaders' files as they were when first read. A call that reads a shader several times shares one
 * snapshot, so it opens each file once: a named pipe works, and a save meanwhile mixes nothing. */
#ifndef GLSL_SNAPSHOT_H
#define GLSL_SNAPSHOT_H

#include "base/text.h"

/* Starts as {0}. */
struct file_snapshot {
    struct snapshot_file *files;
};

/* Whether there is something at `path` to read. Opens nothing. */
bool snapshot_has(const struct file_snapshot *snapshot, const char *path);

/* A file's bytes, which last as long as the snapshot. Errors: FRAGMA_ERROR_FILE, and
 * FRAGMA_ERROR_SHADER for a file that is too large. */
fragma_status snapshot_read(struct file_snapshot *snapshot, const char *path,
                            const struct text **text);

/* Leaves it empty. */
void snapshot_free(struct file_snapshot *snapshot);

#endif
