#include "cli/testing/files.h"

#include "cli/interrupt.h"
#include "os/files.h"
#include "os/strings.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 1 << 16 };

static fragma_status fail_on(const char *path)
{
    return FAIL(FRAGMA_ERROR_FILE, "%s: %s", path, strerror(errno));
}

bool path_ends_with(const char *path, const char *ending)
{
    const size_t length = strlen(path), part = strlen(ending);
    return length >= part && strcasecmp(path + length - part, ending) == 0;
}

bool has_file(const struct words *files, const char *path)
{
    const struct os_file wanted = os_inspect(path);
    for (int i = 0; i < files->count; i++)
        if (os_same_file(wanted, os_inspect(files->items[i])))
            return true;
    return false;
}

static void add_file(struct words *files, const char *path)
{
    if (!has_file(files, path))
        words_add(files, format_text("%s", path));
}

static fragma_status search_folder(const char *folder, struct words *files)
{
    struct words names = {0};
    fragma_status status = words_add_folder(&names, folder) ? FRAGMA_OK : fail_on(folder);
    const bool is_here = strcmp(folder, ".") == 0;
    for (int i = 0; i < names.count && !status; i++) {
        if (names.items[i][0] == '.')
            continue;
        char *path = format_text("%s%s%s", is_here ? "" : folder,
                                 is_here || !*os_base_name(folder) ? "" : "/", names.items[i]);
        if (os_inspect_link(path).kind == OS_FOLDER)
            status = search_folder(path, files);
        else if (path_ends_with(path, SHADER_TESTS_ENDING) ||
                 path_ends_with(path, GOLDEN_TESTS_ENDING))
            add_file(files, path);
        free(path);
    }
    words_free_all(&names);
    return status;
}

fragma_status find_test_files(const char *path, struct words *files)
{
    const enum os_kind kind = os_inspect(path).kind;
    if (kind == OS_MISSING)
        return fail_on(path);
    if (kind == OS_FOLDER)
        return search_folder(path, files);
    add_file(files, path);
    return FRAGMA_OK;
}

fragma_status read_whole_file(const char *path, struct bytes *bytes)
{
    fragma_source *source;
    *bytes = (struct bytes){0};
    TRY(fragma_source_open(path, &source));
    fragma_status status = FRAGMA_OK;
    for (size_t room = 0, got = 0; !status && got == room; bytes->size += got) {
        room = bytes->size + CHUNK_BYTES;
        bytes->data = reallocate(bytes->data, bytes->size + room + 1);
        got = 0;
        status = fragma_source_read(source, bytes->data + bytes->size, room, &got);
    }
    bytes->data[bytes->size] = 0;
    fragma_source_destroy(source);
    return status;
}

static fragma_status commit(struct session *session, fragma_sink *sink, fragma_status status)
{
    if (!status)
        status = fragma_sink_commit(sink);
    session_release(session, sink);
    return status;
}

fragma_status write_whole_file(struct session *session, const char *path, const void *data,
                               size_t size)
{
    fragma_sink *sink;
    TRY(session_open_sink(session, path, &sink));
    return commit(session, sink, fragma_sink_write(sink, data, size));
}

static fragma_status pour(fragma_source *source, fragma_sink *sink)
{
    char chunk[CHUNK_BYTES];
    for (size_t got = sizeof chunk; got == sizeof chunk;) {
        TRY(fragma_source_read(source, chunk, sizeof chunk, &got));
        TRY(fragma_sink_write(sink, chunk, got));
    }
    return FRAGMA_OK;
}

fragma_status copy_file(struct session *session, const char *from, const char *to)
{
    fragma_source *source;
    fragma_sink *sink;
    TRY(fragma_source_open(from, &source));
    fragma_status status = session_open_sink(session, to, &sink);
    if (!status)
        status = commit(session, sink, pour(source, sink));
    fragma_source_destroy(source);
    return status;
}

fragma_status scratch_open(char **folder)
{
    if (os_make_temporary_folder(folder)) {
        interrupt_track(NULL, *folder, 1);
        return FRAGMA_OK;
    }
    if (!*folder)
        exit_out_of_memory();
    const fragma_status status = fail_on(*folder);
    free(*folder);
    *folder = NULL;
    return status;
}

void scratch_close(char *folder)
{
    if (!folder)
        return;
    (void)remove_temporary(folder);
    interrupt_track(NULL, folder, 0);
    free(folder);
}
