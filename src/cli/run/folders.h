/* A run for each picture of a folder, or for one set of files. */
#ifndef CLI_RUN_FOLDERS_H
#define CLI_RUN_FOLDERS_H

#include "cli/run/frames.h"

/* With --recursive, the first -i that is a folder gives the pictures, any other folder gives the
 * file of the same name, and the other inputs serve all. Fails as batch_run() does. */
fragma_status run_folders(struct session *session, const struct run_settings *settings,
                          struct words shaders, const struct run_targets *targets);

#endif
