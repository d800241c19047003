/* The caller's ways in and out of an array's contents. */
#include "engine/data/array.h"

#include "base/sized.h"
#include "base/status.h"
#include "engine/api/submit.h"
#include "engine/recording/hazards.h"
#include "engine/recording/record.h"

/* Fills in the descriptor's defaults. */
static fragma_status read_desc(const fragma_array *array, const fragma_transfer_desc *given,
                               fragma_transfer_desc *desc, struct strip *strip)
{
    TRY(READ_DESC(*desc, given));
    struct shape shape = array_shape(array);
    if (!dims_are_picture(&array->spec.dims) &&
        (desc->x || desc->y || desc->width || desc->height || desc->stride))
        return FAIL(
            FRAGMA_ERROR_ARGUMENT,
            "an array of the shape %s is no picture, so it moves whole and without a stride",
            dims_name(&array->spec.dims).text);
    const bool starts_inside =
        desc->x >= 0 && desc->y >= 0 && desc->x < shape.width && desc->y < shape.height;
    if (starts_inside && !desc->width)
        desc->width = shape.width - desc->x;
    if (starts_inside && !desc->height)
        desc->height = shape.height - desc->y;
    if (!starts_inside || desc->width < 0 || desc->height < 0 ||
        desc->width > shape.width - desc->x || desc->height > shape.height - desc->y)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the rectangle %dx%d at (%d, %d) is not inside %dx%d",
                    desc->width, desc->height, desc->x, desc->y, shape.width, shape.height);
    *strip = strip_of(shape, (struct rect){desc->x, desc->y, desc->width, desc->height});
    shape.width = desc->width;
    shape.height = desc->height;
    TRY(check_stride(desc->stride, shape));
    if (!desc->stride)
        desc->stride = strip->bytes;
    return FRAGMA_OK;
}

fragma_status fragma_array_read(fragma_array *array, const fragma_transfer_desc *desc, void *to)
{
    REQUIRE(array);
    if (!dims_count(&array->spec.dims))
        return FRAGMA_OK;
    REQUIRE(to);
    fragma_transfer_desc options;
    struct strip strip;
    TRY(read_desc(array, desc, &options, &strip));
    if (!options.job && array->store->on_host && !array->store->writer && !array->store->arriving)
        return backing_read(&array->store->backing, strip, to, options.stride);

    struct op op;
    TRY(op_begin(&op, array->store->context, options.job));
    struct store *store = record_for_download(&op, op_input_nd(&op, array));
    struct task *task = record_task(&op, TASK_READ, 1);
    if (task) {
        task->uses->store = store;
        task->input_count = task->use_count = 1;
        task->read.to = (struct backing){BACKING_MEMORY, strip.bytes, to, .stride = options.stride};
        task->read.strip = strip;
    }
    return op_end(&op);
}

/* A store on the host with the array's contents, or with anything if all is to be overwritten. */
static fragma_status copy_to_host(fragma_array *array, bool overwritten, struct store **copy)
{
    *copy = store_create(array->store->context, array_shape(array));
    if (!*copy)
        return FAIL_MEMORY();
    struct backing *backing = &(*copy)->backing;
    TRY(backing_allocate(backing, (*copy)->shape, true));
    (*copy)->kind = STORE_GIVEN;
    (*copy)->on_host = true;
    return overwritten ? FRAGMA_OK
                       : fragma_array_read(array, FRAGMA_DESC(transfer, .stride = backing->stride),
                                           backing->data);
}

static fragma_status replace_contents(fragma_array *array, struct store *contents)
{
    if (!store_is_wrapped(array->store)) {
        array_assign(array, contents);
        return FRAGMA_OK;
    }
    struct op op;
    TRY(op_begin(&op, contents->context, NULL));
    struct store *from = record_store(&op, contents);
    op_copy(&op, from, op_result(&op, contents->shape, array_alpha(array), array, NULL));
    return op_end(&op);
}

fragma_status fragma_array_write(fragma_array *array, const fragma_transfer_desc *desc,
                                 const void *from)
{
    REQUIRE(array);
    if (!dims_count(&array->spec.dims))
        return FRAGMA_OK;
    REQUIRE(from);
    fragma_transfer_desc options;
    struct strip strip;
    TRY(read_desc(array, desc, &options, &strip));
    struct store *store = array->store;
    if (options.job)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a write cannot be added to a job");
    if ((store->writer && !store->live) || store->arriving)
        return FAIL(FRAGMA_ERROR_NOT_READY, "the array is in use by a job that has not finished");
    if (store->kind == STORE_BORROWED && store->references > 1)
        TRY(hazards_clear_for_write(store, NULL));
    if (store->kind == STORE_BORROWED ||
        (store->on_host && store->references == 1 && store->backing.kind != BACKING_ZEROS)) {
        store_drop_surfaces(store);
        surface_release(&array->texture);
        return backing_write(&store->backing, strip, from, options.stride);
    }
    struct store *copy = NULL;
    const bool all = options.width == store->shape.width && options.height == store->shape.height;
    fragma_status status = copy_to_host(array, all, &copy);
    if (!status)
        status = backing_write(&copy->backing, strip, from, options.stride);
    if (!status)
        status = replace_contents(array, copy);
    store_release(&copy);
    return status;
}

/* Gives the array a store that is a plain texture. */
static fragma_status make_texture(fragma_array *array)
{
    const struct shape shape = array_shape(array);
    struct op op;
    TRY(op_begin(&op, array->store->context, NULL));
    struct store *from = op_input(&op, array), *copy = record_new_store(&op, shape);
    op_copy_to_pixels(&op, from, copy);
    if (copy)
        store_retain(copy);
    fragma_status status = op_end(&op);
    if (!status && (!copy || !copy->resident[LAYOUT_PIXELS]))
        status = FAIL(FRAGMA_ERROR_UNSUPPORTED, "%s does not fit the device's memory",
                      shape_name(shape).text);
    if (!status && (array->store->on_host || store_is_buffer(array->store))) {
        surface_release(&array->texture);
        array->texture = surface_retain(copy->resident[LAYOUT_PIXELS]);
    } else if (!status) {
        array_assign(array, copy);
    }
    store_release(&copy);
    return status;
}

fragma_status fragma_array_get_texture(fragma_array *array, uint32_t *texture)
{
    REQUIRE(texture);
    *texture = 0;
    REQUIRE(array);
    if (!array->store->context->adopted)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "only an adopted context can give out a texture");
    TRY(array_check_ready(array, NULL));
    const struct shape shape = array_shape(array);
    const int side = array->store->context->limits.max_texture;
    if (type_is_wide(shape.type) || shape.width > side || shape.height > side)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "%s does not fit a texture, of at most %dx%d",
                    shape_name(shape).text, side, side);
    if (array->store->live && !store_is_external(array->store) && !array->texture)
        TRY(submit_lend_result(array));
    const bool borrowed = array->store->kind == STORE_BORROWED || store_is_buffer(array->store);
    struct surface *own = array->store->resident[LAYOUT_PIXELS];
    if (borrowed || (!array->texture && (!own || own->form.fold_shift))) {
        TRY(make_texture(array));
        own = array->store->resident[LAYOUT_PIXELS];
    }
    if (!array->texture)
        array->texture = surface_retain(own);
    *texture = array->texture->texture.name;
    return FRAGMA_OK;
}
