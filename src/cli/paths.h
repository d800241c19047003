/* What the path of an output says: its format, and its name for each input or frame. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "cli/shared.h"

#include <fragma/io.h>

/* Standard output, a pipe or a device: what has no extension to go by, and takes file after file.
 */
bool path_is_channel(const char *path);

/* One that exists, or a path that ends like one. */
bool path_is_folder(const char *path);

/* From the dot on, or the empty end of the path. */
const char *path_extension(const char *path);
bool path_has_extension(const char *path);

/* Frames without headers also go by their layout: "clip.yuv", "clip.rgba". */
fragma_format format_of_extension(const char *path);
bool format_is_writable(fragma_format format);

/* One name for all the paths that lead to a file, which need not exist yet, for the caller to free.
 * NULL for a device such as /dev/null, which any number of outputs may share. */
char *path_place(const char *path);

/* Whether two outputs would take each other's place. */
bool paths_collide(const char *a, const char *b);

enum { FILLS_NAME = 1, FILLS_SIZE = 2, FILLS_FRAME = 4 };

/* Gives a notice for each placeholder that stays in an output's name, where these are filled in. */
void path_note_placeholders(const char *pattern, unsigned fills);

bool format_is_lossy(fragma_format format, const struct shared_options *options);

static inline bool format_holds_pictures(fragma_format format)
{
    return format != FRAGMA_FORMAT_NPY && format != FRAGMA_FORMAT_CSV &&
           format != FRAGMA_FORMAT_TSV;
}

/* The format to write: `chosen`, or else the extension's. A channel may leave it AUTO, and any
 * other path without a format that can be written is refused. */
fragma_status path_format(const char *path, fragma_format chosen, fragma_format *format);

/* A copy for the caller to free, with `value` in place of each `field`. */
char *path_fill(const char *pattern, const char *field, const char *value);

#endif
