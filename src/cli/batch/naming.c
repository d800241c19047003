#include "cli/batch/naming.h"

#include "cli/paths.h"
#include "os/files.h"

#include <stdlib.h>
#include <string.h>

/* In a folder a file keeps its name, unless its format has to change. */
static char *path_in_folder(const char *folder, const char *input, const char *below,
                            const char *name, const struct shared_options *options)
{
    const fragma_format own = format_of_extension(input);
    fragma_format format = options->format ? (fragma_format)options->format : own;
    if (!format_is_writable(format))
        format = options->raw.layout        ? FRAGMA_FORMAT_RAW
                 : own == FRAGMA_FORMAT_HDR ? FRAGMA_FORMAT_EXR
                                            : FRAGMA_FORMAT_PNG;
    return format_text("%s%s%s%s.%s", folder, *os_base_name(folder) ? "/" : "", below, name,
                       format == own ? path_extension(input) + 1 : fragma_format_name(format));
}

/* The tree is mirrored in the folder where {name} first stands. */
static char *path_by_pattern(const char *pattern, const char *below, const char *name)
{
    const char *part = strstr(pattern, "{name}");
    if (!part)
        return format_text("%s", pattern);
    while (part > pattern && !os_is_separator(part[-1]))
        part--;
    char *rest = path_fill(part, "{name}", name);
    char *path = format_text("%.*s%s%s", (int)(part - pattern), pattern, below, rest);
    free(rest);
    return path;
}

bool output_names_size(const char *output)
{
    return strstr(output, "{width}") || strstr(output, "{height}");
}

static char *fill_side(char *pattern, const char *field, int32_t side)
{
    char *number = format_text("%d", side), *filled = path_fill(pattern, field, number);
    free(number);
    free(pattern);
    return filled;
}

char *naming_path(const struct naming *naming, int input, const struct extent *size)
{
    const struct worklist *list = naming->list;
    const char *path = list->paths.items[input];
    const char *below = list->has_walked ? list->folders.items[input] : "";
    const char *base = strcmp(path, "-") == 0 ? "stdin" : os_base_name(path);
    char *name = format_text("%.*s", (int)(path_extension(base) - base), base);
    char *output = format_text("%s", naming->output);
    if (size)
        output = fill_side(fill_side(output, "{width}", size->width), "{height}", size->height);
    char *result = naming->is_folder ? path_in_folder(output, path, below, name, naming->options)
                                     : path_by_pattern(output, below, name);
    free(output);
    free(name);
    return result;
}

/* A file, known by its name or by its place on the disk. */
struct entry {
    const char *input;
    char *output, *place; /* The place is the output's. */
    uint64_t device, node;
};

static int compare_outputs(const void *a, const void *b)
{
    return strcmp(((const struct entry *)a)->place, ((const struct entry *)b)->place);
}

static int compare_places(const void *first, const void *second)
{
    const struct entry *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

static bool find_place(const char *path, struct entry *entry)
{
    const struct os_file file = os_inspect(path);
    if (!file.kind)
        return false;
    entry->device = file.device;
    entry->node = file.node;
    return true;
}

static fragma_status fail_own_result(const char *input)
{
    return FAIL_USAGE(
        "%s would be replaced by its own result; give another folder, or ask for that "
        "with a pattern such as '{name}%s'",
        input, path_extension(input));
}

/* A file may replace its own input, except where only a folder was named. */
static fragma_status check_distinct(struct entry *entries, size_t count, bool folder)
{
    qsort(entries, count, sizeof *entries, compare_outputs);
    for (size_t i = 1; i < count; i++)
        if (compare_outputs(&entries[i - 1], &entries[i]) == 0)
            return FAIL_USAGE("%s and %s would both be written to %s", entries[i - 1].input,
                              entries[i].input, entries[i].output);
    for (size_t i = 0; i < count; i++)
        (void)find_place(entries[i].input, &entries[i]);
    qsort(entries, count, sizeof *entries, compare_places);
    for (size_t i = 0; i < count; i++) {
        struct entry output;
        if (!find_place(entries[i].output, &output))
            continue;
        const bool own = compare_places(&output, &entries[i]) == 0;
        if (own && folder)
            return fail_own_result(entries[i].input);
        const struct entry *other = bsearch(&output, entries, count, sizeof output, compare_places);
        if (other && !own)
            return FAIL_USAGE("the output of %s would replace the input %s", entries[i].input,
                              other->input);
    }
    return FRAGMA_OK;
}

static fragma_status check_names(const struct naming *naming)
{
    const struct words *inputs = &naming->list->paths;
    struct entry *entries = allocate((size_t)inputs->count * sizeof *entries);
    for (int i = 0; i < inputs->count; i++) {
        char *output = naming_path(naming, i, NULL), *place = path_place(output);
        entries[i] =
            (struct entry){inputs->items[i], output, place ? place : format_text("%s", output)};
    }
    const fragma_status status = check_distinct(entries, (size_t)inputs->count, naming->is_folder);
    for (int i = 0; i < inputs->count; i++) {
        free(entries[i].output);
        free(entries[i].place);
    }
    free(entries);
    return status;
}

fragma_status naming_create(const struct worklist *list, const char *output,
                            const struct shared_options *options, struct naming *naming)
{
    const struct words *inputs = &list->paths;
    const bool several = inputs->count > 1 || list->has_walked;
    const bool pattern = strstr(output, "{name}") != NULL;
    const bool names_file = path_is_channel(output) || format_of_extension(output);
    const bool folder = !pattern && (path_is_folder(output) || (several && !names_file));
    *naming = (struct naming){list, options, output, folder};
    if (!several && path_is_folder(inputs->items[0]))
        return FAIL_USAGE("%s is a folder; name the files in it, as with *.jpg", inputs->items[0]);
    if (several && !pattern && !folder)
        return FAIL_USAGE("%d inputs would all be written to %s: give a folder, or a pattern such "
                          "as 'small/{name}.png'",
                          inputs->count, output);
    if (!several && !pattern && !folder && !names_file && !options->format &&
        !path_has_extension(output))
        return FAIL_USAGE("%s: no extension tells the format; add one or give --format, or end a "
                          "folder's name with /",
                          output);
    return check_names(naming);
}

fragma_status naming_check(const struct naming *naming, int input, const char *output,
                           const struct words *others)
{
    const char *own = naming->list->paths.items[input];
    const struct os_file file = os_inspect(output);
    if (file.kind != OS_REGULAR || strcmp(output, naming->output) == 0)
        return FRAGMA_OK;
    if (os_same_file(file, os_inspect(own)))
        return naming->is_folder ? fail_own_result(own) : FRAGMA_OK;
    for (int i = 0; i < others->count; i++)
        if (os_same_file(file, os_inspect(others->items[i])))
            return FAIL_USAGE("the output of %s would replace the input %s", own, others->items[i]);
    return FRAGMA_OK;
}

fragma_status paths_for_batch(const struct words *inputs, const char *output,
                              const struct shared_options *options, const struct words *others,
                              struct words *paths)
{
    const struct worklist list = {.paths = *inputs};
    struct naming naming;
    TRY(naming_create(&list, output, options, &naming));
    for (int i = 0; i < inputs->count; i++) {
        char *path = naming_path(&naming, i, NULL);
        words_add(paths, path);
        TRY(naming_check(&naming, i, path, others));
    }
    return FRAGMA_OK;
}
