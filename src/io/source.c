#include "io/source.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "os/descriptor.h"

#include <errno.h>
#include <stdlib.h>

enum { BUFFER_BYTES = 65536 };

struct fragma_source {
    char *name;
    int descriptor;       /* -1 for memory. */
    struct bytes waiting; /* Not yet consumed: in `buffer`, or all that is left of memory. */
    struct file_stamp stamp;
    uint8_t *buffer;

    /* What source_hold() took: in memory, or from `held_start` on in a file. */
    uint8_t *rest;
    struct bytes held;
    int held_descriptor;
    uint64_t held_start, held_size;
};

static fragma_status fail_reading(const fragma_source *source)
{
    return FAIL(FRAGMA_ERROR_FILE, "%s: cannot read: %s", source->name, strerror(errno));
}

static fragma_source *create_source(const char *name)
{
    fragma_source *source = calloc(1, sizeof *source);
    if (!source)
        return NULL;
    source->descriptor = source->held_descriptor = -1;
    source->name = string_copy(name);
    source->buffer = malloc(BUFFER_BYTES);
    source->waiting.data = source->buffer;
    if (source->name && source->buffer)
        return source;
    fragma_source_destroy(source);
    return NULL;
}

fragma_status fragma_source_open(const char *path, fragma_source **source)
{
    REQUIRE(source);
    *source = NULL;
    REQUIRE(path);
    const bool standard = strcmp(path, "-") == 0;
    fragma_source *made = create_source(standard ? "standard input" : path);
    if (!made)
        return FAIL_MEMORY();
    made->descriptor = standard ? os_duplicate(OS_INPUT) : os_open_to_read(path);
    if (made->descriptor < 0) {
        const fragma_status status = fail_reading(made);
        fragma_source_destroy(made);
        return status;
    }
    os_widen_pipe(made->descriptor);
    made->stamp = file_stamp_take(made->descriptor, made->name);
    *source = made;
    return FRAGMA_OK;
}

fragma_status fragma_source_open_memory(const char *name, const void *bytes, size_t size,
                                        fragma_source **source)
{
    REQUIRE(source);
    *source = NULL;
    REQUIRE(name);
    if (size)
        REQUIRE(bytes);
    *source = create_source(name);
    if (!*source)
        return FAIL_MEMORY();
    if (size)
        (*source)->waiting = (struct bytes){bytes, size};
    return FRAGMA_OK;
}

void fragma_source_destroy(fragma_source *source)
{
    if (!source)
        return;
    if (source->descriptor >= 0)
        os_close(source->descriptor);
    if (source->held_descriptor >= 0)
        os_close(source->held_descriptor);
    free(source->name);
    free(source->buffer);
    free(source->rest);
    free(source);
}

const char *fragma_source_name(const fragma_source *source)
{
    return source ? source->name : "";
}

struct file_stamp source_stamp(const fragma_source *source)
{
    return source->stamp;
}

fragma_status source_check_unchanged(const fragma_source *source)
{
    return file_stamp_check(&source->stamp, source->descriptor);
}

bool source_is_memory(const fragma_source *source)
{
    return source->descriptor < 0;
}

fragma_status source_peek(fragma_source *source, size_t size, struct bytes *bytes)
{
    const size_t held = source->waiting.size;
    if (held < size && !source_is_memory(source)) {
        memmove(source->buffer, source->waiting.data, held);
        size_t got = 0;
        const bool read = os_read(source->descriptor, CURRENT_OFFSET, source->buffer + held,
                                  size - held, BUFFER_BYTES - held, &got);
        source->waiting = (struct bytes){source->buffer, held + got};
        if (!read)
            return fail_reading(source);
        TRY(file_stamp_check_growing(&source->stamp, source->descriptor));
    }
    *bytes = source->waiting;
    return FRAGMA_OK;
}

fragma_status fragma_source_read(fragma_source *source, void *to, size_t size, size_t *got)
{
    REQUIRE(got);
    *got = 0;
    REQUIRE(source);
    REQUIRE(to);
    /* Small reads share a system call, and large ones skip the buffer. */
    const bool small = size < BUFFER_BYTES / 4;
    struct bytes waiting;
    TRY(source_peek(source, small ? size : 0, &waiting));
    *got = MIN(size, waiting.size);
    memcpy(to, waiting.data, *got);
    source->waiting = bytes_from(waiting, *got);
    if (small || source_is_memory(source))
        return FRAGMA_OK;
    size_t more = 0;
    const bool read = os_read(source->descriptor, CURRENT_OFFSET, (char *)to + *got, size - *got,
                              size - *got, &more);
    *got += more;
    return read ? file_stamp_check_growing(&source->stamp, source->descriptor)
                : fail_reading(source);
}

uint64_t source_bytes_left(const fragma_source *source)
{
    if (source_is_memory(source))
        return source->waiting.size;
    const struct os_file file = os_inspect_descriptor(source->descriptor);
    const int64_t offset = file.kind == OS_REGULAR ? os_advance(source->descriptor, 0) : -1;
    if (offset < 0 || file.size < (uint64_t)offset)
        return UINT64_MAX;
    return file.size - (uint64_t)offset + source->waiting.size;
}

/* Stops once it has more than `most`. */
static fragma_status read_rest(fragma_source *source, uint64_t most)
{
    const uint64_t left = source_bytes_left(source);
    size_t size = 0;
    for (uint64_t wanted = left == UINT64_MAX ? BUFFER_BYTES : left + 1;; wanted *= 2) {
        const size_t room = (size_t)MIN(wanted, most + 1);
        uint8_t *grown = realloc(source->rest, room);
        if (!grown)
            return FAIL_MEMORY();
        source->rest = grown;
        size_t got = 0;
        TRY(fragma_source_read(source, grown + size, room - size, &got));
        size += got;
        if (size < room || size > most)
            break;
    }
    source->held = (struct bytes){source->rest, size};
    return FRAGMA_OK;
}

static fragma_status write_scratch(const fragma_source *source, int scratch, struct bytes piece)
{
    if (os_write(scratch, CURRENT_OFFSET, piece.data, piece.size))
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_FILE, "%s: cannot keep a copy in TMPDIR: %s", source->name,
                strerror(errno));
}

static fragma_status copy_to_scratch(fragma_source *source, uint64_t size, int scratch,
                                     uint64_t *copied)
{
    TRY(write_scratch(source, scratch, source->held));
    for (*copied = source->held.size; *copied < size;) {
        struct bytes piece;
        TRY(source_peek(source, 1, &piece));
        if (!piece.size)
            break;
        TRY(write_scratch(source, scratch, piece));
        *copied += piece.size;
        source->waiting.size = 0;
    }
    return FRAGMA_OK;
}

fragma_status source_detach(fragma_source *source, uint64_t size, int *descriptor, uint64_t *offset,
                            uint64_t *available)
{
    *available = source_bytes_left(source);
    if (*available != UINT64_MAX) {
        *offset = (uint64_t)os_advance(source->descriptor, 0) - source->waiting.size;
        *descriptor = os_duplicate(source->descriptor);
        return *descriptor < 0 ? fail_reading(source) : FRAGMA_OK;
    }
    *offset = 0;
    *descriptor = os_open_scratch();
    if (*descriptor < 0)
        return FAIL(FRAGMA_ERROR_FILE, "%s: cannot make a file in TMPDIR: %s", source->name,
                    strerror(errno));
    return copy_to_scratch(source, size, *descriptor, available);
}

/* What a pipe has given so far moves from memory to the start of its copy. */
static fragma_status hold_on_disk(fragma_source *source)
{
    const fragma_status status = source_detach(source, UINT64_MAX, &source->held_descriptor,
                                               &source->held_start, &source->held_size);
    source->held.size = 0;
    free(source->rest);
    source->rest = NULL;
    return status;
}

fragma_status source_hold(fragma_source *source, uint64_t most, bool may_copy, struct bytes *bytes,
                          uint64_t *size)
{
    const uint64_t left = source_bytes_left(source);
    most = MIN(most, SIZE_MAX / 2);
    if (source_is_memory(source)) {
        source->held = source->waiting;
        source->waiting.size = 0;
    } else if (left <= most || left == UINT64_MAX) {
        TRY(read_rest(source, most));
    }
    source->held_size = source->held.size;
    const bool overflows = source->rest && source->held.size > most;
    if (overflows && !may_copy) {
        source->held.size = 0;
        source->held_size = UINT64_MAX;
    } else if (overflows || (!source_is_memory(source) && !source->rest)) {
        TRY(hold_on_disk(source));
    }
    *bytes = source->held;
    *size = source->held_size;
    return FRAGMA_OK;
}

fragma_status source_read_at(fragma_source *source, uint64_t offset, void *to, size_t size,
                             size_t *got)
{
    *got = offset < source->held_size ? (size_t)MIN(size, source->held_size - offset) : 0;
    if (*got && source->held.size)
        memcpy(to, source->held.data + offset, *got);
    else if (*got &&
             !os_read(source->held_descriptor, source->held_start + offset, to, *got, *got, got))
        return fail_reading(source);
    return FRAGMA_OK;
}
