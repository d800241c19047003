/* What the path of an output says: its format, and its name for each input or frame. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "cli/shared.h"

#include <fragma/io.h>

/* Standard output, a pipe or a device: what has no extension to go by, and takes file after file.
 */
bool path_is_channel(const char *path);

bool path_has_extension(const char *path);

/* The format to write: `chosen`, or else the extension's. A channel may leave it AUTO, and any
 * other path without a format that can be written is refused. */
fragma_status path_format(const char *path, fragma_format chosen, fragma_format *format);

/* A copy for the caller to free, with `value` in place of each `field`. */
char *path_fill(const char *pattern, const char *field, const char *value);

/* Adds each input's output to `paths`, for the caller to free also after a failure. `output` is a
 * file, a folder or a pattern with {name}. Refuses two inputs with one output, and an output that
 * would replace another input. */
fragma_status paths_for_batch(const struct words *inputs, const char *output,
                              const struct shared_options *options, struct words *paths);

#endif
