#include "engine/running/transfer.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/system.h"

#include <math.h>

enum {
    SMALLEST_BAND = 16 << 10,
    BOUNCED_BAND = 512 << 10, /* Stays in a cache between its two copies. */
    STAGED_BAND = 4 << 20,    /* The host copies one while the bus carries the next. */
    LARGEST_BAND = 16 << 20,
    BYTES_PER_MS = 512 << 10
};

static void start(struct transfer *transfer, struct surface *surface, bool upload,
                  const struct backing *backing, struct strip held, struct rect texels)
{
    const struct texture *texture = &surface->texture;
    *transfer = (struct transfer){
        .surface = surface_retain(surface),
        .band = {.upload = upload,
                 .form = surface->form,
                 .pitch = surface->pitch,
                 .layers = texture->spec.layers,
                 .packing = upload ? texture->format.upload : texture->format.download,
                 .backing = *backing,
                 .held = held,
                 .all = texels,
                 .texels = {texels.x, texels.y, 0, 0}}};
}

void transfer_start_upload(struct transfer *transfer, const struct store *store,
                           struct surface *surface)
{
    start(transfer, surface, true, &store->backing, strip_of_all(store->shape),
          form_texels(&surface->form));
}

void transfer_start_read(struct transfer *transfer, struct task *task, struct surface *surface,
                         const struct backing *backing, struct strip held)
{
    const struct form *form = &surface->form;
    const struct rect window = form->window;
    const uint64_t cell = layout_host_bytes(form->shape, form->layout);
    const int left = MAX((int)(held.left / cell) - window.x, 0), top = MAX(held.top - window.y, 0);
    const int right = MIN((int)((held.left + held.bytes - 1) / cell) + 1 - window.x, window.width);
    const int bottom = MIN(held.top + held.rows - window.y, window.height);
    const int x = left / form->block_x, y = top / form->block_y;
    start(transfer, surface, false, backing, held,
          (struct rect){x, y, divide_up(right, form->block_x) - x,
                        divide_up(bottom, form->block_y) - y});
    transfer->task = task;
}

void transfer_start_store(struct transfer *transfer, struct task *task, struct surface *surface,
                          struct store *store)
{
    transfer_start_read(transfer, task, surface, &store->backing, strip_of_all(store->shape));
    transfer->store = store;
}

fragma_status transfer_check_source(const struct store *store)
{
    if (store->on_host || store_any_surface(store))
        return FRAGMA_OK;
    if (store->failure)
        return FAIL(store->failure, "the job that was to write an array ended with: %s",
                    fragma_status_name(store->failure));
    return FAIL(FRAGMA_ERROR_DEVICE_LOST, "an array was lost when the driver reset the device");
}

fragma_status transfer_start_fetch(struct transfer *transfer, struct task *task,
                                   struct store *store)
{
    TRY(transfer_check_source(store));
    struct store *copy = store_create(store->context, store->shape);
    const fragma_status status = copy ? store_provide_backing(copy) : FAIL_MEMORY();
    if (status) {
        store_release(&copy);
        return status;
    }
    transfer_start_read(transfer, task, store_any_surface(store), &copy->backing,
                        strip_of_all(store->shape));
    transfer->fetched = store_retain(store);
    transfer->copy = copy;
    return FRAGMA_OK;
}

void transfer_end(struct transfer *transfer)
{
    surface_release(&transfer->surface);
    store_release(&transfer->fetched);
    store_release(&transfer->copy);
}

struct outcome transfer_await(struct store *store)
{
    return store_root(store)->arriving ? WAIT : DONE;
}

/* Whether the bands go by way of the queue. A software driver would only copy them once more. */
static bool is_queued(const struct band *band, const struct queue *queue)
{
    if (!queue->context->device.can.software)
        return true;
    return !band->upload && queue->mode != RUN_BLOCKING;
}

static void choose_band(struct band *band, const struct queue *queue)
{
    double bytes = band_is_direct(band) ? LARGEST_BAND : BOUNCED_BAND;
    if (is_queued(band, queue))
        bytes = queue->mode == RUN_BLOCKING ? STAGED_BAND : LARGEST_BAND;
    if (queue->mode <= RUN_STEP)
        bytes = fmin(bytes, queue_target_ms(queue) * BYTES_PER_MS);
    bytes = fmax(fmin(bytes, (double)queue->memory / 16), SMALLEST_BAND);
    const int count = (int)(bytes / (double)packing_bytes(band->packing)) / band->layers;

    const struct rect all = band->all;
    struct rect *texels = &band->texels;
    texels->width = MIN(count, all.x + all.width - texels->x);
    texels->height = 1;
    /* A folded texture has rows together only if they are whole. */
    if (texels->width == all.width && (!band->form.fold_shift || all.width == band->pitch))
        texels->height = MIN(count / all.width, all.y + all.height - texels->y);
}

/* False after the last. */
static bool next_band(struct band *band)
{
    const struct rect all = band->all;
    struct rect *texels = &band->texels;
    texels->x += texels->width;
    if (texels->x == all.x + all.width) {
        texels->x = all.x;
        texels->y += texels->height;
    }
    return texels->y < all.y + all.height;
}

static struct outcome upload_band(struct transfer *transfer, struct queue *queue)
{
    const struct band *band = &transfer->band;
    const struct buffer *buffer = NULL;
    if (is_queued(band, queue))
        COMPLETE(queue_stage(queue, GL_PIXEL_UNPACK_BUFFER, band_bytes(band), &buffer));
    queue->worked |= band_bytes(band) > SMALLEST_BAND;
    return outcome_of(band_upload(queue->context, band, &transfer->surface->texture, buffer));
}

static struct outcome download_band(struct transfer *transfer, struct queue *queue)
{
    const struct band *band = &transfer->band;
    struct texture *texture = &transfer->surface->texture;
    if (!is_queued(band, queue)) {
        COMPLETE(queue_drain(queue)); /* Draws are checked before their results are read. */
        return outcome_of(band->form.buffer ? band_copy_out(band, texture)
                                            : band_download(queue->context, band, texture));
    }
    struct download download = {transfer->task, *band, NULL, transfer->surface, transfer->store};
    if (band->form.buffer) {
        ENSURE(queue_hold(queue, transfer->surface));
    } else {
        COMPLETE(queue_stage(queue, GL_PIXEL_PACK_BUFFER, band_bytes(band), &download.buffer));
        ENSURE(band_request(queue->context, band, texture, download.buffer));
    }
    /* A software driver has copied the band by now. A poll goes on, lest a read take many frames.
     */
    queue->worked |= queue->context->device.can.software && queue->budget_ms > 0;
    return outcome_of(queue_download(queue, &download));
}

static struct outcome move_band(struct transfer *transfer, struct queue *queue)
{
    struct band *band = &transfer->band;
    fragma_counters *counters = &queue->context->counters;
    /* The time of a transfer is no part of a draw's. */
    if (queue->open && queue->open->draw_count)
        queue_flush(queue);
    choose_band(band, queue);
    const double start_ms = os_now_ms();
    COMPLETE(band->upload ? upload_band(transfer, queue) : download_band(transfer, queue));
    if (transfer->start_ms == 0)
        transfer->start_ms = start_ms;
    *(band->upload ? &counters->uploaded_bytes : &counters->downloaded_bytes) += band_bytes(band);
    transfer->issued = !next_band(band);
    return transfer->issued ? DONE : AGAIN;
}

struct outcome transfer_advance(struct transfer *transfer, struct queue *queue)
{
    const struct band *band = &transfer->band;
    struct store *fetched = transfer->fetched;
    if (fetched && queue->mode > RUN_STEP)
        return WAIT;
    if (!transfer->issued && (band->upload || queue->mode != RUN_PREPARE))
        COMPLETE(move_band(transfer, queue));
    if (fetched) {
        COMPLETE(queue_drain(queue));
        transfer->copy->on_host = true;
        /* While this job paused, another may have fetched the store, used it up or written it. */
        if (fetched->resident[band->form.layout] == transfer->surface &&
            fetched->backing.kind == BACKING_NONE)
            store_move_backing(fetched, transfer->copy);
    }
    if (transfer->issued)
        context_trace(queue->context, band->upload ? "upload" : "download", "", transfer->start_ms,
                      os_now_ms() - transfer->start_ms);
    transfer_end(transfer);
    return DONE;
}
