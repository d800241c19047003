#include "engine/data/array.h"

#include "base/sized.h"
#include "base/status.h"
#include "base/weak.h"

#include <stdlib.h>

fragma_array *array_create(struct store *store, const struct array_spec *spec)
{
    fragma_array *array = malloc(sizeof *array);
    if (array) {
        *array = (fragma_array){.store = store_retain(store), .spec = *spec};
        list_start(&array->referrers);
        list_append(&store->context->arrays, &array->node);
    }
    return array;
}

/* Uses GL only if the pool now has too much. */
static void let_go(struct store *store)
{
    fragma_context *context = store->context;
    store_release(&store);
    if (pool_is_overfull(context) && !context_enter(context)) {
        pool_trim(context, false);
        context_leave(context);
    }
}

void array_assign(fragma_array *array, struct store *store)
{
    struct store *old = array->store;
    array->store = store_retain(store);
    array->written = ++store->context->stamp;
    surface_release(&array->texture);
    let_go(old);
}

void array_abandon(fragma_array *array)
{
    if (array->store) {
        list_remove(&array->node);
        weak_clear_all(&array->referrers);
        surface_release(&array->texture);
        let_go(array->store);
    }
    array->store = NULL;
    array->destroyed = true;
    if (!array->holds)
        free(array);
}

void fragma_array_destroy(fragma_array *array)
{
    if (array && array->holds)
        array->destroyed = true;
    else if (array)
        array_abandon(array);
}

void array_hold(fragma_array *array)
{
    array->holds++;
}

void array_release(fragma_array *array)
{
    if (!--array->holds && array->destroyed)
        array_abandon(array);
}

fragma_status array_check_ready(const fragma_array *array, const fragma_job *job)
{
    const struct store *store = array->store;
    if (store->writer && store->writer != job && !store->live)
        return FAIL(FRAGMA_ERROR_NOT_READY, "the array waits on a job that has not finished");
    if (store->writer || store->on_host || store_any_surface(store))
        return FRAGMA_OK;
    if (store->failure)
        return FAIL(store->failure, "the job that was to write the array ended with: %s",
                    fragma_status_name(store->failure));
    return FAIL(FRAGMA_ERROR_DEVICE_LOST, "the array was lost when the driver reset the device");
}

struct shape array_shape(const fragma_array *array)
{
    return array->store->shape;
}

fragma_alpha array_alpha(const fragma_array *array)
{
    return array->spec.alpha;
}

struct array_spec array_spec(const fragma_array *array)
{
    return array->spec;
}

struct array_spec array_spec_of_picture(struct shape shape, fragma_alpha alpha)
{
    return (struct array_spec){dims_of_picture(shape), shape.type, alpha};
}

fragma_status array_check_alpha(fragma_alpha alpha, int channels)
{
    if ((unsigned)alpha > FRAGMA_ALPHA_PREMULTIPLIED)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_alpha", (int)alpha);
    if (alpha && channels != 2 && channels != 4)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "alpha needs 2 or 4 channels, not %d", channels);
    return FRAGMA_OK;
}

static fragma_status check_storage(const fragma_array_desc *desc, struct shape shape)
{
    if ((unsigned)desc->storage > FRAGMA_STORAGE_STREAM)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_storage", (int)desc->storage);
    if (desc->storage == FRAGMA_STORAGE_STREAM && !desc->read && !desc->write)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a stream needs a read or a write callback");
    if (!desc->data &&
        (desc->storage == FRAGMA_STORAGE_TAKE || desc->storage == FRAGMA_STORAGE_BORROW))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "data is NULL, so there is nothing to take or borrow");
    return check_stride(desc->stride, shape);
}

static fragma_status fill_store(const fragma_array_desc *desc, struct store *store)
{
    const uint64_t row = shape_row_bytes(store->shape);
    const size_t stride = desc->stride ? desc->stride : (size_t)row;
    const bool borrowed =
        desc->storage == FRAGMA_STORAGE_BORROW || desc->storage == FRAGMA_STORAGE_STREAM;
    store->kind = borrowed ? STORE_BORROWED : STORE_GIVEN;
    store->on_host = true;
    if (desc->storage != FRAGMA_STORAGE_COPY) {
        store->backing = (struct backing){
            .kind = desc->storage == FRAGMA_STORAGE_STREAM ? BACKING_STREAM : BACKING_MEMORY,
            .row_bytes = row,
            .data = (uint8_t *)desc->data,
            .stride = stride,
            .read = desc->read,
            .write = desc->write,
            .release = desc->release,
            .user = desc->user};
        return FRAGMA_OK;
    }
    store->backing = (struct backing){.kind = BACKING_ZEROS, .row_bytes = row};
    if (!desc->data)
        return FRAGMA_OK;
    TRY(backing_allocate(&store->backing, store->shape, true));
    return backing_write(&store->backing, strip_of_all(store->shape), desc->data, stride);
}

static fragma_status read_shape(const fragma_array_desc *desc, struct array_spec *spec,
                                struct shape *shape)
{
    *spec = (struct array_spec){.type = desc->type ? desc->type : FRAGMA_F32, .alpha = desc->alpha};
    if (!desc->shape) {
        *shape = (struct shape){desc->width, desc->height ? desc->height : 1,
                                desc->channels ? desc->channels : 1,
                                spec->type == FRAGMA_BOOL ? FRAGMA_U8 : spec->type};
        spec->dims = dims_of_picture(*shape);
        return desc->rank ? FAIL(FRAGMA_ERROR_ARGUMENT, "a rank of %d needs a shape", desc->rank)
                          : shape_check(*shape);
    }
    if (desc->width || desc->height || desc->channels)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "an array takes either a shape, or a width, a height and channels");
    TRY(dims_make(desc->rank, desc->shape, &spec->dims));
    if (desc->stride && !dims_are_picture(&spec->dims))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "only a picture can have a stride, and the shape is %s",
                    dims_name(&spec->dims).text);
    return dims_storage(&spec->dims, spec->type, shape);
}

fragma_status fragma_array_create(fragma_context *context, const fragma_array_desc *desc,
                                  fragma_array **array)
{
    REQUIRE(array);
    *array = NULL;
    REQUIRE(context);
    fragma_array_desc options;
    TRY(READ_DESC(options, desc));
    struct array_spec spec;
    struct shape shape;
    TRY(read_shape(&options, &spec, &shape));
    TRY(array_check_alpha(options.alpha, shape.channels));
    const bool empty = !dims_count(&spec.dims);
    if (!empty)
        TRY(check_storage(&options, shape));
    struct store *store = store_create(context, shape);
    *array = store ? array_create(store, &spec) : NULL;
    const fragma_status status =
        *array ? fill_store(empty ? &(fragma_array_desc){0} : &options, store) : FAIL_MEMORY();
    if (!status && empty && options.storage != FRAGMA_STORAGE_COPY && options.release)
        options.release(options.user);
    store_release(&store);
    if (status) {
        fragma_array_destroy(*array);
        *array = NULL;
    }
    return status;
}

fragma_status fragma_array_get_info(const fragma_array *array, fragma_array_info *info)
{
    REQUIRE(array);
    REQUIRE(info);
    const struct array_spec *spec = &array->spec;
    const bool is_picture = dims_are_picture(&spec->dims);
    const struct shape shape = is_picture ? array->store->shape : (struct shape){0};
    fragma_array_info all = {.width = shape.width,
                             .height = shape.height,
                             .channels = shape.channels,
                             .type = spec->type,
                             .alpha = spec->alpha,
                             .bytes =
                                 (uint64_t)dims_count(&spec->dims) * fragma_type_size(spec->type),
                             .rank = spec->dims.rank,
                             .is_picture = is_picture};
    for (int i = 0; i < spec->dims.rank; i++)
        all.shape[i] = spec->dims.sides[i];
    return WRITE_SIZED(info, all);
}

fragma_context *fragma_array_context(const fragma_array *array)
{
    return array && array->store ? array->store->context : NULL;
}

fragma_status fragma_array_set_alpha(fragma_array *array, fragma_alpha alpha)
{
    REQUIRE(array);
    TRY(array_check_alpha(alpha, array->store->shape.channels));
    array->spec.alpha = alpha;
    return FRAGMA_OK;
}
