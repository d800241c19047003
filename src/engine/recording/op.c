/* An operation's bracket, and the stores that it starts from and ends with. */
#include "engine/recording/record.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "engine/data/array.h"
#include "engine/recording/exchange.h"
#include "engine/recording/hazards.h"

#include <stdarg.h>

static void start(struct op *op, fragma_context *context, fragma_job *job)
{
    const struct device *device = &context->device;
    const int side = context->limits.max_texture;
    const uint64_t cells = MIN((uint64_t)side * (uint64_t)side / 2, context->limits.bytes / 256);
    /* A tile-based GPU limits the bytes of a pixel over all its outputs. */
    const int outputs = device->can.es && !device->can.software ? 4 : MAX_OUTPUTS;
    *op = (struct op){.context = context,
                      .limits = {.software = device->can.software,
                                 /* A renderer wants textures, and no wait after each pass. */
                                 .in_place = context->pass_style == FRAGMA_PASS_STYLE_IN_PLACE &&
                                             !(context->adopted && job),
                                 .max_outputs = MIN(device->can.max_draw_buffers, outputs),
                                 .max_texture = side,
                                 .max_memory = context->limits.bytes,
                                 .max_footprint = (int)CLAMP(cells, 256, 1 << 20),
                                 .max_window = (int64_t)MAX(cells, 256),
                                 .filters_f32 = device->can.filters_f32,
                                 .glsl = &device->glsl},
                      .job = job,
                      .blocking = !job};
    if (job)
        op->mark = (struct op_mark){job->task_count, job->store_count, job->arguments};
}

struct op_limits op_limits_of(fragma_context *context)
{
    struct op op;
    start(&op, context, NULL);
    return op.limits;
}

void record_reopen(struct op *op, fragma_job *job)
{
    start(op, job->context, job);
}

fragma_status op_begin(struct op *op, fragma_context *context, fragma_job *job)
{
    if (!context)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an array is NULL");
    if (job && job->context != context)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the job belongs to another context");
    if (job && job->state != JOB_RECORDING)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "work cannot be added to a job that has been stepped");
    start(op, context, job);
    return job ? FRAGMA_OK : fragma_job_create(context, &op->job);
}

bool op_check(struct op *op, fragma_status status)
{
    if (!op->status)
        op->status = status;
    return !op->status;
}

void op_log(struct op *op, fragma_log_level level, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!op->status)
        context_vlog(op->context, level, format, arguments);
    va_end(arguments);
}

void *op_allocate(struct op *op, size_t size)
{
    fragma_job *job = op->job;
    if (op->status || !op_check(op, RESERVE(job->allocations, job->allocation_capacity,
                                            job->allocation_count + 1)))
        return NULL;
    void *memory = calloc(1, MAX(size, 1));
    if (op_check(op, memory ? FRAGMA_OK : FAIL_MEMORY()))
        job->allocations[job->allocation_count++] = memory;
    return memory;
}

struct store *record_store(struct op *op, struct store *store)
{
    fragma_job *job = op->job;
    if (op->status ||
        !op_check(op, store ? RESERVE(job->stores, job->store_capacity, job->store_count + 1)
                            : FAIL_MEMORY()))
        return NULL;
    return job->stores[job->store_count++] = store_retain(store);
}

struct store *record_new_store(struct op *op, struct shape shape)
{
    if (op->status || !op_check(op, shape_check(shape)))
        return NULL;
    struct store *store = store_create(op->context, shape);
    struct store *recorded = record_store(op, store);
    store_release(&store);
    return recorded;
}

struct store *op_scratch(struct op *op, struct shape shape)
{
    struct store *store = record_new_store(op, shape);
    if (store)
        store->kind = STORE_SCRATCH;
    return store;
}

static fragma_status check_array(const struct op *op, const fragma_array *array)
{
    if (!array)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an array is NULL");
    if (fragma_array_context(array) != op->context)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "an array belongs to another context");
    return FRAGMA_OK;
}

static fragma_status check_picture(const fragma_array *array)
{
    if (!array || dims_are_picture(&array->spec.dims))
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT,
                "this operation takes pictures, of the shape (height, width) or (height, width, 1 "
                "to 4), and an array has the shape %s",
                dims_name(&array->spec.dims).text);
}

struct store *op_input(struct op *op, fragma_array *array)
{
    return op->status || !op_check(op, check_picture(array)) ? NULL : op_input_nd(op, array);
}

struct store *op_input_nd(struct op *op, fragma_array *array)
{
    if (op->status || !op_check(op, check_array(op, array)) ||
        !op_check(op, array_check_ready(array, op->job)))
        return NULL;
    struct store *store = record_store(op, array->store);
    if (store && store->writer != op->job && !store_is_external(store))
        record_argument(op, (struct argument){.kind = ARGUMENT_INPUT, op->job->store_count - 1},
                        &array->referrers, array);
    return store && store_is_wrapped(store) ? exchange_import(op, store) : store;
}

static fragma_status check_into(const struct op *op, const fragma_array *into, struct shape shape,
                                const struct array_spec *spec)
{
    TRY(check_array(op, into));
    const struct store *store = into->store;
    const struct array_spec *own = &into->spec;
    const bool pictures = dims_are_picture(&own->dims) && dims_are_picture(&spec->dims);
    if ((own->type == FRAGMA_BOOL) != (spec->type == FRAGMA_BOOL) ||
        (!pictures && (!dims_equal(&own->dims, &spec->dims) || own->type != spec->type)))
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the result is %s %s, and the array to receive it is %s %s",
                    dims_name(&spec->dims).text, fragma_type_name(spec->type),
                    dims_name(&own->dims).text, fragma_type_name(own->type));
    TRY(exchange_check_target(shape, store));
    for (int i = 0; i < op->result_count; i++)
        if (op->results[i].into == into)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "one array cannot receive two results");
    for (size_t i = op->mark.stores; i < op->job->store_count; i++)
        if (op->job->stores[i] == store)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "an input cannot also be the output");
    if (store_is_external(store))
        TRY(hazards_clear_for_write(store, op->job));
    if (store->backing.kind == BACKING_STREAM && store_is_external(store) && !store->backing.write)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the array's stream has no write callback");
    return FRAGMA_OK;
}

static bool can_add_result(struct op *op, const fragma_array *into, fragma_array **handle)
{
    if (handle)
        *handle = NULL;
    if (!op->status && !into && !handle)
        op_check(op,
                 FAIL(FRAGMA_ERROR_ARGUMENT, "the result has nowhere to go: its pointer is NULL"));
    if (!op->status && op->result_count == MAX_RESULTS)
        op_check(op, FAIL(FRAGMA_ERROR_ARGUMENT, "a call gives at most %d arrays", MAX_RESULTS));
    return !op->status;
}

static struct store *add_result(struct op *op, struct shape shape, const struct array_spec *spec,
                                fragma_array *into, fragma_array **handle)
{
    if (!can_add_result(op, into, handle) ||
        (into && !op_check(op, check_into(op, into, shape, spec))))
        return NULL;
    struct store *store = into && store_is_external(into->store)
                              ? record_store(op, into->store)
                              : record_new_store(op, into ? into->store->shape : shape);
    struct store *written = exchange_prepare(op, shape, store);
    if (written)
        op->results[op->result_count++] = (struct op_result){store, into, handle, *spec, written};
    return written;
}

struct store *op_result(struct op *op, struct shape shape, fragma_alpha alpha, fragma_array *into,
                        fragma_array **handle)
{
    const struct array_spec spec = array_spec_of_picture(shape, alpha);
    return add_result(op, shape, &spec, into, handle);
}

struct store *op_result_nd(struct op *op, const struct array_spec *spec, fragma_array *into,
                           fragma_array **handle)
{
    struct shape shape = {0};
    if (!op->status)
        op_check(op, dims_storage(&spec->dims, spec->type, &shape));
    return add_result(op, shape, spec, into, handle);
}

void op_hand_out(struct op *op, struct store *store, const struct array_spec *spec,
                 fragma_array **handle)
{
    if (can_add_result(op, NULL, handle)) {
        store->kind = STORE_OWN;
        op->results[op->result_count++] = (struct op_result){store, NULL, handle, *spec, store};
    }
}

fragma_array *op_lend(struct op *op, struct store *store, const struct array_spec *spec)
{
    fragma_array *array = op->status ? NULL : array_create(store, spec);
    if (!op->status && !array)
        op->status = FAIL_MEMORY();
    if (array && !store->on_host && !store_any_surface(store))
        store->writer = op->job;
    return array;
}

void op_forbid_submitting(struct op *op, const char *name)
{
    if (!op->status)
        op->job->runs_once = name;
}

int op_pass_count(const struct op *op)
{
    int count = 0;
    for (size_t i = 0; i < op->job->task_count; i++)
        count += op->job->tasks[i].kind == TASK_PASS;
    return count;
}

struct store *op_reshape(struct op *op, struct store *store, struct shape shape)
{
    if (op->status || !store_is_callers(store) || store->writer)
        return NULL;
    const struct backing *backing = &store->backing;
    if (backing->kind == BACKING_MEMORY && store->shape.height > 1 &&
        backing->stride != backing->row_bytes)
        return NULL;
    if (backing->kind == BACKING_STREAM && backing_pads_rows(store->shape))
        return NULL;
    for (int i = 0; i < op->result_count; i++)
        if (op->results[i].store == store)
            return NULL;
    struct store *view = record_new_store(op, shape);
    if (view) {
        view->kind = STORE_VIEW;
        view->parent = store_retain(store_root(store));
        view->on_host = true;
        view->backing = *backing;
        view->backing.release = NULL;
        view->backing.stride = (size_t)(view->backing.row_bytes = shape_row_bytes(shape));
    }
    return view;
}

static void undo(struct op *op)
{
    fragma_job *job = op->job;
    for (int i = 0; i < op->result_count; i++) {
        struct op_result *result = &op->results[i];
        if (!result->into) {
            fragma_array_destroy(*result->handle);
            *result->handle = NULL;
        }
    }
    if (op->blocking)
        return;
    job_drop_arguments(job, op->mark.arguments);
    job_drop_tasks(job, op->mark.tasks);
    while (job->store_count > op->mark.stores)
        store_release(&job->stores[--job->store_count]);
}

static void publish(struct op *op, const struct op_result *result)
{
    if (!op->blocking) {
        result->store->writer = op->job;
        result->store->live = false;
    }
    if (result->into) {
        array_assign(result->into, result->store);
        result->into->spec.alpha = result->spec.alpha;
        if (result->handle)
            *result->handle = result->into;
    }
}

static void record_result(struct op *op, const struct op_result *result)
{
    fragma_array *array = result->into ? result->into : *result->handle;
    if (op->blocking || store_is_external(result->store))
        return;
    size_t entry = op->job->store_count - 1;
    while (op->job->stores[entry] != result->store)
        entry--;
    record_argument(op, (struct argument){.kind = ARGUMENT_RESULT, entry}, &array->referrers,
                    array);
}

static void close_call(const struct op *op)
{
    fragma_job *job = op->job;
    for (struct argument *argument = job->arguments; argument != op->mark.arguments;
         argument = argument->earlier)
        argument->end_task = argument->end_task ? argument->end_task : job->task_count;
    job->computes |=
        op->result_count || !job->task_count || job->tasks[job->task_count - 1].kind != TASK_READ;
    job->recorded = ++op->context->stamp;
}

fragma_status op_end(struct op *op)
{
    struct store *held[MAX_RESULTS] = {0};
    for (int i = 0; i < op->result_count && !op->status; i++) {
        const struct op_result *result = &op->results[i];
        held[i] = store_retain(result->store);
        exchange_export(op, result->written, result->store);
        if (!result->into && !(*result->handle = array_create(result->store, &result->spec)))
            op->status = FAIL_MEMORY();
        else
            record_result(op, result);
    }
    if (op->blocking && !op->status)
        op->status = fragma_job_wait(op->job);
    if (op->status)
        undo(op);
    for (int i = 0; i < op->result_count; i++) {
        if (!op->status)
            publish(op, &op->results[i]);
        store_release(&held[i]);
    }
    if (op->blocking)
        fragma_job_destroy(op->job);
    else if (!op->status)
        close_call(op);
    return op->status;
}
