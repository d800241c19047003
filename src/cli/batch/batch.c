#include "cli/batch/batch.h"

#include "cli/batch/claims.h"
#include "cli/batch/naming.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "os/system.h"

#include <fragma/convert.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One input's way through the batch. */
struct task {
    int index; /* In the worklist. */
    struct input *input;
    bool is_visited;
    int output_count;
    struct output *outputs[MOST_SIZES];
    int sizes[MOST_SIZES]; /* Which of the batch's each output takes. */
};

struct runner {
    struct session *session;
    const struct batch *batch;
    struct worklist list;
    struct naming naming;
    struct claims *claims; /* NULL unless names hold sizes. */
    struct task *tasks;
    int task_count;
};

int batch_overlap(const struct session *session)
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

bool batch_is_ended_by(fragma_status status)
{
    return status == FRAGMA_ERROR_NO_DEVICE || status == FRAGMA_ERROR_DEVICE_LOST ||
           status == FRAGMA_ERROR_SHADER || status == FRAGMA_ERROR_CANCELLED || ferror(stdout);
}

/* Adds a path for each size, or "" for one that has come out like an earlier one. */
static fragma_status name_outputs(const struct runner *runner, int input, const struct item *item,
                                  struct extent extent, struct words *paths)
{
    const struct batch *batch = runner->batch;
    struct extent sizes[MOST_SIZES];
    if (!runner->claims)
        words_add(paths, naming_path(&runner->naming, input, NULL));
    for (int i = 0; runner->claims && i < batch->sizes.count; i++) {
        TRY(batch->sizes.measure(batch->user, item, extent, i, &sizes[i]));
        char *path = naming_path(&runner->naming, input, &sizes[i]);
        for (int j = 0; j < i; j++)
            if (sizes[j].width == sizes[i].width && sizes[j].height == sizes[i].height)
                *path = 0;
        const bool is_taken = *path && words_has(paths, path);
        words_add(paths, path);
        if (is_taken)
            return FAIL_USAGE(
                "two sizes would be written to %s; put both {width} and {height} in -o", path);
        if (*path)
            TRY(claims_add(runner->claims, runner->list.paths.items[input], path));
    }
    for (int i = 0; i < paths->count; i++)
        TRY(naming_check(&runner->naming, input, paths->items[i], &batch->sources));
    return FRAGMA_OK;
}

/* Whatever goes wrong here shows again in the real work. */
static bool is_skipped(const struct runner *runner, int index)
{
    const char *input = runner->list.paths.items[index];
    struct extent extent = {0};
    if (!session_options(runner->session)->update || path_is_channel(input) ||
        (runner->claims && input_measure(runner->session, input, &extent)))
        return false;
    struct words paths = {0};
    bool skips = !name_outputs(runner, index, NULL, extent, &paths);
    for (int i = 0; skips && i < paths.count; i++)
        skips = !*paths.items[i] || is_up_to_date(paths.items[i], input, &runner->batch->sources);
    words_free_all(&paths);
    return skips;
}

/* The upright size, with square pixels where frames become pictures. */
static fragma_status measure_item(const struct runner *runner, const struct task *task,
                                  const struct item *item, struct extent *extent)
{
    *extent = item_full_extent(item);
    if (!item->video)
        return FRAGMA_OK;
    fragma_format format;
    char *path = naming_path(&runner->naming, task->index, NULL);
    const fragma_status status =
        path_format(path, (fragma_format)session_options(runner->session)->format, &format);
    free(path);
    TRY(status);
    return format && !format_is_stream(format) && format_holds_pictures(format)
               ? video_display_width(item->video, &extent->width)
               : FRAGMA_OK;
}

static fragma_status open_outputs(const struct runner *runner, struct task *task,
                                  const struct item *item)
{
    const struct batch *batch = runner->batch;
    struct output_options options = batch->output_options;
    struct extent extent;
    struct words paths = {0};
    if (batch->begin)
        TRY(batch_name_failure(batch->begin(batch->user, item, &options), item->path));
    task->output_count = !batch->output;
    if (!batch->output)
        return FRAGMA_OK;
    options.pattern = batch->output;
    options.fills_size = batch->sizes.count;
    TRY(measure_item(runner, task, item, &extent));
    fragma_status status =
        batch_name_failure(name_outputs(runner, task->index, item, extent, &paths), item->path);
    for (int i = 0; i < paths.count && !status; i++) {
        if (!*paths.items[i])
            continue;
        task->sizes[task->output_count] = i;
        status = output_open(runner->session, paths.items[i], item, &options,
                             &task->outputs[task->output_count++]);
    }
    words_free_all(&paths);
    return status;
}

static fragma_status visit_item(const struct batch *batch, const struct task *task,
                                const struct item *item)
{
    for (int i = 0; i < task->output_count; i++) {
        TRY(batch->sizes.count
                ? batch->sizes.visit(batch->user, item, task->sizes[i], task->outputs[i])
                : batch->visit(batch->user, item, task->outputs[i]));
        if (!item->video && task->output_count > 1)
            output_encode(task->outputs[i]);
    }
    /* Whoever feeds a pipe may wait for this frame's result before it sends the next. */
    for (int i = 0; i < task->output_count && !input_has_next(task->input); i++)
        TRY(output_settle(task->outputs[i]));
    return FRAGMA_OK;
}

static fragma_status visit_items(const struct runner *runner, struct task *task)
{
    const struct item *item;
    TRY(input_next(task->input, &item));
    TRY(open_outputs(runner, task, item));
    while (item) {
        if (item->video && runner->task_count == 1)
            progress_count(item->frame, input_frame_count(task->input), "frames");
        TRY(batch_name_failure(visit_item(runner->batch, task, item), item->path));
        TRY(input_next(task->input, &item));
    }
    if (task->output_count == 1 && task->outputs[0])
        output_end(task->outputs[0]);
    return FRAGMA_OK;
}

static void finish_task(struct runner *runner, struct task *task)
{
    if (task->is_visited)
        worklist_count(runner->session, &runner->list,
                       task->outputs[0] ? output_finish_all(task->outputs, task->output_count)
                                        : FRAGMA_OK);
    task->is_visited = false;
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

static fragma_status run_task(struct runner *runner, struct task *task)
{
    const fragma_status status = visit_items(runner, task);
    if (status && batch_is_ended_by(status))
        return status;
    task->is_visited = !status;
    if (status)
        worklist_count(runner->session, &runner->list, status);
    for (int i = 0; status && i < task->output_count; i++)
        output_discard(task->outputs[i]);
    input_close(task->input);
    return FRAGMA_OK;
}

static fragma_status run_tasks(struct runner *runner)
{
    const struct batch *batch = runner->batch;
    struct task *tasks = runner->tasks;
    const int count = runner->task_count, overlap = batch_overlap(runner->session);
    for (int i = 0, opened = 0; i < count; i++) {
        for (; opened < count && opened <= i + overlap; opened++)
            tasks[opened].input = input_open(
                runner->session, runner->list.paths.items[tasks[opened].index], &batch->hints);
        fragma_context *context;
        TRY(session_context(runner->session, &context));
        if (i == 0 && batch->prepare)
            TRY(batch->prepare(batch->user, context));
        if (i == 0 && input_is_decoding(tasks[i].input))
            warm_up(context);
        if (count > 1)
            progress_count(i, count, "files");
        TRY(run_task(runner, &tasks[i]));
        /* The last file is being encoded, so freeing its textures costs no time here. */
        if (i == count - 1)
            fragma_context_trim(context);
        if (i >= overlap)
            finish_task(runner, &tasks[i - overlap]);
    }
    for (int i = 0; i < count; i++)
        finish_task(runner, &tasks[i]);
    return FRAGMA_OK;
}

static fragma_status plan_outputs(struct runner *runner)
{
    const struct batch *batch = runner->batch;
    const struct shared_options *options = session_options(runner->session);
    if (!batch->output)
        return options->update ? FAIL_USAGE("--update needs an -o") : FRAGMA_OK;
    const bool names_size = batch->sizes.count && output_names_size(batch->output);
    if (batch->sizes.count > 1 && !names_size)
        return FAIL_USAGE("several sizes need {width} or {height} in -o, as in "
                          "'small/{name}-{width}.jpg'");
    if (!options->recursive && batch->inputs.count == 1 && path_is_folder(batch->inputs.items[0]))
        return FAIL_USAGE("%s is a folder; give -r, or name the files in it, as with *.jpg",
                          batch->inputs.items[0]);
    if (names_size && runner->list.holds_results)
        return FAIL_USAGE("the results would lie among the pictures, where the next run would take "
                          "them for inputs; give -o a folder of its own");
    TRY(naming_create(&runner->list, batch->output, options, &runner->naming));
    for (int i = 0; i < runner->list.paths.count; i++) {
        char *path = naming_path(&runner->naming, i, NULL);
        const fragma_status status = output_check(runner->session, path);
        free(path);
        TRY(status);
    }
    if (names_size)
        runner->claims = claims_create(&runner->list.paths, 2 * batch->sizes.count);
    return FRAGMA_OK;
}

fragma_status batch_run(struct session *session, const struct batch *batch)
{
    struct runner runner = {session, batch};
    const char *output[] = {batch->output, NULL};
    worklist_gather(session, &batch->inputs, &(struct words){output, batch->output != NULL},
                    &runner.list);
    runner.tasks = allocate((size_t)runner.list.paths.count * sizeof *runner.tasks);
    fragma_status status = plan_outputs(&runner);
    for (int i = 0; i < runner.list.paths.count && !status; i++)
        if (is_skipped(&runner, i))
            runner.list.up_to_date++;
        else
            runner.tasks[runner.task_count++].index = i;
    if (!status)
        status = run_tasks(&runner);
    if (!status)
        worklist_print_count(session, &runner.list);
    claims_destroy(runner.claims);
    free(runner.tasks);
    worklist_free(&runner.list);
    return status;
}
