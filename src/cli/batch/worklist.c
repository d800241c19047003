#include "cli/batch/worklist.h"

#include "cli/console.h"
#include "cli/layouts.h"
#include "cli/paths.h"
#include "os/files.h"

#include <errno.h>
#include <stdlib.h>

struct walk {
    struct session *session;
    struct worklist *list;
    struct os_file *results; /* The folders that outputs go to. */
    int result_count;
};

/* A folder that is being walked. */
struct level {
    const char *path, *below;
    char *place;
    const struct level *above;
};

static void add(struct worklist *list, const char *path, const char *below)
{
    words_add(&list->paths, format_text("%s", path));
    words_add(&list->folders, format_text("%s", below));
}

static void pass_over(struct worklist *list, const char *path, const char *reason)
{
    print_notice("%s is passed over, since it %s", path, reason);
    list->passed_over++;
}

static bool holds_one_array(fragma_format format)
{
    return format && format != FRAGMA_FORMAT_CSV && format != FRAGMA_FORMAT_TSV &&
           !format_is_stream(format);
}

/* A file that is named like a picture has to be one. TGA has no signature to go by. */
static bool is_picture(const char *path)
{
    fragma_format format = fragma_format_from_path(path);
    if (holds_one_array(format))
        return true;
    fragma_source *source = NULL;
    const bool known =
        !fragma_source_open(path, &source) && !fragma_source_get_format(source, &format);
    fragma_source_destroy(source);
    return known && holds_one_array(format) && format != FRAGMA_FORMAT_TGA;
}

/* Whether a place is a folder that is being walked, or holds one. */
static bool leads_back(const char *place, const struct level *level)
{
    const size_t length = strlen(place);
    for (; level; level = level->above)
        if (strncmp(level->place, place, length) == 0 &&
            (!level->place[length] || os_is_separator(level->place[length]) ||
             !*os_base_name(place)))
            return true;
    return false;
}

static bool takes_results(const struct walk *walk, struct os_file folder)
{
    for (int i = 0; i < walk->result_count; i++)
        if (os_same_file(walk->results[i], folder))
            return true;
    return false;
}

static void walk_folder(const struct walk *walk, const char *path, const char *below,
                        const struct level *above);

static void visit_entry(const struct walk *walk, const struct level *level, const char *name)
{
    char *path = format_text("%s%s%s", level->path, *os_base_name(level->path) ? "/" : "", name);
    char *below = format_text("%s%s/", level->below, name);
    const struct os_file file = os_inspect(path);
    if (*name == '.')
        pass_over(walk->list, path, "is hidden");
    else if (file.kind == OS_FOLDER && takes_results(walk, file))
        pass_over(walk->list, path, "takes the results");
    else if (file.kind == OS_FOLDER)
        walk_folder(walk, path, below, level);
    else if (!file.kind && os_inspect_link(path).kind == OS_LINK)
        pass_over(walk->list, path, "is a link that leads to no file");
    else if (!file.kind || (file.kind == OS_REGULAR && is_picture(path)))
        add(walk->list, path, level->below);
    else
        pass_over(walk->list, path, "is not a picture that fragma reads");
    free(below);
    free(path);
}

static void add_name(void *names, const char *name)
{
    words_add(names, format_text("%s", name));
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void walk_folder(const struct walk *walk, const char *path, const char *below,
                        const struct level *above)
{
    const struct level level = {path, below, path_place(path), above};
    struct words names = {0};
    if (!level.place || leads_back(level.place, above))
        pass_over(walk->list, path, "is a link back to a folder that holds it");
    else if (!os_list_folder(path, add_name, &names))
        worklist_count(walk->session, walk->list,
                       FAIL(FRAGMA_ERROR_FILE, "%s: cannot list: %s", path, strerror(errno)));
    if (names.count)
        qsort((void *)names.items, (size_t)names.count, sizeof *names.items, compare_names);
    for (int i = 0; i < names.count; i++)
        visit_entry(walk, &level, names.items[i]);
    words_free_all(&names);
    free(level.place);
}

/* The part of an output that is the same for all results. */
static struct os_file folder_of_results(const char *output)
{
    char *fixed = format_text("%.*s", (int)strcspn(output, "{"), output);
    if (strchr(output, '{'))
        fixed[os_base_name(fixed) - fixed] = 0;
    const struct os_file folder = os_inspect(fixed);
    free(fixed);
    return folder;
}

void worklist_gather(struct session *session, const struct words *operands,
                     const struct words *outputs, struct worklist *list)
{
    const struct walk walk = {
        session, list, allocate((size_t)outputs->count * sizeof(struct os_file)), outputs->count};
    for (int i = 0; i < outputs->count; i++)
        walk.results[i] = folder_of_results(outputs->items[i]);
    for (int i = 0; i < operands->count; i++) {
        const char *path = operands->items[i];
        const bool walks = session_options(session)->recursive && strcmp(path, "-") != 0 &&
                           os_inspect(path).kind == OS_FOLDER;
        list->has_walked |= walks;
        list->holds_results |= walks && takes_results(&walk, os_inspect(path));
        if (walks)
            walk_folder(&walk, path, "", NULL);
        else
            add(list, path, "");
    }
    free(walk.results);
}

void worklist_count(struct session *session, struct worklist *list, fragma_status status)
{
    session_report(session, status);
    ++*(status ? &list->failed : &list->done);
}

void worklist_print_count(const struct session *session, const struct worklist *list)
{
    const bool updates = session_options(session)->update;
    if (!list->has_walked && !updates &&
        (list->paths.count < 2 || (!list->failed && !console_shows_status())))
        return;
    char *count = format_text("%d done, %d failed", list->done, list->failed);
    if (updates)
        append_text(&count, ", %d up to date", list->up_to_date);
    if (list->passed_over)
        append_text(&count, ", %d passed over", list->passed_over);
    print_notice("%s", count);
    free(count);
}

void worklist_free(struct worklist *list)
{
    words_free_all(&list->paths);
    words_free_all(&list->folders);
}

static bool is_no_newer(const char *path, struct os_file result)
{
    const struct os_file file = os_inspect(path);
    return strcmp(path, "-") != 0 && file.kind == OS_REGULAR && !os_same_file(file, result) &&
           file.modified_ns <= result.modified_ns;
}

bool is_up_to_date(const char *output, const char *input, const struct words *more)
{
    const struct os_file result = os_inspect(output);
    bool holds =
        result.kind == OS_REGULAR && !path_is_channel(output) && is_no_newer(input, result);
    for (int i = 0; holds && more && i < more->count; i++)
        holds = is_no_newer(more->items[i], result);
    return holds;
}
