#include "io/bands.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/descriptor.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The side of the squares in which an image on disk is turned. */
enum { TURNED_SIDE = 1024 };

static fragma_status fail_scratch(void)
{
    return FAIL(FRAGMA_ERROR_FILE, "cannot keep a large picture in TMPDIR: %s", strerror(errno));
}

static fragma_status read_scratch(void *user, uint64_t offset, size_t size, void *to)
{
    size_t got = 0;
    if (!os_read(*(const int *)user, offset, to, size, size, &got))
        return fail_scratch();
    memset((char *)to + got, 0, size - got);
    return FRAGMA_OK;
}

static fragma_status write_scratch(void *user, uint64_t offset, size_t size, const void *from)
{
    return os_write(*(const int *)user, offset, from, size) ? FRAGMA_OK : fail_scratch();
}

static void close_scratch(void *user)
{
    if (*(const int *)user >= 0)
        os_close(*(const int *)user);
    free(user);
}

fragma_status image_spill(fragma_image *image, struct shape shape)
{
    TRY(shape_check(shape));
    int *descriptor = malloc(sizeof *descriptor);
    if (!descriptor)
        return FAIL_MEMORY();
    image->shape = shape;
    image->read = read_scratch;
    image->write = write_scratch;
    image->close = close_scratch;
    image->stream = descriptor;
    *descriptor = os_open_scratch();
    return *descriptor < 0 ? fail_scratch() : FRAGMA_OK;
}

/* Exactly one of `to` and `from` is given. */
static fragma_status transfer(const fragma_image *image, struct rect part, uint8_t *to,
                              const uint8_t *from, size_t stride)
{
    const size_t pixel = shape_pixel_bytes(image->shape), left = (size_t)part.x * pixel;
    size_t size = (size_t)part.width * pixel;
    if (!image->data && part.width == image->shape.width && stride == size) {
        size *= (size_t)part.height;
        part.height = 1;
    }
    for (int y = 0; y < part.height; y++) {
        const uint64_t offset = (uint64_t)(part.y + y) * shape_row_bytes(image->shape) + left;
        const size_t at = (size_t)y * stride;
        if (image->data && to)
            memcpy(to + at, image_row(image, part.y + y) + left, size);
        else if (image->data)
            memcpy(image_row(image, part.y + y) + left, from + at, size);
        else
            TRY(to ? image->read(image->stream, offset, size, to + at)
                   : image->write(image->stream, offset, size, from + at));
    }
    return FRAGMA_OK;
}

fragma_status image_get(const fragma_image *image, struct rect part, uint8_t *to, size_t stride)
{
    return transfer(image, part, to, NULL, stride);
}

fragma_status image_put(const fragma_image *image, struct rect part, const uint8_t *from,
                        size_t stride)
{
    return transfer(image, part, NULL, from, stride);
}

/* Fills `part` of an upright picture from the rows of the same pixels as they were stored. */
static void turn_pixels(struct grid to, struct rect part, struct grid from, struct turn turn)
{
    if (turn.transpose)
        from = (struct grid){from.first, from.step_y, from.step_x};
    if (turn.flip_x)
        from =
            (struct grid){from.first + (part.width - 1) * from.step_x, -from.step_x, from.step_y};
    if (turn.flip_y)
        from =
            (struct grid){from.first + (part.height - 1) * from.step_y, from.step_x, -from.step_y};
    grid_copy(to, from, part.width, part.height, (size_t)to.step_x);
}

static fragma_status turn_squares(const fragma_image *upright, const fragma_image *stored,
                                  struct turn turn, struct grid to, struct grid from)
{
    const struct shape shape = upright->shape;
    for (struct rect part = {0}; part.y < shape.height; part.y += part.height)
        for (part.x = 0; part.x < shape.width; part.x += part.width) {
            part.width = MIN(TURNED_SIDE, shape.width - part.x);
            part.height = MIN(TURNED_SIDE, shape.height - part.y);
            const int x = turn.flip_x ? shape.width - part.x - part.width : part.x;
            const int y = turn.flip_y ? shape.height - part.y - part.height : part.y;
            const struct rect origin = turn.transpose
                                           ? (struct rect){y, x, part.height, part.width}
                                           : (struct rect){x, y, part.width, part.height};
            TRY(image_get(stored, origin, from.first, (size_t)from.step_y));
            turn_pixels(to, part, from, turn);
            TRY(image_put(upright, part, to.first, (size_t)to.step_y));
        }
    return FRAGMA_OK;
}

static fragma_status turn_image(const fragma_image *upright, const fragma_image *stored,
                                struct turn turn)
{
    const ptrdiff_t pixel = (ptrdiff_t)shape_pixel_bytes(stored->shape), row = TURNED_SIDE * pixel;
    if (upright->data && stored->data) {
        turn_pixels((struct grid){upright->data, pixel, (ptrdiff_t)upright->stride},
                    (struct rect){0, 0, upright->shape.width, upright->shape.height},
                    (struct grid){stored->data, pixel, (ptrdiff_t)stored->stride}, turn);
        return FRAGMA_OK;
    }
    uint8_t *squares = malloc((size_t)(row * TURNED_SIDE) * 2);
    const fragma_status status =
        squares ? turn_squares(upright, stored, turn, (struct grid){squares, pixel, row},
                               (struct grid){squares + row * TURNED_SIDE, pixel, row})
                : FAIL_MEMORY();
    free(squares);
    return status;
}

fragma_status image_orient(fragma_image *image, int orientation, bool spill)
{
    if (orientation <= 1)
        return FRAGMA_OK;
    const struct turn turn = orientation_turn(orientation);
    struct shape shape = image->shape;
    if (turn.transpose) {
        shape.width = image->shape.height;
        shape.height = image->shape.width;
    }
    fragma_image upright = {.alpha = image->alpha};
    fragma_status status = spill ? image_spill(&upright, shape) : image_allocate(&upright, shape);
    if (!status)
        status = turn_image(&upright, image, turn);
    image_clear(image);
    *image = upright;
    return status;
}

static struct rect band_rect(const struct band *band)
{
    return (struct rect){0, band->top, band->image->shape.width, band->height};
}

fragma_status band_flush(struct band *band)
{
    if (band->writes && band->height) {
        TRY(image_put(band->image, band_rect(band), band->rows, image_row_bytes(band->image)));
        band->written = MAX(band->written, band->top + band->height);
    }
    band->height = 0;
    return FRAGMA_OK;
}

static fragma_status move_band(struct band *band, int y)
{
    const size_t size = image_row_bytes(band->image), room = MAX(BAND_ROOM / size, 1);
    TRY(band_flush(band));
    if (!band->rows)
        band->rows = calloc(room, size);
    if (!band->rows)
        return FAIL_MEMORY();
    band->top = y - y % (int)room;
    band->height = MIN((int)room, band->image->shape.height - band->top);
    if (band->writes && band->top >= band->written)
        return FRAGMA_OK;
    return image_get(band->image, band_rect(band), band->rows, size);
}

fragma_status band_row(struct band *band, int y, uint8_t **row)
{
    if (band->image->data) {
        *row = image_row(band->image, y);
        return FRAGMA_OK;
    }
    if (y < band->top || y - band->top >= band->height)
        TRY(move_band(band, y));
    *row = band->rows + (size_t)(y - band->top) * image_row_bytes(band->image);
    return FRAGMA_OK;
}

void band_clear(struct band *band)
{
    free(band->rows);
    band->rows = NULL;
    band->height = 0;
}
