#include "cli/paths.h"

#include "cli/console.h"
#include "cli/interrupt.h"
#include "os/files.h"
#include "os/strings.h"

#include <fragma/video.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const char *path_extension(const char *path)
{
    const char *name = os_base_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

bool path_is_folder(const char *path)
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

static const struct choice placeholders[] = {{"{name}", FILLS_NAME},
                                             {"{width}", FILLS_SIZE},
                                             {"{height}", FILLS_SIZE},
                                             {"{frame}", FILLS_FRAME}};

static void note_placeholder(const char *text, size_t length, unsigned fills)
{
    struct words filled = {0};
    unsigned own = 0;
    for (size_t i = 0; i < COUNT_OF(placeholders); i++) {
        if (strncmp(text, placeholders[i].name, length) == 0)
            own = (unsigned)placeholders[i].value;
        if (fills & (unsigned)placeholders[i].value)
            words_add(&filled, placeholders[i].name);
    }
    char *reason = format_text("%s", filled.count ? "only" : "no placeholder");
    for (int i = 0; i < filled.count; i++)
        append_text(&reason, "%s %s",
                    !i                     ? ""
                    : i + 1 < filled.count ? ","
                                           : " and",
                    filled.items[i]);
    append_text(&reason, " %s filled in here", filled.count > 1 ? "are" : "is");
    if (!(own & fills))
        print_notice("%.*s stays in the output's name, since %s", (int)length, text,
                     own == FILLS_FRAME ? "there are no frames to count" : reason);
    free(reason);
    free((void *)filled.items);
}

void path_note_placeholders(const char *pattern, unsigned fills)
{
    for (const char *at = pattern; *at; at++)
        if (placeholder_length(at))
            note_placeholder(at, placeholder_length(at), fills);
}

bool format_is_lossy(fragma_format format, const struct shared_options *options)
{
    return format == FRAGMA_FORMAT_JPEG ||
           ((format == FRAGMA_FORMAT_WEBP || format == FRAGMA_FORMAT_AVIF) && !options->lossless);
}

fragma_format format_of_extension(const char *path)
{
    const char *extension = path_extension(path);
    fragma_layout_info layout = {.size = sizeof layout};
    if (*extension && (strcasecmp(extension, ".yuv") == 0 || strcasecmp(extension, ".rgb") == 0 ||
                       fragma_layout_get_info(extension + 1, &layout) == FRAGMA_OK))
        return FRAGMA_FORMAT_RAW;
    return fragma_format_from_path(path);
}

bool format_is_writable(fragma_format format)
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
    return *path_extension(path);
}

fragma_status path_format(const char *path, fragma_format chosen, fragma_format *format)
{
    *format = chosen ? chosen : format_of_extension(path);
    if (format_is_writable(*format) || (!*format && path_is_channel(path)))
        return FRAGMA_OK;
    if (path_is_folder(path))
        return FAIL_USAGE("%s: this is a folder, and the output needs a file's name", path);
    const char *extension = path_extension(path);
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
