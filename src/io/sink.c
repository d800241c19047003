#include "io/sink.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "base/text.h"
#include "os/descriptor.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { BUFFER_BYTES = 65536, MOST_LINKS = 40, NAME_ATTEMPTS = 100 };

struct fragma_sink {
    fragma_sink_desc options;
    char *name;
    char *place;     /* The path with its links followed. */
    char *temporary; /* NULL where the output is written directly. */
    char *aside;     /* Where the replaced file waited until all of a commit's files were moved. */
    bool is_moved;
    int descriptor;
    int scratch; /* -1 until a direct output is written out of order. */
    int error;   /* The errno of the first failure. */
    size_t buffered;
    char buffer[BUFFER_BYTES];
};

/* Latches errno unless `succeeded`, and reports the first failure. */
static fragma_status check(fragma_sink *sink, bool succeeded)
{
    if (!succeeded && !sink->error)
        sink->error = errno ? errno : EIO;
    if (!sink->error)
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_FILE, "%s: cannot write: %s", sink->name, strerror(sink->error));
}

static int folder_length(const char *path)
{
    return (int)(os_base_name(path) - path);
}

/* The descriptor of this process that a path names, or -1. Opening such a path anew would truncate
 * a file that the shell is appending to. */
static int named_descriptor(const char *path)
{
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0)
        return OS_OUTPUT;
    if (strcmp(path, "/dev/stderr") == 0)
        return OS_ERRORS;
    const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < COUNT_OF(folders) && !OS_IS_WINDOWS; i++) {
        if (strncmp(path, folders[i], strlen(folders[i])) != 0)
            continue;
        const char *digits = path + strlen(folders[i]);
        char *end = NULL;
        const long number = strtol(digits, &end, 10);
        if (end != digits && !*end && number >= 0 && number <= INT_MAX)
            return (int)number;
    }
    return -1;
}

/* Follows links, even to a file that does not exist yet. */
static bool find_place(fragma_sink *sink, const char *path)
{
    sink->place = string_copy(path);
    for (int links = 0; sink->place && links < MOST_LINKS; links++) {
        char *target = named_descriptor(sink->place) >= 0 ? NULL : os_read_link(sink->place);
        if (!target)
            return true;
        struct text next = {0};
        text_append(&next, sink->place,
                    os_is_absolute(target) ? 0 : (size_t)folder_length(sink->place));
        text_add(&next, target);
        free(target);
        free(sink->place);
        sink->place = text_take(&next);
    }
    errno = sink->place ? ELOOP : ENOMEM;
    return false;
}

static void forget_temporary(fragma_sink *sink)
{
    const int error = errno;
    if (sink->options.temporary)
        sink->options.temporary(sink->options.user, sink->temporary, 0);
    free(sink->temporary);
    sink->temporary = NULL;
    errno = error;
}

/* Not mkstemp(): the name must be known before the file exists, and the mode follow the umask. */
static bool open_temporary(fragma_sink *sink, const char *model)
{
    for (unsigned attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        const uint64_t salt = (uint64_t)(os_now_ms() * 1e6) + (uintptr_t)sink + attempt;
        struct text name = {0};
        text_format(&name, "%.*s.fragma-%ld-%08x.part", folder_length(sink->place), sink->place,
                    os_process_number(), (unsigned)salt);
        sink->temporary = text_take(&name);
        if (!sink->temporary)
            return false;
        if (sink->options.temporary)
            sink->options.temporary(sink->options.user, sink->temporary, 1);
        /* Only after the callback, which may hold back a program that is being interrupted. */
        if (os_make_folders_for(sink->place, false))
            sink->descriptor = os_create(sink->temporary, model);
        if (sink->descriptor >= 0)
            return true;
        forget_temporary(sink);
        if (errno != EEXIST)
            break;
    }
    return false;
}

static bool open_output(fragma_sink *sink, const char *path)
{
    if (!find_place(sink, path))
        return false;
    const int named = named_descriptor(sink->place);
    if (named >= 0) {
        sink->descriptor = os_duplicate(named);
        return sink->descriptor >= 0;
    }
    const enum os_kind old = os_inspect(path).kind;
    if (old == OS_MISSING) {
        if (errno == ENOENT && *path && !sink->place[folder_length(sink->place)])
            errno = EISDIR;
        return errno == ENOENT && *path && open_temporary(sink, NULL);
    }
    if (old == OS_REGULAR)
        return os_may_write(sink->place) && open_temporary(sink, sink->place);
    sink->descriptor = os_open_to_write(path);
    return sink->descriptor >= 0;
}

fragma_status fragma_sink_open(const char *path, const fragma_sink_desc *desc, fragma_sink **sink)
{
    REQUIRE(sink);
    *sink = NULL;
    REQUIRE(path);
    fragma_sink_desc options;
    TRY(READ_DESC(options, desc));
    fragma_sink *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->options = options;
    made->descriptor = made->scratch = -1;
    made->name = string_copy(strcmp(path, "-") == 0 ? "standard output" : path);
    const fragma_status status = made->name ? check(made, open_output(made, path)) : FAIL_MEMORY();
    if (status) {
        fragma_sink_destroy(made);
        return status;
    }
    os_widen_pipe(made->descriptor);
    *sink = made;
    return FRAGMA_OK;
}

const char *fragma_sink_name(const fragma_sink *sink)
{
    return sink ? sink->name : "";
}

static fragma_status check_open(fragma_sink *sink)
{
    TRY(check(sink, true));
    if (sink->descriptor < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has already been committed", sink->name);
    return FRAGMA_OK;
}

fragma_status fragma_sink_flush(fragma_sink *sink)
{
    REQUIRE(sink);
    TRY(check_open(sink));
    const size_t size = sink->buffered;
    sink->buffered = 0;
    return check(sink, os_write(sink->descriptor, CURRENT_OFFSET, sink->buffer, size));
}

fragma_status fragma_sink_write(fragma_sink *sink, const void *bytes, size_t size)
{
    REQUIRE(sink);
    TRY(check_open(sink));
    if (!size)
        return FRAGMA_OK;
    REQUIRE(bytes);
    if (size > BUFFER_BYTES - sink->buffered)
        TRY(fragma_sink_flush(sink));
    if (size >= BUFFER_BYTES)
        return check(sink, os_write(sink->descriptor, CURRENT_OFFSET, bytes, size));
    memcpy(sink->buffer + sink->buffered, bytes, size);
    sink->buffered += size;
    return FRAGMA_OK;
}

static fragma_status get_seekable(fragma_sink *sink, int *descriptor)
{
    TRY(check_open(sink));
    if (!sink->temporary && sink->scratch < 0)
        sink->scratch = os_open_scratch();
    *descriptor = sink->temporary ? sink->descriptor : sink->scratch;
    if (*descriptor >= 0 || sink->error)
        return check(sink, true);
    sink->error = errno;
    return FAIL(FRAGMA_ERROR_FILE, "%s: cannot make a file in TMPDIR: %s", sink->name,
                strerror(sink->error));
}

fragma_status sink_write_at(fragma_sink *sink, uint64_t offset, const void *bytes, size_t size)
{
    int descriptor = -1;
    TRY(get_seekable(sink, &descriptor));
    return check(sink, os_write(descriptor, offset, bytes, size));
}

fragma_status sink_read_at(fragma_sink *sink, uint64_t offset, void *to, size_t size)
{
    int descriptor = -1;
    size_t got = 0;
    TRY(get_seekable(sink, &descriptor));
    TRY(check(sink, os_read(descriptor, offset, to, size, size, &got)));
    memset((char *)to + got, 0, size - got);
    return FRAGMA_OK;
}

static fragma_status pass_on_scratch(fragma_sink *sink)
{
    for (uint64_t offset = 0;; offset += BUFFER_BYTES) {
        TRY(check(sink, os_read(sink->scratch, offset, sink->buffer, BUFFER_BYTES, BUFFER_BYTES,
                                &sink->buffered)));
        if (!sink->buffered)
            return FRAGMA_OK;
        TRY(fragma_sink_flush(sink));
    }
}

static fragma_status finish_writing(fragma_sink *sink)
{
    TRY(fragma_sink_flush(sink));
    if (sink->scratch >= 0)
        TRY(pass_on_scratch(sink));
    /* Network file systems report a full disk only here. */
    const bool closed = os_close(sink->descriptor);
    sink->descriptor = -1;
    return check(sink, closed);
}

/* Keeps the file that is about to be replaced, if there is one. */
static fragma_status set_aside(fragma_sink *sink)
{
    const enum os_kind old = os_inspect_link(sink->place).kind;
    if (old == OS_MISSING || old == OS_FOLDER)
        return FRAGMA_OK;
    struct text name = {0};
    text_format(&name, "%s.old", sink->temporary);
    char *aside = text_take(&name);
    const fragma_status status = aside ? check(sink, os_rename(sink->place, aside)) : FAIL_MEMORY();
    if (status)
        free(aside);
    else
        sink->aside = aside;
    return status;
}

static fragma_status move_into_place(fragma_sink *sink, bool may_be_undone)
{
    if (!sink->temporary)
        return FRAGMA_OK;
    if (may_be_undone)
        TRY(set_aside(sink));
    TRY(check(sink, os_rename(sink->temporary, sink->place)));
    sink->is_moved = true;
    forget_temporary(sink);
    return FRAGMA_OK;
}

static void undo_move(fragma_sink *sink)
{
    if (sink->aside && !os_rename(sink->aside, sink->place))
        fragma_fail(FRAGMA_ERROR_FILE, "%s; what was %s is now %s", fragma_last_error(), sink->name,
                    sink->aside);
    else if (!sink->aside && sink->is_moved)
        os_remove_file(sink->place);
}

fragma_status fragma_sink_commit_all(fragma_sink *const *sinks, size_t count)
{
    if (count)
        REQUIRE(sinks);
    for (size_t i = 0; i < count; i++)
        TRY(finish_writing(sinks[i]));
    fragma_status status = FRAGMA_OK;
    for (size_t i = 0; i < count && !status; i++)
        status = move_into_place(sinks[i], i + 1 < count);
    for (size_t i = count; i-- > 0;) {
        if (status)
            undo_move(sinks[i]);
        else if (sinks[i]->aside)
            os_remove_file(sinks[i]->aside);
    }
    return status;
}

fragma_status fragma_sink_commit(fragma_sink *sink)
{
    return fragma_sink_commit_all(&sink, 1);
}

void fragma_sink_destroy(fragma_sink *sink)
{
    if (!sink)
        return;
    if (sink->descriptor >= 0)
        os_close(sink->descriptor);
    if (sink->scratch >= 0)
        os_close(sink->scratch);
    if (sink->temporary) {
        os_remove_file(sink->temporary);
        forget_temporary(sink);
    }
    free(sink->aside);
    free(sink->name);
    free(sink->place);
    free(sink);
}
