#include "engine/data/backing.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/files.h"

#include <errno.h>
#include <string.h>

/* Padding shorter rows would waste too much. */
enum { SHORTEST_PADDED_ROW = 128 };

struct strip strip_of(struct shape shape, struct rect rect)
{
    const size_t pixel = shape_pixel_bytes(shape);
    return (struct strip){(uint64_t)rect.x * pixel, (size_t)rect.width * pixel, rect.y,
                          rect.height};
}

struct strip strip_of_all(struct shape shape)
{
    return strip_of(shape, (struct rect){0, 0, shape.width, shape.height});
}

fragma_status check_stride(size_t stride, struct shape shape)
{
    size_t size;
    if (stride &&
        (stride < shape_row_bytes(shape) || !multiply_sizes(stride, (size_t)shape.height, &size)))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a stride of %zu bytes does not suit rows of %s", stride,
                    shape_name(shape).text);
    return FRAGMA_OK;
}

bool backing_pads_rows(struct shape shape)
{
    const uint64_t row = shape_row_bytes(shape);
    return shape.height > 1 && row >= SHORTEST_PADDED_ROW && row % 16 != 0;
}

fragma_status backing_allocate(struct backing *backing, struct shape shape, bool padded)
{
    const uint64_t row = shape_row_bytes(shape);
    padded = padded && backing_pads_rows(shape);
    const size_t stride = padded ? round_up((size_t)row, 16) : (size_t)row;
    size_t size;
    void *data = row <= SIZE_MAX / 2 && multiply_sizes(stride, (size_t)shape.height, &size)
                     ? os_allocate_aligned(size)
                     : NULL;
    if (!data)
        return FAIL(FRAGMA_ERROR_MEMORY, "the host has no memory for %s", shape_name(shape).text);
    *backing = (struct backing){.kind = BACKING_MEMORY,
                                .row_bytes = row,
                                .data = data,
                                .stride = stride,
                                .release = os_free_aligned,
                                .user = data};
    return FRAGMA_OK;
}

static fragma_status fail_temporary(const char *verb)
{
    return FAIL(FRAGMA_ERROR_FILE, "cannot %s a temporary file (TMPDIR names their folder): %s",
                verb, strerror(errno)); /* NOLINT(concurrency-mt-unsafe) */
}

static fragma_status read_file(void *file, uint64_t offset, size_t size, void *to)
{
    return os_seek_stream(file, offset) && fread(to, 1, size, file) == size
               ? FRAGMA_OK
               : fail_temporary("read");
}

static fragma_status write_file(void *file, uint64_t offset, size_t size, const void *from)
{
    return os_seek_stream(file, offset) && fwrite(from, 1, size, file) == size && !fflush(file)
               ? FRAGMA_OK
               : fail_temporary("write");
}

static void close_file(void *file)
{
    (void)fclose(file);
}

fragma_status backing_open_temporary(struct backing *backing, struct shape shape)
{
    FILE *file = os_temporary_stream();
    if (!file)
        return fail_temporary("create");
    *backing = (struct backing){.kind = BACKING_STREAM,
                                .row_bytes = shape_row_bytes(shape),
                                .read = read_file,
                                .write = write_file,
                                .release = close_file,
                                .user = file};
    return FRAGMA_OK;
}

void backing_release(struct backing *backing)
{
    if (backing->release)
        backing->release(backing->user);
    *backing = (struct backing){0};
}

uint8_t *backing_address(const struct backing *backing, struct strip strip)
{
    return backing->data + (size_t)strip.top * backing->stride + strip.left;
}

/* The rows of a strip that lie together on both sides, so that one call moves them. */
static int rows_at_once(const struct backing *backing, struct strip strip, size_t stride)
{
    const uint64_t own = backing->kind == BACKING_MEMORY ? backing->stride : backing->row_bytes;
    return strip.bytes == own && stride == own ? strip.rows : 1;
}

static uint64_t offset_of(const struct backing *backing, struct strip strip)
{
    return (uint64_t)strip.top * backing->row_bytes + strip.left;
}

fragma_status backing_read(const struct backing *backing, struct strip strip, void *to,
                           size_t stride)
{
    if (backing->kind == BACKING_STREAM && !backing->read)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the array's stream has no read callback");
    const int step = rows_at_once(backing, strip, stride);
    const size_t size = strip.bytes * (size_t)step;
    for (int row = 0; row < strip.rows; row += step, strip.top += step) {
        uint8_t *at = (uint8_t *)to + (size_t)row * stride;
        if (backing->kind == BACKING_MEMORY)
            memcpy(at, backing_address(backing, strip), size);
        else if (backing->kind == BACKING_STREAM)
            TRY(backing->read(backing->user, offset_of(backing, strip), size, at));
        else
            memset(at, 0, size);
    }
    return FRAGMA_OK;
}

fragma_status backing_write(const struct backing *backing, struct strip strip, const void *from,
                            size_t stride)
{
    if (backing->kind != BACKING_MEMORY && !backing->write)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the array's stream has no write callback");
    const int step = rows_at_once(backing, strip, stride);
    const size_t size = strip.bytes * (size_t)step;
    for (int row = 0; row < strip.rows; row += step, strip.top += step) {
        const uint8_t *at = (const uint8_t *)from + (size_t)row * stride;
        if (backing->kind == BACKING_MEMORY)
            memcpy(backing_address(backing, strip), at, size);
        else
            TRY(backing->write(backing->user, offset_of(backing, strip), size, at));
    }
    return FRAGMA_OK;
}
