/* A file whose values have been put, being encoded on a thread. */
#ifndef CLI_COMMIT_H
#define CLI_COMMIT_H

#include "cli/common.h"

#include <fragma/io.h>

/* Starts as {0}. */
struct commit {
    fragma_writer *writer; /* NULL while nothing is being encoded. */
    os_thread thread;
    bool is_alone, is_joined;
    fragma_sink *sink;
    fragma_status status;
    char *message;
};

/* Takes over the writer. A file that is not alone stays beside its place, for commit_together(). */
void commit_start(struct commit *commit, fragma_writer *writer, bool is_alone);

/* Waits for the thread, if one was started. `*sink` is what remains to be committed, or NULL, and
 * lasts until commit_await(). */
fragma_status commit_join(struct commit *commit, fragma_sink **sink);

/* Waits likewise, and frees the writer. */
fragma_status commit_await(struct commit *commit);

/* fragma_sink_commit_all(), which Ctrl-C does not stop half way. Entries may be NULL. */
fragma_status commit_together(fragma_sink *const *sinks, int count);

#endif
