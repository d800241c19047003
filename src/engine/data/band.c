#include "engine/data/band.h"

#include "base/grow.h"
#include "base/numbers.h"

static size_t layer_bytes(const struct band *band)
{
    return (size_t)rect_area(band->texels) * packing_bytes(band->packing);
}

size_t band_bytes(const struct band *band)
{
    return layer_bytes(band) * (size_t)band->layers;
}

static size_t cell_bytes(const struct band *band)
{
    return layout_host_bytes(band->form.shape, band->form.layout);
}

static bool needs_repacking(const struct band *band)
{
    const struct form *form = &band->form;
    return form->layout == LAYOUT_PIXELS &&
           !packing_matches(band->packing, form->shape.type, form->shape.channels);
}

/* Where texels lie in the array, which their last blocks and words may overrun. */
static struct strip strip_of_texels(const struct band *band, struct rect texels)
{
    const struct form *form = &band->form;
    const size_t cell = cell_bytes(band), block = cell * (size_t)form->block_x;
    return (struct strip){(uint64_t)form->window.x * cell + (uint64_t)texels.x * block,
                          (size_t)texels.width * block, form->window.y + texels.y * form->block_y,
                          texels.height * form->block_y};
}

/* The part of a strip that the backing holds, in the backing's own coordinates. */
static struct strip held_part(const struct band *band, struct strip strip)
{
    const struct strip held = band->held;
    const uint64_t left = MAX(strip.left, held.left);
    const int top = MAX(strip.top, held.top);
    return (struct strip){
        left - held.left, (size_t)(MIN(strip.left + strip.bytes, held.left + held.bytes) - left),
        top - held.top, MIN(strip.rows - (top - strip.top), held.rows - (top - held.top))};
}

bool band_is_direct(const struct band *band)
{
    const struct form *form = &band->form;
    const struct backing *backing = &band->backing;
    if (form->buffer)
        return true;
    if (backing->kind != BACKING_MEMORY || needs_repacking(band) || form->block_x > 1)
        return false;
    const struct strip strip = strip_of_texels(band, band->all), held = band->held;
    if (strip.left < held.left || strip.left + strip.bytes > held.left + held.bytes ||
        strip.top < held.top ||
        (form->block_y == 1 && strip.rows > held.rows - (strip.top - held.top)))
        return false;
    const size_t cell = cell_bytes(band);
    const bool together = backing->stride == strip.bytes && form->block_y == 1;
    return (uintptr_t)backing->data % fragma_type_size(band->packing.type) == 0 &&
           (strip.rows == 1 ||
            (backing->stride % cell == 0 && backing->stride * (size_t)form->block_y < INT32_MAX &&
             (!form->fold_shift || together)));
}

struct mover {
    struct device *device;
    const struct band *band;
    const struct texture *texture;
};

static fragma_status start_moving(struct mover *mover, fragma_context *context,
                                  const struct band *band, struct texture *texture,
                                  const struct buffer *buffer)
{
    *mover = (struct mover){&context->device, band, texture};
    return texture_bind_transfer(&context->device, texture,
                                 band->upload ? GL_PIXEL_UNPACK_BUFFER : GL_PIXEL_PACK_BUFFER,
                                 buffer ? buffer->name : 0);
}

/* `at` is an address, or an offset into the buffer that is bound. */
static void move_rect(const struct mover *mover, int layer, struct rect rect, uintptr_t at,
                      int row_length)
{
    void *texels = (void *)at; /* NOLINT(performance-no-int-to-ptr) */
    if (mover->band->upload)
        texture_upload(mover->device, mover->texture, rect, texels, row_length);
    else
        texture_download(mover->device, mover->texture, layer, rect, texels, row_length);
}

/* Moves texels of one layer. Those of a folded texture lie together, on both sides. */
static void move_texels(const struct mover *mover, int layer, struct rect texels, uintptr_t at,
                        int row_length)
{
    const struct band *band = mover->band;
    const int shift = band->form.fold_shift, width = 1 << shift;
    if (!shift) {
        move_rect(mover, layer, texels, at, row_length);
        return;
    }
    int index = texels.y * band->pitch + texels.x;
    for (int left = (int)rect_area(texels); left;) {
        struct rect rect = {index & (width - 1), index >> shift, 0, 1};
        rect.width = MIN(left, width - rect.x);
        if (rect.width == width)
            rect.height = left >> shift;
        move_rect(mover, layer, rect, at, 0);
        const int moved = rect.width * rect.height;
        at += (size_t)moved * packing_bytes(band->packing);
        index += moved;
        left -= moved;
    }
}

static void move_directly(const struct mover *mover)
{
    const struct band *band = mover->band;
    const struct backing *backing = &band->backing;
    const int layers = band->form.block_y;
    const struct strip strip = held_part(band, strip_of_texels(band, band->texels));
    const size_t row_length = backing->stride / cell_bytes(band) * (size_t)layers;
    for (int layer = 0; layer < MIN(layers, strip.rows); layer++) {
        struct rect texels = band->texels;
        texels.height = divide_up(strip.rows - layer, layers);
        move_texels(mover, layer, texels,
                    (uintptr_t)backing_address(backing, strip) + (size_t)layer * backing->stride,
                    texels.height > 1 ? (int)row_length : 0);
    }
}

/* Reads the band's cells into rows without padding. A window may wrap around either edge. */
static fragma_status gather(const struct band *band, uint8_t *to, size_t stride)
{
    const struct form *form = &band->form;
    const struct rect grid = layout_grid(form->shape, form->layout), texels = band->texels;
    const size_t cell = cell_bytes(band);
    for (int down = 0; down < texels.height;) {
        const int y = (form->window.y + texels.y + down) % grid.height;
        const int rows = MIN(texels.height - down, grid.height - y);
        for (int across = 0; across < texels.width;) {
            const int x = (form->window.x + texels.x + across) % grid.width;
            const int cells = MIN(texels.width - across, grid.width - x);
            const struct strip strip =
                held_part(band, (struct strip){(uint64_t)x * cell, (size_t)cells * cell, y, rows});
            TRY(backing_read(&band->backing, strip,
                             to + (size_t)down * stride + (size_t)across * cell, stride));
            across += cells;
        }
        down += rows;
    }
    return FRAGMA_OK;
}

static fragma_status make_room(struct bounce *bounce, size_t size)
{
    return RESERVE(bounce->bytes, bounce->capacity, size);
}

/* Gives the band's texels as the driver takes them, in the context's own memory. */
static fragma_status bounce_texels(fragma_context *context, const struct band *band,
                                   const uint8_t **texels)
{
    const size_t cell = cell_bytes(band), count = (size_t)rect_area(band->texels);
    TRY(make_room(&context->bounced_rows, count * cell));
    *texels = context->bounced_rows.bytes;
    TRY(gather(band, context->bounced_rows.bytes, (size_t)band->texels.width * cell));
    if (!needs_repacking(band))
        return FRAGMA_OK;
    TRY(make_room(&context->bounced_texels, band_bytes(band)));
    packing_widen(band->packing, band->form.shape.type, band->form.shape.channels, count, *texels,
                  context->bounced_texels.bytes);
    *texels = context->bounced_texels.bytes;
    return FRAGMA_OK;
}

/* Mapped memory is only good for writing in order, which a stream's callback need not do. */
static fragma_status fill_buffer(fragma_context *context, const struct band *band,
                                 const struct buffer *buffer)
{
    const uint8_t *texels = NULL;
    if (needs_repacking(band) || band->backing.kind == BACKING_STREAM)
        TRY(bounce_texels(context, band, &texels));
    void *mapped;
    TRY(buffer_map(&context->device, buffer, band_bytes(band), &mapped));
    if (texels)
        memcpy(mapped, texels, band_bytes(band));
    const fragma_status status =
        texels ? FRAGMA_OK : gather(band, mapped, (size_t)band->texels.width * cell_bytes(band));
    TRY(buffer_unmap(&context->device, buffer));
    return status;
}

static uint8_t *first_cell(const struct band *band, const struct texture *texture)
{
    return (uint8_t *)texture->memory +
           ((size_t)band->texels.y * (size_t)band->pitch + (size_t)band->texels.x) *
               cell_bytes(band);
}

fragma_status band_upload(fragma_context *context, const struct band *band, struct texture *texture,
                          const struct buffer *buffer)
{
    if (band->form.buffer)
        return gather(band, first_cell(band, texture), (size_t)band->pitch * cell_bytes(band));
    const bool direct = !buffer && band_is_direct(band);
    const uint8_t *texels = NULL;
    if (!direct)
        TRY(buffer ? fill_buffer(context, band, buffer) : bounce_texels(context, band, &texels));
    struct mover mover;
    TRY(start_moving(&mover, context, band, texture, buffer));
    if (direct)
        move_directly(&mover);
    else
        move_texels(&mover, 0, band->texels, (uintptr_t)texels, 0);
    return device_take_error(&context->device);
}

/* Writes the first `bytes` of a row of blocks, whose words take turns among the layers. */
static void interleave(const uint8_t *texels, size_t layer_step, size_t layers, size_t bytes,
                       uint8_t *row)
{
    enum { WORD = 16 };
    const size_t words = bytes / WORD;
    for (size_t layer = 0; layer < layers; layer++) {
        const uint8_t *from = texels + layer * layer_step;
        size_t word = layer;
        for (; word < words; word += layers, from += WORD)
            memcpy(row + word * WORD, from, WORD);
        if (word == words)
            memcpy(row + word * WORD, from, bytes % WORD);
    }
}

/* Writes the first `bytes` of row `y` of the band's cells. */
static void unpack_row(const struct band *band, const uint8_t *texels, int y, size_t bytes,
                       uint8_t *row)
{
    const struct form *form = &band->form;
    const size_t layer_step = layer_bytes(band);
    texels +=
        (size_t)(y % form->block_y * form->block_x) * layer_step +
        (size_t)(y / form->block_y) * (size_t)band->texels.width * packing_bytes(band->packing);
    if (needs_repacking(band))
        packing_narrow(band->packing, form->shape.type, form->shape.channels,
                       bytes / cell_bytes(band), texels, row);
    else if (form->block_x > 1)
        interleave(texels, layer_step, (size_t)form->block_x, bytes, row);
    else
        memcpy(row, texels, bytes);
}

/* Takes the band's texels, layer after layer, to the backing. */
static fragma_status scatter(fragma_context *context, const struct band *band,
                             const uint8_t *texels)
{
    const struct backing *backing = &band->backing;
    const struct strip strip = strip_of_texels(band, band->texels);
    const struct strip part = held_part(band, strip);
    const size_t skipped = (size_t)(part.left + band->held.left - strip.left);
    const int first = part.top + band->held.top - strip.top;
    const bool in_place = backing->kind == BACKING_MEMORY && !skipped;
    const size_t stride = in_place ? backing->stride : skipped + part.bytes;
    if (!in_place)
        TRY(make_room(&context->bounced_rows, stride * (size_t)part.rows));
    uint8_t *rows = in_place ? backing_address(backing, part) : context->bounced_rows.bytes;
    for (int y = 0; y < part.rows; y++)
        unpack_row(band, texels, first + y, skipped + part.bytes, rows + (size_t)y * stride);
    return in_place ? FRAGMA_OK : backing_write(backing, part, rows + skipped, stride);
}

static void fetch_layers(const struct mover *mover, uintptr_t to)
{
    for (int layer = 0; layer < mover->band->layers; layer++)
        move_texels(mover, layer, mover->band->texels,
                    to + (size_t)layer * layer_bytes(mover->band), 0);
}

fragma_status band_download(fragma_context *context, const struct band *band,
                            struct texture *texture)
{
    struct mover mover;
    TRY(start_moving(&mover, context, band, texture, NULL));
    if (band_is_direct(band)) {
        move_directly(&mover);
        return device_check(&context->device);
    }
    TRY(make_room(&context->bounced_texels, band_bytes(band)));
    fetch_layers(&mover, (uintptr_t)context->bounced_texels.bytes);
    TRY(device_check(&context->device));
    return scatter(context, band, context->bounced_texels.bytes);
}

fragma_status band_request(fragma_context *context, const struct band *band,
                           struct texture *texture, const struct buffer *buffer)
{
    struct mover mover;
    TRY(start_moving(&mover, context, band, texture, buffer));
    fetch_layers(&mover, 0);
    return device_take_error(&context->device);
}

fragma_status band_collect(fragma_context *context, const struct band *band,
                           const struct buffer *buffer)
{
    void *texels;
    TRY(buffer_map(&context->device, buffer, band_bytes(band), &texels));
    const fragma_status status = scatter(context, band, texels);
    TRY(buffer_unmap(&context->device, buffer));
    return status;
}

fragma_status band_copy_out(const struct band *band, const struct texture *texture)
{
    const struct strip strip = strip_of_texels(band, band->texels), part = held_part(band, strip);
    return backing_write(&band->backing, part,
                         first_cell(band, texture) + (part.left + band->held.left - strip.left),
                         (size_t)band->pitch * cell_bytes(band));
}
