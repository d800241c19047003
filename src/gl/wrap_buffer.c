#include "gl/wrap_buffer.h"

#include "base/status.h"
#include "plan/pages.h"

#include <inttypes.h>

static fragma_status ask_size(struct device *device, GLuint name, uint64_t *size)
{
    const GladGLContext *gl = &device->gl;
    if (!gl->IsBuffer(name))
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "%u is not a buffer of the current context, or has been deleted", name);
    GLint64 bytes = 0;
    GLint access = 0;
    state_bind_buffer(&device->state, GL_PIXEL_UNPACK_BUFFER, name);
    gl->GetBufferParameteri64v(GL_PIXEL_UNPACK_BUFFER, GL_BUFFER_SIZE, &bytes);
    gl->GetBufferParameteriv(GL_PIXEL_UNPACK_BUFFER, GL_BUFFER_ACCESS_FLAGS, &access);
    if (access && !(access & GL_MAP_PERSISTENT_BIT))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "buffer %u is mapped", name);
    *size = (uint64_t)bytes;
    return FRAGMA_OK;
}

fragma_status buffer_check_wrapped(struct device *device, const struct host_range *range)
{
    uint64_t size;
    TRY(ask_size(device, range->buffer, &size));
    if (size != range->size)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "buffer %u has %" PRIu64 " bytes, not %" PRIu64
                    ": wrap it again after a change",
                    range->buffer, size, range->size);
    return FRAGMA_OK;
}

/* The elements themselves, where GL moves those as they are. Otherwise their bytes, in the largest
 * texels that fill a row. */
static struct shape choose_texels(const struct abilities *can, struct shape shape,
                                  const struct host_range *range)
{
    if (!type_is_wide(shape.type) && range->stride % shape_pixel_bytes(shape) == 0 &&
        range->offset % fragma_type_size(shape.type) == 0) {
        const struct format format = format_choose(can, shape.type, shape.channels);
        if (packing_matches(format.upload, shape.type, shape.channels) &&
            packing_matches(format.download, shape.type, shape.channels))
            return shape;
    }
    const uint64_t row = shape_row_bytes(shape), steps = row | range->stride;
    const uint64_t bytes = steps % 16 == 0 && range->offset % 4 == 0 ? 16 : steps % 4 ? 1 : 4;
    return (struct shape){row / bytes > INT32_MAX ? INT32_MAX : (int)(row / bytes), shape.height,
                          bytes == 1 ? 1 : 4, bytes == 16 ? FRAGMA_U32 : FRAGMA_U8};
}

/* Rows without padding can be folded into a texture of another width. */
static fragma_status choose_size(struct host_range *range, int max_texture, struct shape *size)
{
    *size = range->texels;
    const uint64_t area = (uint64_t)size->width * (uint64_t)size->height;
    if (range->stride == shape_row_bytes(*size) &&
        area <= (uint64_t)max_texture * (uint64_t)max_texture)
        range->fold_shift = fold_shift(size->width, size->height, max_texture, false);
    if (range->fold_shift) {
        size->width = 1 << range->fold_shift;
        size->height = (int)((area - 1) >> range->fold_shift) + 1;
    }
    if (size->width > max_texture || size->height > max_texture ||
        range->stride / shape_pixel_bytes(*size) > INT32_MAX)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "that range of buffer %u does not fit a texture of %dx%d: wrap it in parts",
                    range->buffer, max_texture, max_texture);
    return FRAGMA_OK;
}

fragma_status buffer_wrap(struct device *device, const fragma_buffer_desc *desc, int max_texture,
                          struct texture *texture)
{
    const struct shape shape = {desc->width, desc->height, desc->channels, desc->type};
    const uint64_t row = shape_row_bytes(shape), rows_before = (uint64_t)shape.height - 1;
    struct host_range range = {desc->buffer, .offset = desc->offset,
                               .stride = rows_before ? desc->stride : row};
    TRY(ask_size(device, range.buffer, &range.size));
    if (range.offset > range.size || row > range.size - range.offset ||
        rows_before > (range.size - range.offset - row) / range.stride)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "buffer %u has %" PRIu64 " bytes, too few for %s from byte %" PRIu64,
                    range.buffer, range.size, shape_name(shape).text, range.offset);
    range.end = range.offset + rows_before * range.stride + row;
    range.texels = choose_texels(&device->can, shape, &range);
    struct texture_spec spec = {GL_TEXTURE_2D, 1};
    TRY(choose_size(&range, max_texture, &spec.shape));
    TRY(texture_create(device, spec, texture));
    /* Like a wrapped texture it cannot be evicted, so it lies outside the budget. */
    texture->bytes = 0;
    texture->foreign = true;
    texture->range = range;
    texture->host.exact = true;
    texture_bind_framebuffer(device, texture, GL_DRAW_FRAMEBUFFER);
    return texture_keep_if_sound(device, texture);
}

static void move(struct device *device, const struct texture *texture, bool outward,
                 struct rect rect, uint64_t stride)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): GL takes the offset as a pointer. */
    void *offset = (void *)(uintptr_t)(texture->range.offset + (uint64_t)rect.y * stride);
    const int row_length = (int)(stride / shape_pixel_bytes(texture->spec.shape));
    if (rect_area(rect) && outward)
        texture_download(device, texture, 0, rect, offset, row_length);
    else if (rect_area(rect))
        texture_upload(device, texture, rect, offset, row_length);
}

fragma_status buffer_exchange(struct device *device, struct texture *texture, bool outward)
{
    const struct host_range *range = &texture->range;
    const int width = texture->spec.shape.width;
    const int64_t area = (int64_t)range->texels.width * range->texels.height;
    const uint64_t stride =
        range->fold_shift ? shape_row_bytes(texture->spec.shape) : range->stride;
    const int rows = (int)(area / width);
    TRY(texture_bind_transfer(
        device, texture, outward ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER, range->buffer));
    move(device, texture, outward, (struct rect){0, 0, width, rows}, stride);
    move(device, texture, outward, (struct rect){0, rows, (int)(area % width), 1}, stride);
    return device_take_error(device);
}
