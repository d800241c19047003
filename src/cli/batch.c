#include "cli/batch.h"

#include "cli/paths.h"
#include "cli/progress.h"

#include <fragma/convert.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One input's way through the batch. */
struct task {
    struct input *input;
    struct output *output;
};

/* How many files may be decoded ahead, and as many encoded behind. */
static int overlap_of(const struct session *session)
{
    if (session_options(session)->max_memory)
        return 0;
    return os_core_count() >= 8 ? 4 : 2;
}

fragma_status batch_name_failure(fragma_status status, const char *path)
{
    const bool has_place = status == FRAGMA_ERROR_FILE || status == FRAGMA_ERROR_SHADER;
    const char *name = strcmp(path, "-") == 0 ? "standard input" : path;
    if (!status || has_place || strstr(fragma_last_error(), name))
        return status;
    return FAIL(status, "%s: %s", name, fragma_last_error());
}

static fragma_status visit_items(struct session *session, const struct batch *batch,
                                 struct task *task, const char *output_path)
{
    const struct item *item;
    TRY(input_next(task->input, &item));
    struct output_options options = batch->output_options;
    options.pattern = batch->output;
    if (output_path)
        TRY(output_open(session, output_path, item, &options, &task->output));
    while (item) {
        if (item->video && batch->inputs.count == 1)
            progress_count(item->frame, input_frame_count(task->input), "frames");
        TRY(batch_name_failure(batch->visit(batch->user, item, task->output), item->path));
        /* Whoever feeds a pipe may wait for this frame's result before it sends the next. */
        if (!input_has_next(task->input))
            TRY(batch_name_failure(output_settle(task->output), item->path));
        TRY(input_next(task->input, &item));
    }
    if (task->output)
        output_end(task->output);
    return FRAGMA_OK;
}

bool batch_is_ended_by(fragma_status status)
{
    return status == FRAGMA_ERROR_NO_DEVICE || status == FRAGMA_ERROR_DEVICE_LOST ||
           status == FRAGMA_ERROR_SHADER || status == FRAGMA_ERROR_CANCELLED || ferror(stdout);
}

static void finish_task(struct session *session, struct task *task)
{
    if (task->output)
        session_report(session, output_finish(task->output));
    task->output = NULL;
}

/* A driver starts its compiler at the first draw, which takes as long as many later ones. A failure
 * shows again in the real work. */
static void warm_up(fragma_context *context)
{
    fragma_array *pixel = NULL, *result = NULL;
    if (!fragma_array_create(context, FRAGMA_DESC(array, .width = 1), &pixel))
        (void)fragma_convert(pixel, FRAGMA_DESC(convert, .type = FRAGMA_U8), &result);
    fragma_array_destroy(result);
    fragma_array_destroy(pixel);
}

static fragma_status run_tasks(struct session *session, const struct batch *batch,
                               const struct words *paths, struct task *tasks)
{
    const int count = batch->inputs.count, overlap = overlap_of(session);
    for (int i = 0, opened = 0; i < count; i++) {
        for (; opened < count && opened <= i + overlap; opened++)
            tasks[opened].input = input_open(session, batch->inputs.items[opened], &batch->hints);
        fragma_context *context;
        TRY(session_context(session, &context));
        if (i == 0 && batch->prepare)
            TRY(batch->prepare(batch->user, context));
        if (i == 0 && input_is_decoding(tasks[i].input))
            warm_up(context);
        if (count > 1)
            progress_count(i, count, "files");
        const fragma_status status =
            visit_items(session, batch, &tasks[i], paths->count ? paths->items[i] : NULL);
        if (status && batch_is_ended_by(status))
            return status;
        session_report(session, status);
        if (status) {
            output_discard(tasks[i].output);
            tasks[i].output = NULL;
        }
        input_close(tasks[i].input);
        /* The last file is being encoded, so freeing its textures costs no time here. */
        if (i == count - 1)
            fragma_context_trim(context);
        if (i >= overlap)
            finish_task(session, &tasks[i - overlap]);
    }
    return FRAGMA_OK;
}

fragma_status batch_run(struct session *session, const struct batch *batch)
{
    struct words paths = {0};
    fragma_status status = FRAGMA_OK;
    if (batch->output)
        status = paths_for_batch(&batch->inputs, batch->output, session_options(session), &paths);
    for (int i = 0; i < paths.count && !status; i++)
        status = output_check(session, paths.items[i]);
    struct task *tasks = allocate((size_t)batch->inputs.count * sizeof *tasks);
    if (!status)
        status = run_tasks(session, batch, &paths, tasks);
    for (int i = 0; i < batch->inputs.count && !status; i++)
        finish_task(session, &tasks[i]);
    free(tasks);
    words_free_all(&paths);
    return status;
}
