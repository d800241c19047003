#include "cli/run/folders.h"

#include "cli/batch/batch.h"
#include "cli/batch/naming.h"
#include "cli/paths.h"
#include "cli/progress.h"
#include "os/files.h"

#include <stdlib.h>

/* The run for one picture. It owns the words of its inputs and outputs. */
struct task {
    const char *path;
    struct run_settings settings;
    struct run_targets targets;
    struct run_inputs *inputs;
    bool is_encoding;
};

struct folders {
    struct session *session;
    const struct run_settings *settings;
    struct words shaders;
    const struct run_targets *targets;
    struct worklist list;
    struct naming *namings; /* One for each output. */
    struct task *tasks;
    int task_count;
};

static bool is_walked(const struct session *session, const char *path)
{
    return session_options(session)->recursive && strcmp(path, "-") != 0 &&
           os_inspect(path).kind == OS_FOLDER;
}

static void add_assignment(struct words *words, const char *name, const char *path)
{
    words_add(words, format_text("%s%s%s", name,
                                 *name                       ? "="
                                 : *assignment_of(path).name ? "./"
                                                             : "",
                                 path));
}

static void describe_task(const struct folders *folders, int index, struct task *task)
{
    *task = (struct task){folders->list.paths.items[index], *folders->settings, *folders->targets};
    task->settings.inputs = task->targets.files = (struct words){0};
    for (int i = 0; i < folders->settings->inputs.count; i++) {
        const struct assignment input = assignment_of(folders->settings->inputs.items[i]);
        char *path = format_text("%s", input.value);
        if (is_walked(folders->session, path))
            append_text(&path, "%s%s%s", *os_base_name(path) ? "/" : "",
                        folders->list.folders.items[index], os_base_name(task->path));
        add_assignment(&task->settings.inputs, input.name, path);
        free(path);
    }
    for (int i = 0; i < folders->targets->files.count; i++) {
        char *path = naming_path(&folders->namings[i], index, NULL);
        add_assignment(&task->targets.files, assignment_of(folders->targets->files.items[i]).name,
                       path);
        free(path);
    }
    task->targets.unfinished =
        allocate((size_t)task->targets.files.count * sizeof(struct output *));
}

static void free_task(struct task *task)
{
    words_free_all(&task->settings.inputs);
    words_free_all(&task->targets.files);
    free((void *)task->targets.unfinished);
}

static void add_values(struct words *values, const struct words *assignments)
{
    for (int i = 0; i < assignments->count; i++)
        words_add(values, assignment_of(assignments->items[i]).value);
}

static bool is_skipped(const struct session *session, const struct run_settings *settings,
                       struct words shaders, const struct run_targets *targets)
{
    struct words sources = {0};
    add_values(&sources, &settings->inputs);
    add_values(&sources, &shaders);
    if (settings->mesh && os_exists(settings->mesh))
        words_add(&sources, settings->mesh);
    bool skips = session_options(session)->update && sources.count;
    for (int i = 0; skips && i < targets->files.count; i++)
        skips =
            is_up_to_date(assignment_of(targets->files.items[i]).value, sources.items[0], &sources);
    free((void *)sources.items);
    return skips;
}

static void release_program(void *program)
{
    run_program_destroy(program);
}

/* Frees the inputs, which have been started. */
static fragma_status run_once(struct session *session, const struct run_settings *settings,
                              struct words shaders, const struct run_targets *targets,
                              struct run_inputs *inputs)
{
    struct run_program *program = NULL;
    TRY(run_inputs_read(inputs, settings));
    fragma_status status = run_program_create(settings, shaders, inputs, &program);
    if (!status) {
        session_defer(session, release_program, program);
        status = run_frames(session, program, inputs, targets);
    }
    session_release(session, program);
    session_release(session, inputs);
    return status;
}

static void finish_task(struct folders *folders, struct task *task)
{
    if (task->is_encoding)
        worklist_count(folders->session, &folders->list,
                       output_finish_all(task->targets.unfinished, task->targets.files.count));
    task->is_encoding = false;
}

static fragma_status run_tasks(struct folders *folders)
{
    struct session *session = folders->session;
    struct task *tasks = folders->tasks;
    const int count = folders->task_count, overlap = batch_overlap(session);
    for (int i = 0, opened = 0; i < count; i++) {
        for (; opened < count && opened <= i + overlap; opened++)
            TRY(run_inputs_start(session, &tasks[opened].settings, &tasks[opened].inputs));
        progress_count(i, count, "files");
        const fragma_status status = run_once(session, &tasks[i].settings, folders->shaders,
                                              &tasks[i].targets, tasks[i].inputs);
        if (status && batch_is_ended_by(status))
            return status;
        tasks[i].is_encoding = !status;
        if (status)
            worklist_count(session, &folders->list, batch_name_failure(status, tasks[i].path));
        if (i >= overlap)
            finish_task(folders, &tasks[i - overlap]);
    }
    for (int i = 0; i < count; i++)
        finish_task(folders, &tasks[i]);
    worklist_print_count(session, &folders->list);
    return FRAGMA_OK;
}

static fragma_status check_task(const struct folders *folders, int index, const struct task *task)
{
    struct words inputs = {0};
    fragma_status status = run_targets_check(folders->session, &task->targets);
    add_values(&inputs, &task->settings.inputs);
    for (int i = 0; i < task->targets.files.count && !status; i++)
        status = naming_check(&folders->namings[i], index,
                              assignment_of(task->targets.files.items[i]).value, &inputs);
    free((void *)inputs.items);
    return status;
}

static fragma_status plan_tasks(struct folders *folders, const struct words *outputs)
{
    struct session *session = folders->session;
    for (int i = 0; i < outputs->count; i++)
        TRY(naming_create(&folders->list, outputs->items[i], session_options(session),
                          &folders->namings[i]));
    for (int i = 0; i < folders->list.paths.count; i++) {
        struct task *task = &folders->tasks[folders->task_count++];
        describe_task(folders, i, task);
        TRY(check_task(folders, i, task));
        if (is_skipped(session, &task->settings, folders->shaders, &task->targets)) {
            free_task(task);
            folders->task_count--;
            folders->list.up_to_date++;
        }
    }
    return FRAGMA_OK;
}

static fragma_status run_folder(struct folders *folders, const char *path)
{
    struct words outputs = {0};
    for (int i = 0; i < folders->settings->inputs.count; i++)
        if (strcmp(assignment_of(folders->settings->inputs.items[i]).value, "-") == 0)
            return FAIL_USAGE("standard input cannot serve each picture of a folder");
    add_values(&outputs, &folders->targets->files);
    worklist_gather(folders->session, &(struct words){&path, 1}, &outputs, &folders->list);
    folders->namings = allocate((size_t)outputs.count * sizeof *folders->namings);
    folders->tasks = allocate((size_t)folders->list.paths.count * sizeof *folders->tasks);
    fragma_status status = plan_tasks(folders, &outputs);
    if (!status)
        status = run_tasks(folders);
    for (int i = 0; i < folders->task_count; i++)
        free_task(&folders->tasks[i]);
    free(folders->tasks);
    free(folders->namings);
    free((void *)outputs.items);
    worklist_free(&folders->list);
    return status;
}

fragma_status run_folders(struct session *session, const struct run_settings *settings,
                          struct words shaders, const struct run_targets *targets)
{
    for (int i = 0; i < settings->inputs.count; i++) {
        const char *path = assignment_of(settings->inputs.items[i]).value;
        if (is_walked(session, path))
            return run_folder(&(struct folders){session, settings, shaders, targets}, path);
        if (strcmp(path, "-") != 0 && os_inspect(path).kind == OS_FOLDER)
            return FAIL_USAGE("%s is a folder; give -r to run on each picture in it", path);
    }
    TRY(run_targets_check(session, targets));
    if (is_skipped(session, settings, shaders, targets)) {
        worklist_print_count(session, &(struct worklist){.up_to_date = 1});
        return FRAGMA_OK;
    }
    struct run_inputs *inputs;
    TRY(run_inputs_start(session, settings, &inputs));
    return run_once(session, settings, shaders, targets, inputs);
}
