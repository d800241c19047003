/* Arrays that stand for the host's own GL objects. */
#include "gl/wrap.h"

#include "base/sized.h"
#include "base/status.h"
#include "engine/data/array.h"
#include "gl/wrap_buffer.h"

/* Takes over the texture, whatever happens. */
static fragma_status make_array(fragma_context *context, struct texture *texture,
                                const struct form *form, struct shape shape, fragma_alpha alpha,
                                fragma_array **array)
{
    struct surface *surface;
    TRY(surface_wrap(context, texture, form, &surface));
    struct store *store = store_create(context, shape);
    if (!store) {
        surface_release(&surface);
        return FAIL_MEMORY();
    }
    store->kind = STORE_WRAPPED;
    store->resident[LAYOUT_PIXELS] = surface;
    const struct array_spec spec = array_spec_of_picture(shape, alpha);
    fragma_status status = array_check_alpha(alpha, shape.channels);
    if (!status && !(*array = array_create(store, &spec)))
        status = FAIL_MEMORY();
    store_release(&store);
    return status;
}

static struct form whole_form(struct shape shape)
{
    return (struct form){shape, LAYOUT_PIXELS, layout_grid(shape, LAYOUT_PIXELS), 1, 1};
}

static fragma_status wrap_texture(fragma_context *context, const fragma_texture_desc *desc,
                                  fragma_array **array)
{
    struct texture texture;
    TRY(texture_wrap(&context->device, desc, &texture));
    const struct form form = whole_form(texture.spec.shape);
    const int side = context->limits.max_texture;
    if (form.shape.width <= side && form.shape.height <= side)
        return make_array(context, &texture, &form, form.shape, desc->alpha, array);
    texture_destroy(&context->device, &texture);
    return FAIL(FRAGMA_ERROR_UNSUPPORTED, "texture %u is %dx%d, and the limit is %d a side",
                desc->texture, form.shape.width, form.shape.height, side);
}

static fragma_status wrap_buffer(fragma_context *context, fragma_buffer_desc desc,
                                 fragma_array **array)
{
    desc.height = desc.height ? desc.height : 1;
    desc.channels = desc.channels ? desc.channels : 1;
    desc.type = desc.type ? desc.type : FRAGMA_F32;
    const struct shape shape = {desc.width, desc.height, desc.channels, desc.type};
    if (shape.type == FRAGMA_BOOL)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a buffer of truth values is wrapped as u8");
    TRY(shape_check(shape));
    TRY(check_stride((size_t)desc.stride, shape));
    desc.stride = desc.stride ? desc.stride : shape_row_bytes(shape);
    struct texture texture;
    TRY(buffer_wrap(&context->device, &desc, context->limits.max_texture, &texture));
    struct form form = whole_form(texture.range.texels);
    form.fold_shift = texture.range.fold_shift;
    return make_array(context, &texture, &form, shape, desc.alpha, array);
}

static fragma_status enter(fragma_context *context, const char *object)
{
    REQUIRE(context);
    if (!context->adopted)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "only an adopted context can wrap a %s", object);
    return context_enter(context);
}

static fragma_status leave(fragma_context *context, fragma_status status)
{
    pool_trim(context, false);
    context_leave(context);
    return status;
}

fragma_status fragma_array_wrap_texture(fragma_context *context, const fragma_texture_desc *desc,
                                        fragma_array **array)
{
    REQUIRE(array);
    *array = NULL;
    fragma_texture_desc options;
    TRY(READ_DESC(options, desc));
    TRY(enter(context, "texture"));
    return leave(context, wrap_texture(context, &options, array));
}

fragma_status fragma_array_wrap_buffer(fragma_context *context, const fragma_buffer_desc *desc,
                                       fragma_array **array)
{
    REQUIRE(array);
    *array = NULL;
    fragma_buffer_desc options;
    TRY(READ_DESC(options, desc));
    TRY(enter(context, "buffer"));
    return leave(context, wrap_buffer(context, options, array));
}
