#include "cli/commit.h"

#include "cli/interrupt.h"

#include <stdlib.h>

static void *commit_thread(void *argument)
{
    struct commit *commit = argument;
    commit->status = commit->is_alone ? fragma_writer_commit(commit->writer)
                                      : fragma_writer_encode(commit->writer, &commit->sink);
    if (commit->status)
        commit->message = format_text("%s", fragma_last_error());
    return NULL;
}

void commit_start(struct commit *commit, fragma_writer *writer, bool is_alone)
{
    commit->writer = writer;
    commit->is_alone = is_alone;
    commit->thread = start_thread(commit_thread, commit);
}

fragma_status commit_join(struct commit *commit, fragma_sink **sink)
{
    if (commit->writer && !commit->is_joined) {
        os_thread_join(commit->thread);
        commit->is_joined = true;
    }
    *sink = commit->sink;
    return commit->status ? FAIL(commit->status, "%s", commit->message) : FRAGMA_OK;
}

fragma_status commit_await(struct commit *commit)
{
    fragma_sink *unused;
    const fragma_status status = commit_join(commit, &unused);
    fragma_writer_destroy(commit->writer);
    free(commit->message);
    *commit = (struct commit){0};
    return status;
}

fragma_status commit_together(fragma_sink *const *sinks, int count)
{
    /* A pipe may block, so it is served while Ctrl-C is still heard. */
    for (int i = 0; i < count; i++)
        if (sinks[i])
            TRY(fragma_sink_flush(sinks[i]));
    fragma_sink **present = allocate((size_t)count * sizeof(fragma_sink *));
    size_t present_count = 0;
    for (int i = 0; i < count; i++)
        if (sinks[i])
            present[present_count++] = sinks[i];
    interrupt_hold();
    const fragma_status status = fragma_sink_commit_all(present, present_count);
    interrupt_allow();
    free(present);
    return status;
}
