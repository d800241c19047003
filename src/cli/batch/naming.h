/* The name of each input's output, where -o is a file, a folder or a pattern with {name}. */
#ifndef CLI_BATCH_NAMING_H
#define CLI_BATCH_NAMING_H

#include "cli/batch/worklist.h"

/* Borrows all that it points to. */
struct naming {
    const struct worklist *list;
    const struct shared_options *options;
    const char *output;
    bool is_folder;
};

/* Refuses two inputs with one output, and an output that would replace another input. */
fragma_status naming_create(const struct worklist *list, const char *output,
                            const struct shared_options *options, struct naming *naming);

/* Whether it holds {width} or {height}. */
bool output_names_size(const char *output);

/* For the caller to free. With a NULL `size`, {width} and {height} stay. */
char *naming_path(const struct naming *naming, int input, const struct extent *size);

/* Refuses an input's output, as it is really named, where that would replace one of the `others`
 * that it is made from; or the input itself, where only a folder was named. */
fragma_status naming_check(const struct naming *naming, int input, const char *output,
                           const struct words *others);

/* Adds the output of each of these files to `paths`, for the caller to free also after a
 * failure. */
fragma_status paths_for_batch(const struct words *inputs, const char *output,
                              const struct shared_options *options, const struct words *others,
                              struct words *paths);

#endif
