#include "io/image.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "os/system.h"

#include <stdlib.h>
#include <string.h>

/* Rows start on whole texels, unless they are so short that padding would be much of the array. */
enum { ROW_ALIGNMENT = 16, SHORTEST_PADDED_ROW = 64, BLOCK = 64 };

fragma_status image_allocate(fragma_image *image, struct shape shape)
{
    TRY(shape_check(shape));
    if (shape_bytes(shape) > SIZE_MAX / 2)
        return FAIL_MEMORY();
    const size_t row = (size_t)shape_row_bytes(shape);
    image->shape = shape;
    const bool padded = row >= SHORTEST_PADDED_ROW && form_is_picture(&image->form);
    image->stride = padded ? round_up(row, ROW_ALIGNMENT) : row;
    image->data = os_allocate_aligned(image->stride * (size_t)shape.height);
    if (!image->data)
        return FAIL(FRAGMA_ERROR_MEMORY, "the host has no memory for %s", shape_name(shape).text);
    for (int y = 0; y < shape.height && image->stride > row; y++)
        memset(image_row(image, y) + row, 0, image->stride - row);
    return FRAGMA_OK;
}

void image_clear(fragma_image *image)
{
    os_free_aligned(image->data);
    if (image->close)
        image->close(image->stream);
    *image = (fragma_image){0};
}

void image_fill(fragma_image *image, const void *rows, size_t stride)
{
    for (int y = 0; y < image->shape.height; y++)
        memcpy(image_row(image, y), (const char *)rows + (size_t)y * stride,
               image_row_bytes(image));
}

static inline void copy_line(uint8_t *to, ptrdiff_t to_step, const uint8_t *from,
                             ptrdiff_t from_step, int count, size_t item_bytes)
{
    for (ptrdiff_t i = 0; i < count; i++)
        memcpy(to + i * to_step, from + i * from_step, item_bytes);
}

static void copy_items(struct grid to, struct grid from, int x, int y, int count, size_t item_bytes)
{
    uint8_t *target = to.first + x * to.step_x + y * to.step_y;
    const uint8_t *origin = from.first + x * from.step_x + y * from.step_y;
    /* Constant sizes compile to plain moves. */
    if (item_bytes == 1)
        copy_line(target, to.step_x, origin, from.step_x, count, 1);
    else if (item_bytes == 3)
        copy_line(target, to.step_x, origin, from.step_x, count, 3);
    else if (item_bytes == 4)
        copy_line(target, to.step_x, origin, from.step_x, count, 4);
    else
        copy_line(target, to.step_x, origin, from.step_x, count, item_bytes);
}

void grid_copy(struct grid to, struct grid from, int width, int height, size_t item_bytes)
{
    for (int top = 0; top < height; top += MIN(BLOCK, height - top))
        for (int left = 0; left < width; left += MIN(BLOCK, width - left))
            for (int y = top; y < top + MIN(BLOCK, height - top); y++)
                copy_items(to, from, left, y, MIN(BLOCK, width - left), item_bytes);
}

struct turn orientation_turn(int orientation)
{
    return (struct turn){
        .transpose = orientation >= 5,
        .flip_x = orientation == 2 || orientation == 3 || orientation == 6 || orientation == 7,
        .flip_y = orientation == 3 || orientation == 4 || orientation == 7 || orientation == 8,
    };
}

void fragma_image_destroy(fragma_image *image)
{
    if (image)
        image_clear(image);
    free(image);
}

static void release_image(void *image)
{
    fragma_image_destroy(image);
}

static fragma_status read_image(void *user, uint64_t offset, size_t size, void *to)
{
    const fragma_image *image = user;
    return image->read(image->stream, offset, size, to);
}

static fragma_array_desc describe_image(const fragma_image *image)
{
    fragma_array_desc desc = {
        .size = sizeof desc,
        .width = image->shape.width,
        .height = image->shape.height,
        .channels = image->shape.channels,
        .type = image->shape.type,
        .alpha = image->alpha,
        .storage = image->read ? FRAGMA_STORAGE_STREAM : FRAGMA_STORAGE_COPY,
        .data = image->data,
        .stride = image->stride,
        .read = image->read ? read_image : NULL,
        .user = (void *)image,
    };
    if (image->form.type) {
        desc.width = desc.height = desc.channels = 0;
        desc.type = image->form.type;
        desc.shape = image->form.dims.sides;
        desc.rank = image->form.dims.rank;
        desc.stride = form_is_picture(&image->form) ? desc.stride : 0;
    }
    return desc;
}

fragma_status fragma_image_get_pixels(const fragma_image *image, fragma_array_desc *pixels)
{
    REQUIRE(image);
    const fragma_array_desc described = describe_image(image);
    return WRITE_SIZED(pixels, described);
}

fragma_status fragma_image_to_array(fragma_image *image, fragma_context *context,
                                    fragma_array **array)
{
    REQUIRE(image);
    fragma_array_desc desc = describe_image(image);
    desc.release = release_image;
    if (image->data)
        desc.storage = FRAGMA_STORAGE_TAKE;
    const fragma_status status = fragma_array_create(context, &desc, array);
    if (status)
        fragma_image_destroy(image);
    return status;
}
