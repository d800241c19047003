#include "engine/running/chain.h"

#include "base/grow.h"
#include "base/numbers.h"

#include <inttypes.h>

enum { LONGEST_CHAIN = 256, PAGE_BYTES = 64 << 20 };

struct surface *chain_resident(const struct slot *slot, const struct page_grid *grid)
{
    struct surface *surface = slot->store->resident[slot->layout];
    return surface && (grid->foldable || !surface->form.fold_shift) ? surface : NULL;
}

bool chain_views(const fragma_job *job, const struct slot *slot, const struct page_grid *grid)
{
    return grid->buffer && slot->store->on_host &&
           surface_can_view(job->context, &slot->store->backing, slot->store->shape);
}

static struct rect all_of(const struct page_grid *grid)
{
    return (struct rect){0, 0, grid->width, grid->height};
}

/* Larger pages gain nothing, and would take memory that the host has other uses for. */
static uint64_t page_bytes(const fragma_job *job)
{
    return MIN(job->memory, PAGE_BYTES);
}

static bool reads_everything(const struct use *use)
{
    return use->footprint.x.follows == FOLLOWS_NOTHING &&
           use->footprint.y.follows == FOLLOWS_NOTHING;
}

static int find_slot(const struct stage *stage, const struct store *store)
{
    for (int i = stage->plan.grid_count - 1; i >= 0; i--)
        if (stage->slots[i].store == store && stage->slots[i].internal)
            return i;
    return -1;
}

static int add_slot(fragma_job *job, const struct use *use, bool output)
{
    struct stage *stage = &job->stage;
    struct store *store = use_store(use);
    const struct rect all = layout_grid(store->shape, use->layout);
    const int index = stage->plan.grid_count++;
    stage->slots[index] = (struct slot){.store = store, .layout = use->layout};
    stage->plan.grids[index] = (struct page_grid){
        .width = all.width,
        .height = all.height,
        .block_x = output ? use->block_x : 1,
        .block_y = output ? use->block_y : 1,
        .cell_bytes = (int)layout_device_bytes(job->context, store->shape, use->layout),
        .foldable = true,
        .buffer = !output && use->layout == LAYOUT_WORDS && stage->plan.limits.max_buffer_texels,
    };
    return index;
}

static void add_pass(fragma_job *job, const struct task *task, bool last)
{
    struct stage *stage = &job->stage;
    struct page_plan *plan = &stage->plan;
    const struct source *source = task->pass.shader->source;
    plan->passes[plan->pass_count++] = (struct page_pass){
        .width = task->pass.width,
        .height = task->pass.height,
        .work = task->pass.work,
        .even = source->has_derivatives,
        .first_link = plan->link_count,
        .first_output = plan->link_count + task->input_count,
        .end_link = plan->link_count + task->use_count,
    };
    for (int i = 0; i < task->use_count; i++) {
        const struct use *use = &task->uses[i];
        const bool output = i >= task->input_count;
        int index = output ? -1 : find_slot(stage, use_store(use));
        if (index < 0)
            index = add_slot(job, use, output);
        if (output ? source->has_derivatives || store_is_wrapped(use->store)
                   : source->inputs[use->input].use != INPUT_FETCHED)
            plan->grids[index].foldable = false;
        stage->slots[index].internal |= output && !last;
        stage->slots[index].last_link = plan->link_count;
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

static fragma_status describe(fragma_job *job, int count)
{
    struct stage *stage = &job->stage;
    struct page_plan *plan = &stage->plan;
    const struct task *tasks = &job->tasks[job->current];
    size_t uses = 0;
    for (int i = 0; i < count; i++)
        uses += (size_t)tasks[i].use_count;
    TRY(RESERVE(plan->passes, stage->pass_capacity, (size_t)count));
    TRY(RESERVE(plan->links, stage->link_capacity, uses));
    TRY(RESERVE(plan->grids, stage->grid_capacity, uses));
    TRY(RESERVE(stage->slots, stage->slot_capacity, uses));
    plan->pass_count = plan->link_count = plan->grid_count = 0;
    plan->limits = job->context->limits;
    for (int i = 0; i < count; i++)
        add_pass(job, &tasks[i], i == count - 1);
    fold_outputs_alike(plan);
    return FRAGMA_OK;
}

/* What holding a grid whole would take, or UINT64_MAX where no texture can. */
static uint64_t whole_cost(const fragma_job *job, int index, bool output)
{
    const struct slot *slot = &job->stage.slots[index];
    const struct page_grid *grid = &job->stage.plan.grids[index];
    const struct surface *resident = output ? NULL : chain_resident(slot, grid);
    if (resident || store_is_wrapped(slot->store))
        return resident ? resident->texture.bytes : 0;
    if (chain_views(job, slot, grid))
        return 0;
    return window_fits(grid, all_of(grid), &job->stage.plan.limits)
               ? window_bytes(grid, all_of(grid))
               : UINT64_MAX;
}

/* Holds whole the grids that must be, or that are cheap to; or else all of them. */
static bool choose_whole_grids(fragma_job *job, bool all)
{
    struct stage *stage = &job->stage;
    const struct page_plan *plan = &stage->plan;
    stage->whole_bytes = 0;
    for (int p = 0; p < plan->pass_count; p++) {
        const struct task *task = &job->tasks[job->current + (size_t)p];
        bool into_texture = false;
        for (int i = task->input_count; i < task->use_count; i++)
            into_texture |= store_is_wrapped(task->uses[i].store);
        for (int i = 0; i < task->use_count; i++) {
            const int index = plan->links[plan->passes[p].first_link + i].grid;
            const bool output = i >= task->input_count;
            if (stage->slots[index].internal)
                continue;
            const uint64_t cost = whole_cost(job, index, output);
            const bool needed = all || (output ? into_texture : reads_everything(&task->uses[i]));
            if (needed && cost == UINT64_MAX)
                return false;
            plan->grids[index].whole = needed || (!output && cost <= page_bytes(job) / 32);
            stage->whole_bytes += plan->grids[index].whole ? cost : 0;
        }
    }
    return stage->whole_bytes <= job->memory;
}

static bool plan_whole(fragma_job *job)
{
    struct page_plan *plan = &job->stage.plan;
    job->stage.paged = false;
    plan->page = (struct rect){0, 0, plan->passes->width, plan->passes->height};
    return choose_whole_grids(job, true);
}

static bool plan_pages(fragma_job *job)
{
    struct stage *stage = &job->stage;
    stage->paged = true;
    if (!choose_whole_grids(job, false) || stage->whole_bytes == job->memory)
        return false;
    const uint64_t left = job->memory - stage->whole_bytes;
    stage->plan.limits.bytes = MIN(left, page_bytes(job));
    if (pages_begin(&stage->plan))
        return true;
    stage->plan.limits.bytes = left;
    return stage->plan.pass_count == 1 && pages_begin(&stage->plan);
}

/* Whether the first `count` passes can be paged together: all that the earlier ones make is used
 * there and nowhere else. */
static bool is_closed(const fragma_job *job, int count)
{
    const size_t last = job->current + (size_t)count - 1;
    for (size_t t = job->current; t < last; t++) {
        const struct task *task = &job->tasks[t];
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
    if (task->kind != TASK_PASS || task->done || task->loop != before->loop)
        return false;
    for (int i = before->input_count; i < before->use_count; i++)
        if (!before->uses[i].store->scratch)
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

static int longest_chain(const fragma_job *job)
{
    const struct task *tasks = &job->tasks[job->current];
    const size_t most =
        MIN(job->task_count - job->current,
            (size_t)(job->stage.longest_chain ? job->stage.longest_chain : LONGEST_CHAIN));
    size_t count = 1;
    while (count < most && can_follow(tasks, count))
        count++;
    return (int)count;
}

/* A large file is better read and written in pages, even where it would fit. */
static bool prefers_pages(const fragma_job *job)
{
    for (int i = 0; i < job->stage.plan.grid_count; i++) {
        const struct store *store = job->stage.slots[i].store;
        if (store->backing.kind == BACKING_STREAM && shape_bytes(store->shape) > page_bytes(job))
            return true;
    }
    return false;
}

fragma_status chain_plan(fragma_job *job)
{
    TRY(describe(job, 1));
    if (!prefers_pages(job) && plan_whole(job))
        return FRAGMA_OK;
    for (int count = longest_chain(job); count > 0; count--) {
        if (!is_closed(job, count))
            continue;
        TRY(describe(job, count));
        if (plan_pages(job))
            return FRAGMA_OK;
    }
    return plan_whole(job) ? FRAGMA_OK : chain_fail_to_fit(job);
}

fragma_status chain_fail_to_fit(const fragma_job *job)
{
    const struct task *task = &job->tasks[job->current];
    const struct shader *shader = task->pass.shader;
    const int side = job->context->limits.max_texture;
    if (job->shortages)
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
                    shader->name, side, side, job->memory);
    const struct source_input *input = &shader->source->inputs[largest->input];
    return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                "%s: input %s is needed whole, and %s does not fit textures of %dx%d and %" PRIu64
                " bytes of memory. To have it paged, %sstate how far from its own position the "
                "shader reads: #pragma fragma reach(%s, N), or --reach N",
                shader->name, input->name, shape_name(use_store(largest)->shape).text, side, side,
                job->memory,
                input->use == INPUT_DIRECT ? "use it only in fg_at, texelFetch or texture, never "
                                             "as an argument of another function, and "
                                           : "",
                input->name);
}
