#include "glsl/files.h"

#include "base/status.h"
#include "glsl/embedded.h"

#define EMBEDDED_FOLDER "fragma/"

const char *embedded_text(const char *name)
{
    for (const struct embedded_shader *shader = embedded_shaders; shader->name; shader++)
        if (strcmp(shader->name, name) == 0)
            return (const char *)shader->text;
    return NULL;
}

static int find_loaded(const struct unit *unit, const char *name, bool needs_text)
{
    for (int i = 0; i < unit->file_count; i++)
        if (strcmp(unit->files[i].name, name) == 0 && (unit->files[i].text || !needs_text))
            return i;
    return -1;
}

int file_add(struct unit *unit, const char *name, const char *text)
{
    if (!text && find_loaded(unit, name, false) >= 0)
        return find_loaded(unit, name, false);
    if (unit->file_count == MAX_FILES)
        unit_fail(unit, (struct token){0}, "the shader has more than %d files", MAX_FILES);
    if (unit->status)
        return -1;
    const int index = unit->file_count++;
    /* As words, equal texts have one address, which tells a file reached by two paths. */
    unit->files[index] = (struct file){.name = word_of(unit, name)->text,
                                       .text = text ? word_of(unit, text)->text : NULL,
                                       .number = index ? -1 : unit->numbered_count++};
    if (text)
        lex_file(unit, index);
    return unit->status ? -1 : index;
}

static int read_from_disk(struct unit *unit, struct file_snapshot *snapshot, const char *path)
{
    const struct text *text = NULL;
    if (!unit->status)
        unit->status = snapshot_read(snapshot, path, &text);
    if (!unit->status)
        unit->status = text_check_plain(text, path);
    const int index = unit->status ? -1 : file_add(unit, path, text->data);
    if (index > 0)
        unit->files[index].number = unit->numbered_count++;
    return index;
}

/* `path` is "fragma/NAME". */
static int try_embedded(struct unit *unit, const char *path)
{
    const size_t prefix = strlen(EMBEDDED_FOLDER);
    const char *text = strncmp(path, EMBEDDED_FOLDER, prefix) ? NULL : embedded_text(path + prefix);
    if (!text)
        return -1;
    const char *name = word_format(unit, "<%s>", path)->text;
    const int loaded = find_loaded(unit, name, true);
    return loaded >= 0 ? loaded : file_add(unit, name, text);
}

static int try_disk(struct unit *unit, struct file_snapshot *snapshot, const char *path)
{
    const int loaded = find_loaded(unit, path, true);
    return loaded < 0 && snapshot_has(snapshot, path) ? read_from_disk(unit, snapshot, path)
                                                      : loaded;
}

static const char *without_ends(struct unit *unit, const char *name)
{
    return word_of_bytes(unit, name + 1, strlen(name) - 2)->text;
}

static bool is_bracketed(const char *name)
{
    return name[0] == '<' && name[strlen(name) - 1] == '>';
}

int file_open_root(struct unit *unit, const struct source_desc *desc)
{
    if (desc->text)
        return file_add(unit, desc->path ? desc->path : "<source>", desc->text);
    if (!desc->path) {
        unit->status = FAIL(FRAGMA_ERROR_ARGUMENT, "a shader needs a path or a text");
        return -1;
    }
    const int index =
        is_bracketed(desc->path) ? try_embedded(unit, without_ends(unit, desc->path)) : -1;
    return index >= 0 ? index : read_from_disk(unit, desc->snapshot, desc->path);
}

static bool is_absolute(const char *path)
{
    return path[0] == '/' || (path[0] && path[1] == ':');
}

const char *path_beside(struct unit *unit, const char *file, const char *path)
{
    int folder = is_absolute(path) ? 0 : (int)strlen(file);
    while (folder && !strchr("/\\", file[folder - 1]))
        folder--;
    return word_format(unit, "%.*s%s", folder, file, path)->text;
}

static int try_beside(struct unit *unit, struct file_snapshot *snapshot, const char *includer,
                      const char *path)
{
    const bool embedded = is_bracketed(includer);
    const char *joined = path_beside(unit, includer + embedded, path);
    const int index = embedded ? try_embedded(unit, joined) : -1;
    return index >= 0 ? index : try_disk(unit, snapshot, embedded ? path : joined);
}

/* Or NULL. The extension is left out, since it would make any two short names near. */
static const char *nearest_embedded(struct unit *unit, const char *name)
{
    const char *nearest = "";
    for (const struct embedded_shader *shader = embedded_shaders; shader->name; shader++)
        if (!*nearest || string_distance(shader->name, name) < string_distance(nearest, name))
            nearest = shader->name;
    const char *stem = word_of_bytes(unit, name, strcspn(name, "."))->text;
    return string_is_near(word_of_bytes(unit, nearest, strcspn(nearest, "."))->text, stem) ? nearest
                                                                                           : NULL;
}

int file_open_included(struct unit *unit, const struct source_desc *desc, int includer,
                       struct token place, const char *name)
{
    const char *path = without_ends(unit, name);
    while (strncmp(path, "./", 2) == 0)
        path += 2;
    const bool absolute = is_absolute(path);
    int index = absolute ? try_disk(unit, desc->snapshot, path) : try_embedded(unit, path);
    if (index < 0 && !absolute)
        index = try_beside(unit, desc->snapshot, unit->files[includer].name, path);
    for (const char *const *folder = desc->include_dirs; index < 0 && folder && *folder; folder++)
        index = try_disk(unit, desc->snapshot, word_format(unit, "%s/%s", *folder, path)->text);
    if (index >= 0)
        return index;
    const bool is_embedded = strncmp(path, EMBEDDED_FOLDER, strlen(EMBEDDED_FOLDER)) == 0;
    const char *nearest =
        is_embedded ? nearest_embedded(unit, path + strlen(EMBEDDED_FOLDER)) : NULL;
    if (nearest)
        unit_fail(unit, place, "there is no %s; did you mean <" EMBEDDED_FOLDER "%s>?", name,
                  nearest);
    unit_fail(unit, place, "cannot open %s, beside this file or in an include folder", name);
    return -1;
}
