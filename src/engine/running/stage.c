#include "engine/running/chain.h"

#include "base/numbers.h"
#include "base/status.h"

#include <stdlib.h>

static struct task *task_of(const fragma_job *job, int pass)
{
    return &job->tasks[job->current + (size_t)pass];
}

static struct slot *slot_of(const struct stage *stage, int link)
{
    return &stage->slots[stage->plan.links[link].grid];
}

static struct page_grid *grid_of(const struct stage *stage, int link)
{
    return &stage->plan.grids[stage->plan.links[link].grid];
}

static const struct page_pass *last_pass(const struct stage *stage)
{
    return &stage->plan.passes[stage->plan.pass_count - 1];
}

static bool is_last_output(const struct stage *stage, const struct slot *slot)
{
    return slot->last_link >= last_pass(stage)->first_output;
}

void stage_abandon(fragma_job *job)
{
    struct stage *stage = &job->stage;
    for (int i = 0; stage->phase != STAGE_IDLE && i < stage->plan.grid_count; i++)
        surface_release(&stage->slots[i].surface);
    stage->phase = STAGE_IDLE;
    job->tiler.task = NULL;
}

void stage_free(struct stage *stage)
{
    free(stage->plan.passes);
    free(stage->plan.links);
    free(stage->plan.grids);
    free(stage->slots);
    *stage = (struct stage){0};
}

static fragma_status begin(fragma_job *job)
{
    struct stage *stage = &job->stage;
    TRY(chain_plan(job));
    for (int i = 0; i < stage->plan.grid_count; i++) {
        struct slot *slot = &stage->slots[i];
        struct surface *resident = chain_resident(slot, &stage->plan.grids[i]);
        list_move_to_end(&job->context->stores, &slot->store->node);
        if (slot->internal || is_last_output(stage, slot))
            store_clear(slot->store);
        else if (resident && stage->plan.grids[i].whole)
            slot->surface = surface_retain(resident);
    }
    job->started = MAX(job->started, job->current + (size_t)stage->plan.pass_count);
    stage->phase = STAGE_PAGE;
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

/* Moves the least recently used stores to the host until `bytes` more fit. May start a transfer. */
static fragma_status make_room(fragma_job *job, uint64_t bytes)
{
    fragma_context *context = job->context;
    FOR_EACH (struct store, store, &context->stores) {
        if (context->counters.device_bytes - context->pool_bytes + bytes <= job->memory)
            break;
        if (!is_evictable(store))
            continue;
        if (!store->on_host)
            return transfer_start_fetch(job, store);
        store_drop_surfaces(store);
    }
    return FRAGMA_OK;
}

static fragma_status shorten_chain(fragma_job *job)
{
    if (job->stage.plan.pass_count == 1)
        return chain_fail_to_fit(job);
    job->stage.longest_chain = job->stage.plan.pass_count - 1;
    stage_abandon(job);
    return FRAGMA_OK;
}

static fragma_status begin_page(fragma_job *job)
{
    struct stage *stage = &job->stage;
    if (!pages_lay_out(&stage->plan))
        return shorten_chain(job);
    uint64_t missing = 0;
    stage->bytes = stage->whole_bytes;
    for (int i = 0; i < stage->plan.grid_count; i++) {
        const struct slot *slot = &stage->slots[i];
        const struct page_grid *grid = &stage->plan.grids[i];
        if (slot->surface)
            continue;
        if (!slot->internal && !is_last_output(stage, slot) && !slot->store->on_host)
            return transfer_start_fetch(job, slot->store);
        if (!grid->whole || !chain_views(job, slot, grid))
            missing += window_bytes(grid, grid->window);
        if (!grid->whole)
            stage->bytes += window_bytes(grid, grid->window);
    }
    TRY(make_room(job, missing));
    if (job->transfer.surface)
        return FRAGMA_OK;
    job->context->counters.pages += stage->paged;
    stage->pass = stage->link = 0;
    stage->phase = STAGE_BIND;
    return FRAGMA_OK;
}

static fragma_status acquire(fragma_job *job, int link, bool thin)
{
    const struct page_grid *grid = grid_of(&job->stage, link);
    struct slot *slot = slot_of(&job->stage, link);
    struct form form = {slot->store->shape, slot->layout,  grid->window,
                        grid->block_x,      grid->block_y, 0,
                        grid->buffer};
    const struct rect texels = form_texels(&form);
    if (grid->foldable && !grid->buffer)
        form.fold_shift =
            fold_shift(texels.width, texels.height, job->context->limits.max_texture, thin);
    return surface_acquire(job->context, &form, &slot->surface);
}

/* Comes twice for an input that has to be uploaded: before and after. */
static fragma_status bind_input(fragma_job *job, int link)
{
    const struct page_grid *grid = grid_of(&job->stage, link);
    struct slot *slot = slot_of(&job->stage, link);
    struct surface **resident = &slot->store->resident[slot->layout];
    if (!slot->surface && grid->whole && chain_resident(slot, grid)) {
        slot->surface = surface_retain(*resident);
    } else if (!slot->surface && grid->whole && chain_views(job, slot, grid)) {
        TRY(surface_view(job->context, &slot->store->backing, slot->store->shape, &slot->surface));
    } else if (!slot->surface) {
        TRY(acquire(job, link, false));
        transfer_start_upload(job, slot->store, slot->surface);
        return FRAGMA_OK;
    }
    if (grid->whole && !*resident)
        *resident = surface_retain(slot->surface);
    return FRAGMA_OK;
}

static fragma_status bind_output(fragma_job *job, const struct page_pass *pass, int link)
{
    const struct stage *stage = &job->stage;
    struct slot *slot = slot_of(stage, link);
    if (slot->surface)
        return FRAGMA_OK;
    if (store_is_wrapped(slot->store)) {
        slot->surface = surface_retain(slot->store->resident[LAYOUT_PIXELS]);
        return FRAGMA_OK;
    }
    /* Words are only ever fetched, so any reader can take them folded. */
    bool words = true;
    for (int i = pass->first_output; i < pass->end_link; i++)
        words &= slot_of(stage, i)->layout == LAYOUT_WORDS;
    return acquire(job, link, words);
}

static fragma_status bind_pass(fragma_job *job)
{
    struct stage *stage = &job->stage;
    const struct page_pass *pass = &stage->plan.passes[stage->pass];
    for (; stage->link < pass->end_link; stage->link++) {
        TRY(stage->link < pass->first_output ? bind_input(job, stage->link)
                                             : bind_output(job, pass, stage->link));
        if (job->transfer.surface)
            return FRAGMA_OK;
    }
    struct surface *surfaces[MAX_INPUTS + MAX_OUTPUTS];
    for (int i = pass->first_link; i < pass->end_link; i++)
        surfaces[i - pass->first_link] = slot_of(stage, i)->surface;
    stage->phase = STAGE_DRAW;
    const struct task *task = task_of(job, stage->pass);
    return tiler_start(job, task, surfaces, pass->fragments, task != stage->suspect);
}

static void end_pass(fragma_job *job)
{
    struct stage *stage = &job->stage;
    const struct page_pass *pass = &stage->plan.passes[stage->pass];
    /* The host's memory must stay as it is while the device reads it. */
    for (int i = pass->first_link; i < pass->first_output; i++)
        if (slot_of(stage, i)->surface->form.buffer && submission_drain(job))
            return;
    for (int i = pass->first_link; i < pass->end_link; i++) {
        struct slot *slot = slot_of(stage, i);
        if (slot->last_link == i && !grid_of(stage, i)->whole && !is_last_output(stage, slot))
            surface_release(&slot->surface);
    }
    stage->phase = ++stage->pass < stage->plan.pass_count ? STAGE_BIND : STAGE_STORE;
    if (stage->phase == STAGE_STORE)
        stage->link = pass->first_output;
}

/* Starts the download of each output that has to go to the host, and then turns the page. */
static fragma_status store_page(fragma_job *job)
{
    struct stage *stage = &job->stage;
    const struct page_pass *last = last_pass(stage);
    while (stage->link < last->end_link) {
        const bool whole = grid_of(stage, stage->link)->whole;
        struct slot *slot = slot_of(stage, stage->link++);
        struct store *store = slot->store;
        if (whole && store->backing.kind == BACKING_NONE)
            continue;
        TRY(store_provide_backing(store));
        transfer_start_download(job, slot->surface, &store->backing, strip_of_all(store->shape));
        if (!whole)
            surface_release(&slot->surface);
        return FRAGMA_OK;
    }
    stage->phase = pages_next(&stage->plan) ? STAGE_PAGE : STAGE_FINISH;
    return FRAGMA_OK;
}

static fragma_status fail_reach(const struct task *task)
{
    return FAIL(FRAGMA_ERROR_SHADER,
                "%s: the shader reads further from its position than the reach that was stated",
                task->pass.shader->name);
}

static fragma_status finish(fragma_job *job)
{
    struct stage *stage = &job->stage;
    /* A fault must be found while its stage can still be run again. */
    if (stage->paged && submission_drain(job))
        return FRAGMA_OK;
    if (stage->suspect)
        return fail_reach(stage->suspect);
    for (int i = last_pass(stage)->first_output; i < last_pass(stage)->end_link; i++) {
        const struct slot *slot = slot_of(stage, i);
        slot->store->on_host = slot->store->backing.kind != BACKING_NONE;
        if (slot->surface && !slot->store->resident[slot->layout])
            slot->store->resident[slot->layout] = surface_retain(slot->surface);
    }
    for (int i = 0; i < stage->plan.pass_count; i++)
        task_of(job, i)->done = true;
    stage->longest_chain = 0;
    stage_abandon(job);
    return FRAGMA_OK;
}

fragma_status stage_advance(fragma_job *job)
{
    switch (job->stage.phase) {
    case STAGE_IDLE:
        return begin(job);
    case STAGE_PAGE:
        return begin_page(job);
    case STAGE_BIND:
        return bind_pass(job);
    case STAGE_DRAW:
        if (job->tiler.task)
            return tiler_advance(job);
        end_pass(job);
        return FRAGMA_OK;
    case STAGE_STORE:
        return store_page(job);
    default:
        return finish(job);
    }
}

fragma_status stage_suspect_reach(fragma_job *job, const struct task *task, bool or_loops)
{
    if (!or_loops)
        return fail_reach(task);
    job_abandon_work(job);
    if (job->stage.suspect)
        return fail_reach(task);
    job->stage.suspect = task;
    return FRAGMA_OK;
}

double stage_progress(const fragma_job *job)
{
    const struct stage *stage = &job->stage;
    if (stage->phase == STAGE_IDLE)
        return 0;
    double all = 0, of_page = 0;
    for (int i = 0; i < stage->plan.pass_count; i++) {
        const double weight = task_of(job, i)->weight;
        all += weight;
        if (stage->phase > STAGE_PAGE && i < stage->pass)
            of_page += weight;
        else if (stage->phase == STAGE_DRAW && i == stage->pass)
            of_page += weight * (double)job->tiler.drawn / (double)job->tiler.area;
    }
    return all * pages_done(&stage->plan) + (of_page > 0 ? of_page * pages_share(&stage->plan) : 0);
}
