/* A file whose values have been put, being encoded on a thread. */
#ifndef CLI_COMMIT_H
#define CLI_COMMIT_H

#include "cli/common.h"

#include <fragma/io.h>

/* Starts as {0}. */
struct commit {
    fragma_writer *writer; /* NULL while nothing is being encoded. */
    pthread_t thread;
    fragma_status status;
    char *message;
};

/* Takes over the writer. */
void commit_start(struct commit *commit, fragma_writer *writer);

/* Waits until the file is in place, if one was started. */
fragma_status commit_await(struct commit *commit);

#endif
