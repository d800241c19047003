#include "engine/api/submit.h"

#include "base/grow.h"
#include "engine/api/kernel.h"
#include "engine/data/array.h"
#include "engine/recording/hazards.h"
#include "engine/recording/record.h"
#include "engine/running/scheduler.h"

/* NULL unless the task makes its job wait for the device. */
static const char *name_if_waiting(const struct task *task)
{
    if (task->kind == TASK_HOST && task->use_count > task->input_count)
        return task->host.name;
    if (task->kind == TASK_REPEAT && task->loop->has_flags)
        return "a run with `until`";
    return task_has_storage(task) ? task->pass.shader->name : NULL;
}

static fragma_status check_submittable(fragma_job *job)
{
    if (job->state == JOB_RUNNING || job->state == JOB_ENDED)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "a job that was stepped or waited for before any submission runs only once");
    const char *name = job->runs_once;
    for (size_t i = 0; i < job->task_count && !name; i++)
        name = name_if_waiting(&job->tasks[i]);
    if (name)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "%s needs the host in the middle of the job. Such a job cannot be submitted: "
                    "step it, or wait for it",
                    name);
    /* Submissions point to their tasks, which must not move when a result is lent. */
    return RESERVE(job->tasks, job->task_capacity, job->task_count + job->store_count);
}

static fragma_status move_view(struct store *view, struct store *parent)
{
    const struct backing *backing = &parent->backing;
    if (!parent->on_host || backing->kind != BACKING_MEMORY ||
        (parent->shape.height > 1 && backing->stride != backing->row_bytes))
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "an input of the job has been replaced by one that is stored otherwise: record "
                    "the job again, or give it borrowed memory or a wrapped texture");
    store_drop_surfaces(view);
    store_release(&view->parent);
    view->parent = store_retain(parent);
    view->backing.kind = BACKING_MEMORY;
    view->backing.data = backing->data;
    return FRAGMA_OK;
}

/* Has a call read the array's present store in place of the one that it was given. */
static fragma_status follow_input(fragma_job *job, const struct argument *argument)
{
    const fragma_array *array = argument->weak.target;
    struct store *old = job->stores[argument->store];
    /* The first submission reads what was recorded, unless the array has been written since. */
    if (array->store == old || (!job->submitted && array->written < job->recorded))
        return FRAGMA_OK;
    TRY(array_check_ready(array, job));
    for (size_t t = argument->first_task; t < argument->end_task; t++)
        for (int i = 0; i < job->tasks[t].input_count; i++) {
            struct use *use = &job->tasks[t].uses[i];
            if (use->store->parent == old)
                TRY(move_view(use->store, array->store));
            else if (use->store == old)
                use->store = array->store;
        }
    array->store->fed_back |= array->store->writer == job;
    job->stores[argument->store] = store_retain(array->store);
    store_release(&old);
    return FRAGMA_OK;
}

static bool is_read_in_another_layout(const fragma_job *job, const struct argument *argument)
{
    const struct store *store = job->stores[argument->store];
    for (const struct task *task = &job->tasks[argument->first_task];
         task < job->tasks + argument->end_task; task++)
        for (int i = 0; task->kind == TASK_PASS && i < task->input_count; i++)
            if (task->uses[i].store == store && !store_can_be_read_as(store, task->uses[i].layout))
                return true;
    return false;
}

/* Kernels that are widened and those that are not leave their results in different layouts. From
 * the host either can be read, and where passes run in place they make the caller wait anyway. */
static fragma_status reconcile_layout(fragma_job *job, const struct argument *argument)
{
    fragma_array *array = argument->weak.target;
    struct store *store = job->stores[argument->store];
    if (job->context->pass_style != FRAGMA_PASS_STYLE_IN_PLACE || job->context->adopted ||
        array->store != store || !is_read_in_another_layout(job, argument))
        return FRAGMA_OK;
    struct backing copy;
    TRY(backing_allocate(&copy, store->shape, false));
    const fragma_status status = fragma_array_read(array, NULL, copy.data);
    if (status || store->on_host) {
        backing_release(&copy);
        return status;
    }
    store->backing = copy;
    store->on_host = true;
    return FRAGMA_OK;
}

/* The list has the latest first, and the last call that writes an array wins. */
static void claim_result(fragma_job *job, const struct argument *argument, uint64_t before)
{
    fragma_array *array = argument->weak.target;
    if (array->written > before)
        return;
    if (array->store != job->stores[argument->store])
        array_assign(array, job->stores[argument->store]);
    array->written = before + 1;
}

static fragma_status take_arguments(fragma_job *job)
{
    for (struct argument *argument = job->arguments; argument; argument = argument->earlier)
        if (argument->weak.target && argument->kind == ARGUMENT_INPUT) {
            TRY(follow_input(job, argument));
            TRY(reconcile_layout(job, argument));
        } else if (argument->weak.target && argument->kind == ARGUMENT_KERNEL) {
            kernel_update_uniforms(argument->weak.target, argument->uniforms, &argument->updated);
        }
    const uint64_t before = job->context->stamp++;
    for (struct argument *argument = job->arguments; argument; argument = argument->earlier)
        if (argument->weak.target && argument->kind == ARGUMENT_RESULT)
            claim_result(job, argument, before);
    return FRAGMA_OK;
}

fragma_status fragma_job_submit(fragma_job *job)
{
    REQUIRE(job);
    TRY(job_status(job));
    if (job->state != JOB_SUBMITTED)
        TRY(check_submittable(job));
    TRY(context_enter(job->context));
    hazards_clear_for_submit(job);
    fragma_status status = take_arguments(job);
    if (!status)
        status = scheduler_submit(job);
    context_leave(job->context);
    return status;
}

/* Adds a pass that copies a result to a plain texture, and issues it for the present submission. */
static fragma_status add_twin(fragma_job *job, struct argument *result)
{
    struct op op;
    record_reopen(&op, job);
    struct store *store = job->stores[result->store], *twin = record_new_store(&op, store->shape);
    op_copy_to_pixels(&op, store, twin);
    TRY(op_end(&op));
    result->lent = store_retain(twin);
    job_analyse(job);
    return scheduler_run(job, RUN_SUBMIT, 0, GOAL_ISSUED);
}

fragma_status submit_lend_result(fragma_array *array)
{
    fragma_job *job = array->store->writer;
    struct argument *result = job->arguments;
    while (result->kind != ARGUMENT_RESULT || job->stores[result->store] != array->store)
        result = result->earlier;
    struct surface *own = array->store->resident[LAYOUT_PIXELS];
    if (!result->lent && (!own || own->form.fold_shift || array->store->carried))
        TRY(add_twin(job, result));
    array->texture = surface_retain(result->lent ? result->lent->resident[LAYOUT_PIXELS] : own);
    return FRAGMA_OK;
}
