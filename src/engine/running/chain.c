#include "engine/running/chain.h"

#include "base/grow.h"
#include "base/numbers.h"

#include <inttypes.h>

enum { LONGEST_CHAIN = 256, PAGE_BYTES = 64 << 20 };

struct surface *chain_resident(const struct chain *chain, int grid)
{
    const struct slot *slot = &chain->slots[grid];
    struct surface *surface = slot->store->resident[slot->layout];
    return surface && (chain->plan.grids[grid].foldable || !surface->form.fold_shift) ? surface
                                                                                      : NULL;
}

bool chain_views(const struct chain *chain, int grid, struct rect window)
{
    const struct page_grid *own = &chain->plan.grids[grid];
    const struct page_limits *limits = &chain->plan.limits;
    const struct store *store = chain->slots[grid].store;
    if (!chain->request.can_wait || !own->buffer || chain->slots[grid].internal)
        return false;
    /* Whole cells are stored, and what follows a row of the caller's may be another's. */
    if (own->stored ? store_is_external(store) && store->backing.row_bytes % 16 : !store->on_host)
        return false;
    return surface_can_view(&store->backing, store->shape, window,
                            own->stored ? limits->max_stored_texels : limits->max_buffer_texels);
}

static struct rect all_of(const struct page_grid *grid)
{
    return (struct rect){0, 0, grid->width, grid->height};
}

/* Larger pages gain nothing, and would take memory that the host has other uses for. */
static uint64_t page_bytes(const struct chain *chain)
{
    return MIN(chain->request.memory, PAGE_BYTES);
}

static bool reads_everything(const struct use *use)
{
    return use->footprint.x.follows == FOLLOWS_NOTHING &&
           use->footprint.y.follows == FOLLOWS_NOTHING && !use->footprint.slab;
}

static bool takes_slabs(const struct task *task)
{
    for (int i = 0; i < task->input_count; i++)
        if (task->uses[i].footprint.slab)
            return true;
    return false;
}

/* Whether an input is better held whole than paged. Slabs would come again for each page. */
static bool is_worth_holding(const struct chain *chain, const struct use *use, uint64_t cost)
{
    if (use->footprint.accumulates)
        return false;
    return cost <= (use->footprint.slab ? chain->request.memory / 2 : page_bytes(chain) / 32);
}

static int find_slot(const struct chain *chain, const struct store *store)
{
    for (int i = chain->plan.grid_count - 1; i >= 0; i--)
        if (chain->slots[i].store == store && chain->slots[i].internal)
            return i;
    return -1;
}

static int add_slot(struct chain *chain, const struct use *use, bool output)
{
    struct store *store = use_store(use);
    const struct rect all = layout_grid(store->shape, use->layout);
    const int index = chain->plan.grid_count++;
    chain->slots[index] = (struct slot){.store = store, .layout = use->layout};
    chain->plan.grids[index] = (struct page_grid){
        .width = all.width,
        .height = all.height,
        .block_x = output ? use->block_x : 1,
        .block_y = output ? use->block_y : 1,
        .cell_bytes = (int)layout_device_bytes(chain->request.context, store->shape, use->layout),
        .in_slabs = use->footprint.slab,
        .foldable = !store->mipmapped,
        .buffer = !output && use->layout == LAYOUT_PACKED && chain->plan.limits.max_buffer_texels,
    };
    return index;
}

static void add_pass(struct chain *chain, const struct task *task, bool last)
{
    struct page_plan *plan = &chain->plan;
    const struct source *source = task->pass.shader->source;
    const bool has_derivatives = source->has_derivatives || task_reads_mipmaps(task);
    plan->passes[plan->pass_count++] = (struct page_pass){
        .width = task->pass.width,
        .height = task->pass.height,
        .work = task->pass.work,
        .even = has_derivatives,
        .first_link = plan->link_count,
        .first_output = plan->link_count + task->input_count,
        .end_link = plan->link_count + task->use_count,
    };
    for (int i = 0; i < task->use_count; i++) {
        const struct use *use = &task->uses[i];
        const bool output = i >= task->input_count;
        int index = output ? -1 : find_slot(chain, use_store(use));
        if (index < 0)
            index = add_slot(chain, use, output);
        if (output && task->pass.in_place &&
            (chain->request.can_wait || task->pass.scatters || task->pass.elements))
            plan->grids[index].buffer = plan->grids[index].stored = true;
        if (output ? has_derivatives || task->pass.dispatch || store_is_wrapped(use->store)
                   : source->inputs[use->input].use != INPUT_FETCHED)
            plan->grids[index].foldable = false;
        chain->slots[index].internal |= output && !last;
        chain->slots[index].last_link = plan->link_count;
        plan->links[plan->link_count++] = (struct page_link){index, use->footprint, use->border};
    }
}

/* The outputs of a pass are textures of one size. */
static void fold_outputs_alike(struct page_plan *plan)
{
    for (const struct page_pass *pass = plan->passes; pass < plan->passes + plan->pass_count;
         pass++) {
        bool foldable = true;
        for (int i = pass->first_output; i < pass->end_link; i++)
            foldable &= plan->grids[plan->links[i].grid].foldable;
        for (int i = pass->first_output; i < pass->end_link; i++)
            plan->grids[plan->links[i].grid].foldable = foldable;
    }
}

static fragma_status describe(struct chain *chain, int count)
{
    struct page_plan *plan = &chain->plan;
    const struct task *tasks = chain->request.tasks;
    size_t uses = 0;
    for (int i = 0; i < count; i++)
        uses += (size_t)tasks[i].use_count;
    TRY(RESERVE(plan->passes, chain->pass_capacity, (size_t)count));
    TRY(RESERVE(plan->links, chain->link_capacity, uses));
    TRY(RESERVE(plan->grids, chain->grid_capacity, uses));
    TRY(RESERVE(chain->slots, chain->slot_capacity, uses));
    plan->pass_count = plan->link_count = plan->grid_count = 0;
    plan->limits = chain->request.context->limits;
    for (int i = 0; i < count; i++)
        add_pass(chain, &tasks[i], i == count - 1);
    fold_outputs_alike(plan);
    return FRAGMA_OK;
}

/* What holding a grid whole would take, or UINT64_MAX where no texture can. */
static uint64_t whole_cost(const struct chain *chain, int index, bool output)
{
    const struct slot *slot = &chain->slots[index];
    const struct page_grid *grid = &chain->plan.grids[index];
    const struct surface *resident = output ? NULL : chain_resident(chain, index);
    if (resident || store_is_wrapped(slot->store))
        return resident ? resident->texture.bytes : 0;
    if ((!output || store_is_external(slot->store)) && chain_views(chain, index, all_of(grid)))
        return 0;
    return window_fits(grid, all_of(grid), &chain->plan.limits) ? window_bytes(grid, all_of(grid))
                                                                : UINT64_MAX;
}

/* Holds whole the grids that must be, or that are cheap to; or else all of them. */
static bool choose_whole_grids(struct chain *chain, bool all)
{
    const struct page_plan *plan = &chain->plan;
    chain->whole_bytes = 0;
    for (int p = 0; p < plan->pass_count; p++) {
        const struct task *task = &chain->request.tasks[p];
        bool into_texture = false;
        for (int i = task->input_count; i < task->use_count; i++)
            into_texture |= store_is_wrapped(task->uses[i].store);
        for (int i = 0; i < task->use_count; i++) {
            const int index = plan->links[plan->passes[p].first_link + i].grid;
            const bool output = i >= task->input_count;
            if (chain->slots[index].internal)
                continue;
            const uint64_t cost = whole_cost(chain, index, output);
            const bool needed = all || task_has_storage(task) ||
                                (output ? into_texture : reads_everything(&task->uses[i]));
            if (needed && cost == UINT64_MAX)
                return false;
            plan->grids[index].whole =
                needed || (!output && is_worth_holding(chain, &task->uses[i], cost));
            chain->whole_bytes += plan->grids[index].whole ? cost : 0;
        }
    }
    return chain->whole_bytes <= chain->request.memory;
}

static bool plan_whole(struct chain *chain)
{
    struct page_plan *plan = &chain->plan;
    chain->paged = false;
    plan->page = (struct rect){0, 0, plan->passes->width, plan->passes->height};
    return choose_whole_grids(chain, true);
}

static bool plan_pages(struct chain *chain)
{
    chain->paged = true;
    if (!choose_whole_grids(chain, false) || chain->whole_bytes == chain->request.memory)
        return false;
    const uint64_t left = chain->request.memory - chain->whole_bytes;
    chain->plan.limits.bytes = MIN(left, page_bytes(chain));
    if (pages_begin(&chain->plan))
        return true;
    chain->plan.limits.bytes = left;
    return chain->plan.pass_count == 1 && pages_begin(&chain->plan);
}

/* Whether the first `count` passes can be paged together: all that the earlier ones make is used
 * there and nowhere else. */
static bool is_closed(const struct chain *chain, int count)
{
    const size_t last = chain->request.first + (size_t)count - 1;
    for (size_t t = chain->request.first; t < last; t++) {
        const struct task *task = &chain->request.tasks[t - chain->request.first];
        bool used = false;
        for (int i = task->input_count; i < task->use_count; i++) {
            if (task->uses[i].last_task > last)
                return false;
            used |= task->uses[i].last_task > t;
        }
        if (!used)
            return false;
    }
    return true;
}

static bool is_drawn_by(const struct task *tasks, size_t count, const struct store *store)
{
    for (const struct task *task = tasks; task < tasks + count; task++)
        for (int i = task->input_count; i < task->use_count; i++)
            if (task->uses[i].store == store)
                return true;
    return false;
}

/* Whether the next task can join a chain of `count`. */
static bool can_follow(const struct task *tasks, size_t count)
{
    const struct task *before = &tasks[count - 1], *task = &tasks[count];
    if (task->kind != TASK_PASS || task->done || task->loop != before->loop ||
        takes_slabs(before) || takes_slabs(task) || task_has_storage(before) ||
        task_has_storage(task))
        return false;
    for (int i = before->input_count; i < before->use_count; i++)
        if (before->uses[i].store->kind != STORE_SCRATCH)
            return false;
    for (int i = 0; i < task->input_count; i++) {
        const struct use *use = &task->uses[i];
        /* Windows that wrap have no hull to compute. In a loop, a store that the chain draws may
         * still hold an earlier step, so its contents do not tell. */
        if ((use->border == FRAGMA_BORDER_WRAP || reads_everything(use)) &&
            is_drawn_by(tasks, count, use_store(use)))
            return false;
    }
    return true;
}

static int longest_chain(const struct chain *chain)
{
    const struct task *tasks = chain->request.tasks;
    const size_t most =
        MIN(chain->request.count,
            (size_t)(chain->request.longest ? chain->request.longest : LONGEST_CHAIN));
    size_t count = 1;
    while (count < most && can_follow(tasks, count))
        count++;
    return (int)count;
}

/* A large file is better read and written in pages, even where it would fit. */
static bool prefers_pages(const struct chain *chain)
{
    for (int i = 0; i < chain->plan.grid_count; i++) {
        const struct store *store = chain->slots[i].store;
        if (store->backing.kind == BACKING_STREAM && shape_bytes(store->shape) > page_bytes(chain))
            return true;
    }
    return false;
}

fragma_status chain_plan(struct chain *chain, const struct chain_request *request)
{
    chain->request = *request;
    TRY(describe(chain, 1));
    if (!prefers_pages(chain) && plan_whole(chain))
        return FRAGMA_OK;
    for (int count = longest_chain(chain); count > 0; count--) {
        if (!is_closed(chain, count))
            continue;
        TRY(describe(chain, count));
        if (plan_pages(chain))
            return FRAGMA_OK;
    }
    return plan_whole(chain) ? FRAGMA_OK : chain_fail_to_fit(chain);
}

void chain_free(struct chain *chain)
{
    free(chain->plan.passes);
    free(chain->plan.links);
    free(chain->plan.grids);
    free(chain->slots);
    *chain = (struct chain){0};
}

fragma_status chain_fail_to_fit(const struct chain *chain)
{
    const struct task *task = chain->request.tasks;
    const struct shader *shader = task->pass.shader;
    const int side = chain->request.context->limits.max_texture;
    if (chain->request.ran_out)
        return FAIL(FRAGMA_ERROR_MEMORY, "%s: the device is out of memory, even for small pages",
                    shader->name);
    const struct use *largest = NULL;
    for (const struct use *use = task->uses; use < task->uses + task->input_count; use++)
        if (reads_everything(use) && (!largest || shape_bytes(use_store(use)->shape) >
                                                      shape_bytes(use_store(largest)->shape)))
            largest = use;
    if (!largest || !shader->from_user)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "%s: what one element reads does not fit textures of %dx%d and %" PRIu64
                    " bytes of memory",
                    shader->name, side, side, chain->request.memory);
    const struct source_input *input = &shader->source->inputs[largest->input];
    return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                "%s: input %s is needed whole, and %s does not fit textures of %dx%d and %" PRIu64
                " bytes of memory. To have it paged, %sstate how far from its own position the "
                "shader reads: #pragma fragma reach(%s, N), or `reach`",
                shader->name, input->name, shape_name(use_store(largest)->shape).text, side, side,
                chain->request.memory,
                input->use == INPUT_DIRECT ? "use it only in fg_at, texelFetch or texture, never "
                                             "as an argument of another function, and "
                                           : "",
                input->name);
}
