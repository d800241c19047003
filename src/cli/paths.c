#include "cli/paths.h"

#include "cli/console.h"
#include "cli/interrupt.h"
#include "os/files.h"
#include "os/strings.h"

#include <fragma/video.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* From the dot on, or the empty end of the path. */
static const char *extension_of(const char *path)
{
    const char *name = os_base_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

static bool is_folder(const char *path)
{
    return !*os_base_name(path) || os_inspect(path).kind == OS_FOLDER;
}

bool path_is_channel(const char *path)
{
    const enum os_kind kind = os_inspect(path).kind;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           (kind != OS_MISSING && kind != OS_REGULAR && kind != OS_FOLDER);
}

char *path_place(const char *path)
{
    if (strcmp(path, "-") == 0)
        path = "/dev/stdout";
    if (os_inspect(path).kind == OS_CHARACTER_DEVICE)
        return NULL;
    char *place = os_canonical_path(path);
    if (!place)
        exit_out_of_memory();
    return place;
}

bool paths_collide(const char *a, const char *b)
{
    char *first = path_place(a), *second = path_place(b);
    const bool collide = strcmp(a, b) == 0 || (first && second && strcmp(first, second) == 0);
    free(first);
    free(second);
    return collide;
}

/* The length of a {word}, {word:spec} or {}, or of ffmpeg's %d or %04d; or else 0. */
static size_t placeholder_length(const char *text)
{
    size_t length = 1;
    if (*text == '%') {
        length += text[1] == '0' ? strspn(text + 1, "0123456789") : 0;
        return text[length] == 'd' ? length + 1 : 0;
    }
    if (*text != '{')
        return 0;
    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_:.", text[length])))
        length++;
    return text[length] == '}' ? length + 1 : 0;
}

void path_note_placeholders(const char *pattern, bool fills_name, bool fills_frame)
{
    for (const char *at = pattern; *at; at++) {
        const size_t length = placeholder_length(at);
        if (!length)
            continue;
        const bool is_name = strncmp(at, "{name}", length) == 0;
        const bool is_frame = strncmp(at, "{frame}", length) == 0;
        if ((is_name && fills_name) || (is_frame && fills_frame))
            continue;
        print_notice("%.*s stays in the output's name, since %s", (int)length, at,
                     is_frame                    ? "there are no frames to count"
                     : fills_name && fills_frame ? "only {name} and {frame} are filled in"
                     : fills_name                ? "only {name} is filled in here"
                     : fills_frame               ? "only {frame} is filled in here"
                                                 : "no placeholder is filled in here");
    }
}

bool format_is_lossy(fragma_format format, const struct shared_options *options)
{
    return format == FRAGMA_FORMAT_JPEG ||
           ((format == FRAGMA_FORMAT_WEBP || format == FRAGMA_FORMAT_AVIF) && !options->lossless);
}

/* Frames without headers also go by their layout: "clip.yuv", "clip.rgba". */
static fragma_format format_of_extension(const char *path)
{
    const char *extension = extension_of(path);
    fragma_layout_info layout = {.size = sizeof layout};
    if (*extension && (strcasecmp(extension, ".yuv") == 0 || strcasecmp(extension, ".rgb") == 0 ||
                       fragma_layout_get_info(extension + 1, &layout) == FRAGMA_OK))
        return FRAGMA_FORMAT_RAW;
    return fragma_format_from_path(path);
}

static bool is_writable(fragma_format format)
{
    for (const struct choice *choice = output_formats; choice->name; choice++)
        if (choice->value == (int)format)
            return true;
    return false;
}

static bool is_compressed_video(const char *extension)
{
    static const char *const containers[] = {".mp4", ".mkv", ".mov", ".webm", ".avi"};
    for (size_t i = 0; i < COUNT_OF(containers); i++)
        if (strcasecmp(extension, containers[i]) == 0)
            return true;
    return false;
}

bool path_has_extension(const char *path)
{
    return *extension_of(path);
}

fragma_status path_format(const char *path, fragma_format chosen, fragma_format *format)
{
    *format = chosen ? chosen : format_of_extension(path);
    if (is_writable(*format) || (!*format && path_is_channel(path)))
        return FRAGMA_OK;
    if (is_folder(path))
        return FAIL_USAGE("%s: this is a folder, and the output needs a file's name", path);
    const char *extension = extension_of(path);
    if (!*extension)
        return FAIL_USAGE("%s: no extension tells the format; add one, or give --format", path);
    if (*format)
        return FAIL_USAGE("%s: this format is only read; write PNG, or EXR for floats", path);
    if (is_compressed_video(extension))
        return FAIL_USAGE(
            "%s: fragma has no video codecs; end the command with: -o - | ffmpeg -i - "
            "out%s",
            path, extension);
    struct words names = {0};
    for (const struct choice *choice = output_formats; choice->name; choice++)
        words_add(&names, choice->name);
    (void)fail_unknown("output format", extension + 1, &names);
    free(names.items);
    return FAIL_USAGE("%s: %s", path, fragma_last_error());
}

char *path_fill(const char *pattern, const char *field, const char *value)
{
    char *path = NULL;
    for (const char *found; (found = strstr(pattern, field)); pattern = found + strlen(field))
        append_text(&path, "%.*s%s", (int)(found - pattern), pattern, value);
    append_text(&path, "%s", pattern);
    return path;
}

/* In a folder a file keeps its name, unless its format has to change. */
static char *path_in_folder(const char *folder, const char *input, const char *name,
                            const struct shared_options *options)
{
    const fragma_format own = format_of_extension(input);
    fragma_format format = options->format ? (fragma_format)options->format : own;
    if (!is_writable(format))
        format = options->raw.layout        ? FRAGMA_FORMAT_RAW
                 : own == FRAGMA_FORMAT_HDR ? FRAGMA_FORMAT_EXR
                                            : FRAGMA_FORMAT_PNG;
    return format_text("%s%s%s.%s", folder, *os_base_name(folder) ? "/" : "", name,
                       format == own ? extension_of(input) + 1 : fragma_format_name(format));
}

/* A file, known by its name or by its place on the disk. */
struct entry {
    const char *input, *output;
    char *place; /* Of the output. */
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
            return FAIL_USAGE("%s would be replaced by its own result; give another folder, or "
                              "ask for that with a pattern such as '{name}%s'",
                              entries[i].input, extension_of(entries[i].input));
        const struct entry *other = bsearch(&output, entries, count, sizeof output, compare_places);
        if (other && !own)
            return FAIL_USAGE("the output of %s would replace the input %s", entries[i].input,
                              other->input);
    }
    return FRAGMA_OK;
}

fragma_status paths_for_batch(const struct words *inputs, const char *output,
                              const struct shared_options *options, struct words *paths)
{
    const bool several = inputs->count > 1, pattern = strstr(output, "{name}") != NULL;
    const bool names_file = path_is_channel(output) || format_of_extension(output);
    const bool folder = !pattern && (is_folder(output) || (several && !names_file));
    if (!several && is_folder(inputs->items[0]))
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
    struct entry *entries = allocate((size_t)inputs->count * sizeof *entries);
    for (int i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];
        const char *base = strcmp(input, "-") == 0 ? "stdin" : os_base_name(input);
        char *name = format_text("%.*s", (int)(extension_of(base) - base), base);
        words_add(paths, folder ? path_in_folder(output, input, name, options)
                                : path_fill(output, "{name}", name));
        entries[i] = (struct entry){
            .input = input, .output = paths->items[i], .place = path_place(paths->items[i])};
        if (!entries[i].place)
            entries[i].place = format_text("%s", entries[i].output);
        free(name);
    }
    const fragma_status status = check_distinct(entries, (size_t)inputs->count, folder);
    for (int i = 0; i < inputs->count; i++)
        free(entries[i].place);
    free(entries);
    return status;
}
