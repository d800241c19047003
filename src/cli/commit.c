#include "cli/commit.h"

#include <stdlib.h>

static void *commit_thread(void *argument)
{
    struct commit *commit = argument;
    commit->status = fragma_writer_commit(commit->writer);
    if (commit->status)
        commit->message = format_text("%s", fragma_last_error());
    return NULL;
}

void commit_start(struct commit *commit, fragma_writer *writer)
{
    commit->writer = writer;
    commit->thread = start_thread(commit_thread, commit);
}

fragma_status commit_await(struct commit *commit)
{
    if (!commit->writer)
        return FRAGMA_OK;
    pthread_join(commit->thread, NULL);
    fragma_writer_destroy(commit->writer);
    const fragma_status status = commit->status;
    if (status)
        fragma_fail(status, "%s", commit->message);
    free(commit->message);
    *commit = (struct commit){0};
    return status;
}
