#include "io/source.h"

#include "base/numbers.h"
#include "base/status.h"
#include "base/text.h"
#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum { BUFFER_BYTES = 65536 };

struct fragma_source {
    char *name;
    int descriptor;       /* -1 for memory. */
    struct bytes waiting; /* Not yet consumed: in `buffer`, or all that is left of memory. */
    uint8_t *buffer;
    uint8_t *rest; /* What source_read_rest() gave. */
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
    source->descriptor = -1;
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
    made->descriptor =
        standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (made->descriptor < 0) {
        const fragma_status status = fail_reading(made);
        fragma_source_destroy(made);
        return status;
    }
    descriptor_widen_pipe(made->descriptor);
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
        close(source->descriptor);
    free(source->name);
    free(source->buffer);
    free(source->rest);
    free(source);
}

const char *fragma_source_name(const fragma_source *source)
{
    return source ? source->name : "";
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
        const bool read = descriptor_read(source->descriptor, CURRENT_OFFSET, source->buffer + held,
                                          size - held, BUFFER_BYTES - held, &got);
        source->waiting = (struct bytes){source->buffer, held + got};
        if (!read)
            return fail_reading(source);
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
    const bool read = descriptor_read(source->descriptor, CURRENT_OFFSET, (char *)to + *got,
                                      size - *got, size - *got, &more);
    *got += more;
    return read ? FRAGMA_OK : fail_reading(source);
}

uint64_t source_bytes_left(const fragma_source *source)
{
    if (source_is_memory(source))
        return source->waiting.size;
    struct stat file;
    const off_t offset = lseek(source->descriptor, 0, SEEK_CUR);
    if (offset < 0 || fstat(source->descriptor, &file) != 0 || !S_ISREG(file.st_mode) ||
        file.st_size < offset)
        return UINT64_MAX;
    return (uint64_t)(file.st_size - offset) + source->waiting.size;
}

fragma_status source_read_rest(fragma_source *source, struct bytes *bytes)
{
    if (source_is_memory(source)) {
        *bytes = source->waiting;
        source->waiting.size = 0;
        return FRAGMA_OK;
    }
    const uint64_t left = source_bytes_left(source);
    size_t size = 0;
    for (size_t room = left < SIZE_MAX / 2 ? (size_t)left + 1 : BUFFER_BYTES;; room *= 2) {
        uint8_t *grown = realloc(source->rest, room);
        if (!grown)
            return FAIL_MEMORY();
        source->rest = grown;
        size_t got = 0;
        TRY(fragma_source_read(source, grown + size, room - size, &got));
        size += got;
        if (size < room)
            break;
    }
    *bytes = (struct bytes){source->rest, size};
    return FRAGMA_OK;
}

static fragma_status copy_to_scratch(fragma_source *source, uint64_t size, int scratch,
                                     uint64_t *copied)
{
    for (*copied = 0; *copied < size;) {
        struct bytes piece;
        TRY(source_peek(source, 1, &piece));
        if (!piece.size)
            break;
        if (!descriptor_write(scratch, CURRENT_OFFSET, piece.data, piece.size))
            return FAIL(FRAGMA_ERROR_FILE, "%s: cannot keep a copy in TMPDIR: %s", source->name,
                        strerror(errno));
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
        *offset = (uint64_t)lseek(source->descriptor, 0, SEEK_CUR) - source->waiting.size;
        *descriptor = fcntl(source->descriptor, F_DUPFD_CLOEXEC, 0);
        return *descriptor < 0 ? fail_reading(source) : FRAGMA_OK;
    }
    *offset = 0;
    *descriptor = descriptor_open_scratch();
    if (*descriptor < 0)
        return FAIL(FRAGMA_ERROR_FILE, "%s: cannot make a file in TMPDIR: %s", source->name,
                    strerror(errno));
    return copy_to_scratch(source, size, *descriptor, available);
}
