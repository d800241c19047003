#include "engine/running/job.h"

#include "base/numbers.h"
#include "base/os.h"
#include "base/status.h"
#include "engine/running/bands.h"

#include <math.h>

enum {
    SMALLEST_BAND = 16 << 10,
    STAGED_BAND = 512 << 10, /* Stays in a cache between its two copies. */
    LARGEST_BAND = 16 << 20,
    BYTES_PER_MS = 512 << 10
};

static void start(fragma_job *job, struct surface *surface, const struct backing *backing,
                  struct strip held, struct rect texels)
{
    struct transfer *transfer = &job->transfer;
    *transfer = (struct transfer){.surface = surface_retain(surface),
                                  .backing = backing,
                                  .held = held,
                                  .texels = texels,
                                  .band = {texels.x, texels.y, 0, 0},
                                  .readback = transfer->readback};
}

void transfer_start_upload(fragma_job *job, const struct store *store, struct surface *surface)
{
    const struct strip all = strip_of_all(store->shape);
    start(job, surface, &store->backing, all, form_texels(&surface->form));
    job->transfer.upload = true;
}

void transfer_start_download(fragma_job *job, struct surface *surface,
                             const struct backing *backing, struct strip held)
{
    const struct form *form = &surface->form;
    const struct rect window = form->window;
    const uint64_t cell = layout_host_bytes(form->shape, form->layout);
    const int left = MAX((int)(held.left / cell) - window.x, 0), top = MAX(held.top - window.y, 0);
    const int right = MIN((int)((held.left + held.bytes - 1) / cell) + 1 - window.x, window.width);
    const int bottom = MIN(held.top + held.rows - window.y, window.height);
    const int x = left / form->block_x, y = top / form->block_y;
    start(job, surface, backing, held,
          (struct rect){x, y, divide_up(right, form->block_x) - x,
                        divide_up(bottom, form->block_y) - y});
}

fragma_status transfer_start_fetch(fragma_job *job, struct store *store)
{
    struct surface *surface = store_any_surface(store);
    if (!surface)
        return FAIL(FRAGMA_ERROR_DEVICE_LOST, "an array was lost when the driver reset the device");
    TRY(store_provide_backing(store));
    transfer_start_download(job, surface, &store->backing, strip_of_all(store->shape));
    job->transfer.arrival = store_retain(store);
    return FRAGMA_OK;
}

void transfer_end(fragma_job *job)
{
    surface_release(&job->transfer.surface);
    store_release(&job->transfer.arrival);
}

static void choose_band(fragma_job *job)
{
    struct transfer *transfer = &job->transfer;
    const struct surface *surface = transfer->surface;
    const struct rect texels = transfer->texels;
    const bool staged =
        !band_is_direct(transfer) || (!transfer->upload && isfinite(job->budget_ms));
    double bytes = fmin(job_target_ms(job) * BYTES_PER_MS, staged ? STAGED_BAND : LARGEST_BAND);
    bytes = fmax(fmin(bytes, (double)job->memory / 16), SMALLEST_BAND);
    const int count =
        (int)(bytes / (double)band_texel_bytes(transfer)) / surface->texture.spec.layers;

    struct rect *band = &transfer->band;
    band->width = MIN(count, texels.x + texels.width - band->x);
    band->height = 1;
    /* A folded texture has rows together only if they are whole. */
    if (band->width == texels.width &&
        (!surface->form.fold_shift || texels.width == surface->pitch))
        band->height = MIN(count / texels.width, texels.y + texels.height - band->y);
}

/* False after the last. */
static bool next_band(struct transfer *transfer)
{
    const struct rect texels = transfer->texels;
    struct rect *band = &transfer->band;
    band->x += band->width;
    if (band->x == texels.x + texels.width) {
        band->x = texels.x;
        band->y += band->height;
    }
    return band->y < texels.y + texels.height;
}

/* Sets `*moved` unless the band is still on its way. */
static fragma_status move_band(fragma_job *job, bool *moved)
{
    struct transfer *transfer = &job->transfer;
    *moved = true;
    if (transfer->band_is_fetched) {
        transfer->band_is_fetched = false;
        return band_collect(job->context, transfer);
    }
    choose_band(job);
    if (transfer->upload)
        return band_upload(job->context, transfer);
    if (!isfinite(job->budget_ms))
        return band_download(job->context, transfer);
    *moved = false;
    transfer->band_is_fetched = true;
    TRY(band_request(job->context, transfer));
    submission_close(job);
    return FRAGMA_OK;
}

/* While this job paused, the one that owns the store may have used it up or written it again. */
static bool is_overtaken(const struct transfer *transfer)
{
    const struct store *store = transfer->arrival;
    return store && store->resident[transfer->surface->form.layout] != transfer->surface;
}

fragma_status transfer_advance(fragma_job *job)
{
    /* Draws must be checked before their results are read, and their time is not the transfer's. */
    if (submission_drain(job))
        return FRAGMA_OK;
    struct transfer *transfer = &job->transfer;
    fragma_context *context = job->context;
    if (is_overtaken(transfer)) {
        transfer_end(job);
        return FRAGMA_OK;
    }
    if (transfer->start_ms == 0)
        transfer->start_ms = os_now_ms();
    job->worked = true;
    bool moved;
    TRY(move_band(job, &moved));
    if (!moved)
        return FRAGMA_OK;
    *(transfer->upload ? &context->counters.uploaded_bytes : &context->counters.downloaded_bytes) +=
        band_bytes(transfer);
    if (next_band(transfer))
        return FRAGMA_OK;
    context_trace(context, transfer->upload ? "upload" : "download", "", transfer->start_ms,
                  os_now_ms() - transfer->start_ms);
    if (transfer->arrival)
        transfer->arrival->on_host = true;
    transfer_end(job);
    return FRAGMA_OK;
}
