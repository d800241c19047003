#include "engine/running/pager.h"

#include "base/numbers.h"
#include "base/status.h"
#include "engine/running/style.h"

#include <string.h>

static struct task *task_of(const struct pager *pager, int pass)
{
    return &pager->chain.request.tasks[pass];
}

static int grid_index(const struct pager *pager, int link)
{
    return pager->chain.plan.links[link].grid;
}

static struct slot *slot_of(const struct pager *pager, int link)
{
    return &pager->chain.slots[grid_index(pager, link)];
}

static struct page_grid *grid_of(const struct pager *pager, int link)
{
    return &pager->chain.plan.grids[grid_index(pager, link)];
}

static const struct page_pass *last_pass(const struct pager *pager)
{
    return &pager->chain.plan.passes[pager->chain.plan.pass_count - 1];
}

static bool is_last_output(const struct pager *pager, const struct slot *slot)
{
    return slot->last_link >= last_pass(pager)->first_output;
}

void pager_abandon(struct pager *pager)
{
    for (int i = 0; pager->phase != PAGER_IDLE && i < pager->chain.plan.grid_count; i++)
        surface_release(&pager->chain.slots[i].surface);
    groups_release(&pager->tiler.buffers);
    pager->phase = PAGER_IDLE;
}

/* Whether a result goes into the texture that it had in the last submission, and the host may have.
 */
static bool keeps_texture(const struct pager *pager, const struct slot *slot,
                          const struct surface *resident)
{
    return pager->keeps_surfaces && slot->store->kind == STORE_OWN && !slot->store->carried &&
           !slot->internal && !resident->form.buffer;
}

static fragma_status begin(struct pager *pager, struct chain_request request)
{
    struct chain *chain = &pager->chain;
    request.longest = pager->longest_chain;
    TRY(chain_plan(chain, &request));
    for (int i = 0; i < chain->plan.grid_count; i++) {
        struct slot *slot = &chain->slots[i];
        struct surface *resident = chain->plan.grids[i].whole ? chain_resident(chain, i) : NULL;
        const bool written = slot->internal || is_last_output(pager, slot);
        list_move_to_end(&request.context->stores, &slot->store->node);
        if (resident && (!written || keeps_texture(pager, slot, resident)))
            slot->surface = surface_retain(resident);
        if (written)
            store_clear(slot->store);
    }
    pager->phase = PAGER_PAGE;
    return FRAGMA_OK;
}

static bool is_evictable(const struct store *store)
{
    bool frees = false;
    for (int layout = 0; layout < 2; layout++) {
        const struct surface *surface = store->resident[layout];
        if (surface && surface->references > 1)
            return false;
        frees |= surface && surface->texture.bytes;
    }
    return frees;
}

static bool has_room(const struct pager *pager, uint64_t bytes)
{
    const fragma_context *context = pager->queue->context;
    return context->counters.device_bytes - context->pool_bytes + bytes <= pager->queue->memory;
}

static struct outcome fetch(struct pager *pager, struct store *store)
{
    ENSURE(transfer_start_fetch(pager->transfer, task_of(pager, 0), store));
    return AGAIN;
}

/* Moves the least recently used stores to the host until `bytes` more fit. */
static struct outcome make_room(struct pager *pager, uint64_t bytes)
{
    if (has_room(pager, bytes))
        return DONE;
    private_pool_release(&pager->pool, false);
    if (pager->queue->mode <= RUN_STEP && queue_holds_surfaces(pager->queue))
        return WAIT;
    FOR_EACH (struct store, store, &pager->queue->context->stores) {
        if (has_room(pager, bytes))
            break;
        if (!is_evictable(store))
            continue;
        if (!store->on_host)
            return fetch(pager, store);
        store_drop_surfaces(store);
    }
    return DONE;
}

static struct outcome shorten_chain(struct pager *pager)
{
    if (pager->chain.plan.pass_count == 1)
        return outcome_of(chain_fail_to_fit(&pager->chain));
    pager->longest_chain = pager->chain.plan.pass_count - 1;
    pager_abandon(pager);
    return AGAIN;
}

static struct outcome begin_page(struct pager *pager)
{
    struct chain *chain = &pager->chain;
    if (!pages_lay_out(&chain->plan))
        return shorten_chain(pager);
    uint64_t missing = 0;
    pager->bytes = chain->whole_bytes;
    for (int i = 0; i < chain->plan.grid_count; i++) {
        const struct slot *slot = &chain->slots[i];
        const struct page_grid *grid = &chain->plan.grids[i];
        const bool read = !slot->internal && !is_last_output(pager, slot);
        if (grid->stored && !grid->whole && !slot->internal) /* Its pages go straight there. */
            ENSURE(store_provide_backing(slot->store));
        const bool viewed = chain_views(chain, i, grid->window);
        if (slot->surface)
            continue;
        if (read && !slot->store->on_host)
            return fetch(pager, slot->store);
        if (read || viewed)
            COMPLETE(transfer_await(slot->store));
        if (!viewed && !store_is_wrapped(slot->store))
            missing += window_bytes(grid, grid->window);
        if (!grid->whole)
            pager->bytes += window_bytes(grid, grid->window);
    }
    COMPLETE(make_room(pager, missing));
    pager->queue->context->counters.pages += chain->paged;
    pager->pass = pager->link = 0;
    pager->phase = PAGER_BIND;
    return AGAIN;
}

static fragma_status acquire(struct pager *pager, int link, bool thin)
{
    fragma_context *context = pager->queue->context;
    const struct page_grid *grid = grid_of(pager, link);
    struct slot *slot = slot_of(pager, link);
    struct form form = {slot->store->shape, slot->layout,  grid->window,
                        grid->block_x,      grid->block_y, 0,
                        grid->buffer};
    form.mipmapped = slot->store->mipmapped && grid->whole;
    form.computed = task_of(pager, pager->pass)->pass.dispatch != NULL;
    const struct rect texels = form_texels(&form);
    if (grid->buffer)
        form.block_x = form.block_y = 1;
    else if (grid->foldable)
        form.fold_shift =
            fold_shift(texels.width, texels.height, context->limits.max_texture, thin);
    if (chain_views(&pager->chain, grid_index(pager, link), grid->window))
        return surface_view(context, &slot->store->backing, form.shape, form.window,
                            &slot->surface);
    return pager->keeps_surfaces
               ? private_pool_acquire(context, &pager->pool, &form, &slot->surface)
               : surface_acquire(context, &form, &slot->surface);
}

/* Comes twice for an input that has to be uploaded: before and after. */
static struct outcome bind_input(struct pager *pager, int link)
{
    const struct chain *chain = &pager->chain;
    const int index = grid_index(pager, link);
    const bool whole = chain->plan.grids[index].whole;
    struct slot *slot = &chain->slots[index];
    struct store *store = slot->store;
    if (!slot->surface && whole && chain_resident(chain, index)) {
        slot->surface = surface_retain(store->resident[slot->layout]);
    } else if (!slot->surface) {
        ENSURE(acquire(pager, link, false));
        if (!surface_is_view(slot->surface)) {
            transfer_start_upload(pager->transfer, store, slot->surface);
            return AGAIN;
        }
    }
    if (whole && !store->resident[slot->layout])
        store->resident[slot->layout] = surface_retain(slot->surface);
    return DONE;
}

static fragma_status bind_output(struct pager *pager, const struct page_pass *pass, int link)
{
    struct slot *slot = slot_of(pager, link);
    if (slot->surface)
        return FRAGMA_OK;
    if (store_is_wrapped(slot->store)) {
        slot->surface = surface_retain(slot->store->resident[LAYOUT_PIXELS]);
        return FRAGMA_OK;
    }
    /* Packed rows are only ever fetched, so any reader can take them folded. */
    bool packed = true;
    for (int i = pass->first_output; i < pass->end_link; i++)
        packed &= slot_of(pager, i)->layout == LAYOUT_PACKED;
    return acquire(pager, link, packed);
}

static void tell_slab(const struct pager *pager, int link)
{
    int32_t *slab = pager->chain.plan.links[link].footprint.slab;
    const struct rect window = grid_of(pager, link)->window;
    if (slab)
        memcpy(slab, (int32_t[]){window.x, window.y, window.width, window.height},
               4 * sizeof *slab);
}

static struct outcome bind_pass(struct pager *pager)
{
    const struct page_pass *pass = &pager->chain.plan.passes[pager->pass];
    for (; pager->link < pass->end_link; pager->link++)
        COMPLETE(pager->link < pass->first_output
                     ? bind_input(pager, pager->link)
                     : outcome_of(bind_output(pager, pass, pager->link)));
    struct surface *surfaces[MAX_INPUTS + MAX_OUTPUTS];
    for (int i = pass->first_link; i < pass->end_link; i++) {
        surfaces[i - pass->first_link] = slot_of(pager, i)->surface;
        tell_slab(pager, i);
    }
    const struct task *task = task_of(pager, pager->pass);
    ENSURE(pass_bind(pager->queue->context, task, surfaces, task != pager->suspect,
                     &pager->tiler.pass));
    tiler_start(&pager->tiler, pass->fragments);
    style_count(&pager->tiler.pass, &pager->queue->context->counters);
    pager->phase = PAGER_DRAW;
    return AGAIN;
}

/* Has the pass run again if its input has another slab, with its output so far as an input. */
static bool go_to_next_slab(struct pager *pager, const struct page_pass *pass)
{
    const struct page_link *links = pager->chain.plan.links;
    int table = pass->first_link;
    while (table < pass->first_output && !links[table].footprint.slab)
        table++;
    if (table == pass->first_output || pager->queue->mode == RUN_PREPARE ||
        !pages_next_slab(grid_of(pager, table)))
        return false;
    surface_release(&slot_of(pager, table)->surface);
    struct slot *output = slot_of(pager, pass->first_output);
    for (int i = pass->first_link; i < pass->first_output; i++)
        if (links[i].footprint.accumulates) {
            surface_release(&slot_of(pager, i)->surface);
            slot_of(pager, i)->surface = output->surface;
            output->surface = NULL;
        }
    pager->link = pass->first_link;
    pager->phase = PAGER_BIND;
    return true;
}

static struct outcome draw_pass(struct pager *pager)
{
    const struct page_pass *pass = &pager->chain.plan.passes[pager->pass];
    const struct outcome drawn = tiler_advance(&pager->tiler, pager->queue);
    if (drawn.status == FRAGMA_ERROR_SHADER && pass_fall_back(&pager->tiler.pass)) {
        pager->phase = PAGER_BIND;
        return AGAIN;
    }
    COMPLETE(drawn);
    /* A store's memory must stay as it is while the device uses it in place. */
    for (int i = pass->first_link; i < pass->end_link; i++)
        if (surface_is_view(slot_of(pager, i)->surface))
            COMPLETE(queue_drain(pager->queue));
    if (go_to_next_slab(pager, pass))
        return AGAIN;
    for (int i = pass->first_link; i < pass->end_link; i++) {
        struct slot *slot = slot_of(pager, i);
        if (slot->last_link == i && !grid_of(pager, i)->whole && !is_last_output(pager, slot))
            surface_release(&slot->surface);
    }
    pager->phase = ++pager->pass < pager->chain.plan.pass_count ? PAGER_BIND : PAGER_STORE;
    if (pager->phase == PAGER_STORE)
        pager->link = pass->first_output;
    return AGAIN;
}

/* Starts the download of each output that has to go to the host, and then goes to the next page. */
static struct outcome store_page(struct pager *pager)
{
    while (pager->link < last_pass(pager)->end_link) {
        const bool whole = grid_of(pager, pager->link)->whole;
        struct slot *slot = slot_of(pager, pager->link++);
        if (surface_is_view(slot->surface) && !whole)
            surface_release(&slot->surface);
        if (!slot->surface || surface_is_view(slot->surface) ||
            (whole && slot->store->backing.kind == BACKING_NONE))
            continue;
        /* Only the caller can wait for pages to arrive without holding up the job. */
        if (pager->queue->mode > RUN_STEP && !store_is_external(slot->store))
            return WAIT;
        ENSURE(store_provide_backing(slot->store));
        transfer_start_store(pager->transfer, task_of(pager, pager->pass - 1), slot->surface,
                             slot->store);
        if (!whole)
            surface_release(&slot->surface);
        return AGAIN;
    }
    const bool more = pager->queue->mode != RUN_PREPARE && pages_next(&pager->chain.plan);
    pager->phase = more ? PAGER_PAGE : PAGER_FINISH;
    return AGAIN;
}

static struct outcome finish(struct pager *pager)
{
    /* Pages must have arrived, and a fault be found while its chain can still be run again. */
    if (pager->chain.paged && pager->queue->mode <= RUN_STEP)
        COMPLETE(queue_drain(pager->queue));
    if (pager->suspect)
        return outcome_of(
            FAIL(FRAGMA_ERROR_SHADER,
                 "%s: the shader reads further from its position than the reach that was stated",
                 pager->suspect->pass.shader->name));
    for (int i = last_pass(pager)->first_output; i < last_pass(pager)->end_link; i++) {
        const struct slot *slot = slot_of(pager, i);
        slot->store->on_host = slot->store->backing.kind != BACKING_NONE;
        if (slot->surface && !slot->store->resident[slot->layout])
            slot->store->resident[slot->layout] = surface_retain(slot->surface);
    }
    for (int i = 0; i < pager->chain.plan.pass_count; i++)
        task_of(pager, i)->done = true;
    pager->longest_chain = 0;
    pager_abandon(pager);
    return DONE;
}

struct outcome pager_advance(struct pager *pager, struct chain_request request)
{
    switch (pager->phase) {
    case PAGER_IDLE:
        ENSURE(begin(pager, request));
        return AGAIN;
    case PAGER_PAGE:
        return begin_page(pager);
    case PAGER_BIND:
        return bind_pass(pager);
    case PAGER_DRAW:
        return draw_pass(pager);
    case PAGER_STORE:
        return store_page(pager);
    default:
        return finish(pager);
    }
}

double pager_progress(const struct pager *pager)
{
    const struct page_plan *plan = &pager->chain.plan;
    if (pager->phase == PAGER_IDLE)
        return 0;
    double all = 0, of_page = 0;
    for (int i = 0; i < plan->pass_count; i++) {
        const double weight = task_of(pager, i)->weight;
        all += weight;
        if (pager->phase > PAGER_PAGE && i < pager->pass)
            of_page += weight;
        else if (pager->phase == PAGER_DRAW && i == pager->pass)
            of_page += weight * (double)pager->tiler.drawn / (double)pager->tiler.area;
    }
    return all * pages_done(plan) + (of_page > 0 ? of_page * pages_share(plan) : 0);
}
