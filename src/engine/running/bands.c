#include "engine/running/bands.h"

#include "base/grow.h"
#include "base/numbers.h"

static struct packing packing_for(const struct transfer *transfer)
{
    const struct format *format = &transfer->surface->texture.format;
    return transfer->upload ? format->upload : format->download;
}

size_t band_texel_bytes(const struct transfer *transfer)
{
    return packing_bytes(packing_for(transfer));
}

static size_t layer_bytes(const struct transfer *transfer)
{
    return (size_t)rect_area(transfer->band) * band_texel_bytes(transfer);
}

size_t band_bytes(const struct transfer *transfer)
{
    return layer_bytes(transfer) * (size_t)transfer->surface->texture.spec.layers;
}

static size_t cell_bytes(const struct transfer *transfer)
{
    return layout_host_bytes(transfer->surface->form.shape, transfer->surface->form.layout);
}

static bool needs_repacking(const struct transfer *transfer)
{
    const struct form *form = &transfer->surface->form;
    return form->layout == LAYOUT_PIXELS &&
           !packing_matches(packing_for(transfer), form->shape.type, form->shape.channels);
}

/* Where texels lie in the array, which their last blocks and words may overrun. */
static struct strip strip_of_texels(const struct transfer *transfer, struct rect texels)
{
    const struct form *form = &transfer->surface->form;
    const size_t cell = cell_bytes(transfer), block = cell * (size_t)form->block_x;
    return (struct strip){(uint64_t)form->window.x * cell + (uint64_t)texels.x * block,
                          (size_t)texels.width * block, form->window.y + texels.y * form->block_y,
                          texels.height * form->block_y};
}

/* The part of a strip that the backing holds, in the backing's own coordinates. */
static struct strip held_part(const struct transfer *transfer, struct strip strip)
{
    const struct strip held = transfer->held;
    const uint64_t left = MAX(strip.left, held.left);
    const int top = MAX(strip.top, held.top);
    return (struct strip){
        left - held.left, (size_t)(MIN(strip.left + strip.bytes, held.left + held.bytes) - left),
        top - held.top, MIN(strip.rows - (top - strip.top), held.rows - (top - held.top))};
}

bool band_is_direct(const struct transfer *transfer)
{
    const struct form *form = &transfer->surface->form;
    const struct backing *backing = transfer->backing;
    if (form->buffer)
        return true;
    if (backing->kind != BACKING_MEMORY || needs_repacking(transfer) || form->block_x > 1)
        return false;
    const struct strip strip = strip_of_texels(transfer, transfer->texels), held = transfer->held;
    if (strip.left < held.left || strip.left + strip.bytes > held.left + held.bytes ||
        strip.top < held.top ||
        (form->block_y == 1 && strip.rows > held.rows - (strip.top - held.top)))
        return false;
    const size_t cell = cell_bytes(transfer);
    const bool together = backing->stride == strip.bytes && form->block_y == 1;
    return (uintptr_t)backing->data % fragma_type_size(packing_for(transfer).type) == 0 &&
           (strip.rows == 1 ||
            (backing->stride % cell == 0 && backing->stride * (size_t)form->block_y < INT32_MAX &&
             (!form->fold_shift || together)));
}

/* `at` is an address, or an offset into the pack buffer. */
static void move_rect(fragma_context *context, const struct transfer *transfer, int layer,
                      struct rect rect, uintptr_t at, int row_length)
{
    struct texture *texture = &transfer->surface->texture;
    void *texels = (void *)at; /* NOLINT(performance-no-int-to-ptr) */
    if (transfer->upload)
        texture_upload(&context->device, texture, rect, texels, row_length);
    else
        texture_download(&context->device, texture, layer, rect, texels, row_length);
}

/* Moves texels of one layer. Those of a folded texture lie together, on both sides. */
static void move_texels(fragma_context *context, const struct transfer *transfer, int layer,
                        struct rect texels, uintptr_t at, int row_length)
{
    const int shift = transfer->surface->form.fold_shift, width = 1 << shift;
    if (!shift) {
        move_rect(context, transfer, layer, texels, at, row_length);
        return;
    }
    int index = texels.y * transfer->surface->pitch + texels.x;
    for (int left = (int)rect_area(texels); left;) {
        struct rect rect = {index & (width - 1), index >> shift, 0, 1};
        rect.width = MIN(left, width - rect.x);
        if (rect.width == width)
            rect.height = left >> shift;
        move_rect(context, transfer, layer, rect, at, 0);
        const int moved = rect.width * rect.height;
        at += (size_t)moved * band_texel_bytes(transfer);
        index += moved;
        left -= moved;
    }
}

static void move_directly(fragma_context *context, const struct transfer *transfer)
{
    const struct backing *backing = transfer->backing;
    const int layers = transfer->surface->form.block_y;
    const struct strip strip = held_part(transfer, strip_of_texels(transfer, transfer->band));
    const size_t row_length = backing->stride / cell_bytes(transfer) * (size_t)layers;
    for (int layer = 0; layer < MIN(layers, strip.rows); layer++) {
        struct rect texels = transfer->band;
        texels.height = divide_up(strip.rows - layer, layers);
        move_texels(context, transfer, layer, texels,
                    (uintptr_t)backing_address(backing, strip) + (size_t)layer * backing->stride,
                    texels.height > 1 ? (int)row_length : 0);
    }
}

/* Reads the band's cells into rows without padding. A window may wrap around either edge. */
static fragma_status gather(const struct transfer *transfer, uint8_t *to, size_t stride)
{
    const struct form *form = &transfer->surface->form;
    const struct rect grid = layout_grid(form->shape, form->layout), band = transfer->band;
    const size_t cell = cell_bytes(transfer);
    for (int down = 0; down < band.height;) {
        const int y = (form->window.y + band.y + down) % grid.height;
        const int rows = MIN(band.height - down, grid.height - y);
        for (int across = 0; across < band.width;) {
            const int x = (form->window.x + band.x + across) % grid.width;
            const int cells = MIN(band.width - across, grid.width - x);
            const struct strip strip = held_part(
                transfer, (struct strip){(uint64_t)x * cell, (size_t)cells * cell, y, rows});
            TRY(backing_read(transfer->backing, strip,
                             to + (size_t)down * stride + (size_t)across * cell, stride));
            across += cells;
        }
        down += rows;
    }
    return FRAGMA_OK;
}

static fragma_status stage(struct staging *staging, size_t size)
{
    return RESERVE(staging->bytes, staging->capacity, size);
}

fragma_status band_upload(fragma_context *context, const struct transfer *transfer)
{
    const struct surface *surface = transfer->surface;
    const struct rect band = transfer->band;
    const size_t cell = cell_bytes(transfer), count = (size_t)rect_area(band);
    if (surface->form.buffer) {
        const size_t first = (size_t)band.y * (size_t)surface->pitch + (size_t)band.x;
        return gather(transfer, (uint8_t *)surface->texture.memory + first * cell,
                      (size_t)surface->pitch * cell);
    }
    if (band_is_direct(transfer)) {
        move_directly(context, transfer);
        return device_take_error(&context->device);
    }
    TRY(stage(&context->staged_rows, count * cell));
    uint8_t *texels = context->staged_rows.bytes;
    TRY(gather(transfer, texels, (size_t)band.width * cell));
    if (needs_repacking(transfer)) {
        TRY(stage(&context->staged_texels, band_bytes(transfer)));
        texels = context->staged_texels.bytes;
        packing_widen(packing_for(transfer), surface->form.shape.type, surface->form.shape.channels,
                      count, context->staged_rows.bytes, texels);
    }
    move_texels(context, transfer, 0, band, (uintptr_t)texels, 0);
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
static void unpack_row(const struct transfer *transfer, const uint8_t *texels, int y, size_t bytes,
                       uint8_t *row)
{
    const struct form *form = &transfer->surface->form;
    const size_t layer_step = layer_bytes(transfer);
    texels +=
        (size_t)(y % form->block_y * form->block_x) * layer_step +
        (size_t)(y / form->block_y) * (size_t)transfer->band.width * band_texel_bytes(transfer);
    if (needs_repacking(transfer))
        packing_narrow(packing_for(transfer), form->shape.type, form->shape.channels,
                       bytes / cell_bytes(transfer), texels, row);
    else if (form->block_x > 1)
        interleave(texels, layer_step, (size_t)form->block_x, bytes, row);
    else
        memcpy(row, texels, bytes);
}

/* Takes the band's texels, layer after layer, to the backing. */
static fragma_status scatter(fragma_context *context, const struct transfer *transfer,
                             const uint8_t *texels)
{
    const struct backing *backing = transfer->backing;
    const struct strip strip = strip_of_texels(transfer, transfer->band);
    const struct strip part = held_part(transfer, strip);
    const size_t skipped = (size_t)(part.left + transfer->held.left - strip.left);
    const int first = part.top + transfer->held.top - strip.top;
    const bool in_place = backing->kind == BACKING_MEMORY && !skipped;
    const size_t stride = in_place ? backing->stride : skipped + part.bytes;
    if (!in_place)
        TRY(stage(&context->staged_rows, stride * (size_t)part.rows));
    uint8_t *rows = in_place ? backing_address(backing, part) : context->staged_rows.bytes;
    for (int y = 0; y < part.rows; y++)
        unpack_row(transfer, texels, first + y, skipped + part.bytes, rows + (size_t)y * stride);
    return in_place ? FRAGMA_OK : backing_write(backing, part, rows + skipped, stride);
}

static void fetch_layers(fragma_context *context, const struct transfer *transfer, uintptr_t to)
{
    for (int layer = 0; layer < transfer->surface->texture.spec.layers; layer++)
        move_texels(context, transfer, layer, transfer->band,
                    to + (size_t)layer * layer_bytes(transfer), 0);
}

fragma_status band_download(fragma_context *context, const struct transfer *transfer)
{
    if (band_is_direct(transfer)) {
        move_directly(context, transfer);
        return device_check(&context->device);
    }
    TRY(stage(&context->staged_texels, band_bytes(transfer)));
    fetch_layers(context, transfer, (uintptr_t)context->staged_texels.bytes);
    TRY(device_check(&context->device));
    return scatter(context, transfer, context->staged_texels.bytes);
}

fragma_status band_request(fragma_context *context, struct transfer *transfer)
{
    readback_begin(&context->device, &transfer->readback, band_bytes(transfer));
    /* With no pack buffer bound, the offsets would be taken for addresses. */
    const fragma_status status = device_take_error(&context->device);
    if (!status)
        fetch_layers(context, transfer, 0);
    readback_end(&context->device);
    return status ? status : device_take_error(&context->device);
}

fragma_status band_collect(fragma_context *context, const struct transfer *transfer)
{
    struct device *device = &context->device;
    const uint8_t *texels = readback_map(device, &transfer->readback, band_bytes(transfer));
    const fragma_status status = texels ? scatter(context, transfer, texels) : FRAGMA_OK;
    const bool intact = texels && readback_unmap(device);
    TRY(device_check(device));
    return intact ? status : FAIL(FRAGMA_ERROR_DRIVER, "the driver lost a readback");
}
