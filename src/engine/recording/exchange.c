#include "engine/recording/exchange.h"

#include "base/status.h"
#include "engine/recording/record.h"
#include "gl/host_format.h"

#include <fragma/convert.h>

static const struct texture *texture_of(const struct store *wrapped)
{
    return &wrapped->resident[LAYOUT_PIXELS]->texture;
}

struct store *exchange_import(struct op *op, struct store *wrapped)
{
    const struct texture *texture = texture_of(wrapped);
    const struct host_image *host = &texture->host;
    if (!host->imported)
        return wrapped;
    if (host->level >= host->levels)
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                          "level %d of texture %u cannot be read: the texture must have every "
                          "level up to its GL_TEXTURE_MAX_LEVEL, and this must be one of them",
                          host->level, texture->name));
    struct store *twin = op_scratch(op, wrapped->shape);
    record_pass(op, &(struct pass_desc){
                        .shader = record_copy_shader(op, wrapped->shape.type),
                        .inputs = {{"source", wrapped}},
                        .outputs = {{twin}},
                        .uniforms = {UNIFORM_INTS("fg_level", host->level),
                                     UNIFORM_INTS("fg_layer", host->layer)},
                    });
    return op->status ? NULL : twin;
}

struct store *exchange_for_download(struct op *op, struct store *store)
{
    if (op->status || !store_is_wrapped(store) ||
        (texture_of(store)->renderable && texture_of(store)->host.exact))
        return store;
    struct store *twin = op_scratch(op, store->shape);
    op_copy(op, store, twin);
    return twin;
}

fragma_status exchange_check_target(struct shape shape, const struct store *target)
{
    struct shape converted = shape;
    const fragma_type type = target->shape.type;
    /* No shader writes 64 bits, and f32 would not carry them exactly into an integer. */
    if (!type_is_wide(type) && (!type_is_wide(shape.type) || type_in_shader(type) == FRAGMA_F32))
        converted.type = type;
    if (!shape_equal(converted, target->shape))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the result is %s, and the array to receive it is %s",
                    shape_name(shape).text, shape_name(target->shape).text);
    if (store_is_wrapped(target) && !texture_of(target)->renderable)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "the driver cannot render to texture %u, which is %s",
                    texture_of(target)->name,
                    host_format_name(texture_of(target)->host.internal).text);
    return FRAGMA_OK;
}

/* GLES encodes whatever is drawn to an sRGB texture, so stored bytes are decoded on the way. */
static bool must_decode(const struct op *op, const struct store *target)
{
    return op->context->device.can.es && store_is_wrapped(target) &&
           texture_of(target)->host.srgb == SRGB_STORED;
}

struct store *exchange_prepare(struct op *op, struct shape shape, struct store *target)
{
    if (op->status || (shape.type == target->shape.type && !must_decode(op, target)))
        return target;
    return op_scratch(op, shape);
}

/* As fragma_convert() does it, for a target that shaders write as `type`. */
static void convert(struct op *op, struct store *from, struct store *to, fragma_type type,
                    fragma_curve curve)
{
    from = op_narrow(op, from, "the result");
    if (op->status)
        return;
    const int channels = from->shape.channels;
    const fragma_alpha alpha = curve && channels == 4 ? FRAGMA_ALPHA_STRAIGHT : FRAGMA_ALPHA_NONE;
    op_pass(op,
            &(struct pass_desc){
                .shader = op_shader(op, "layout_convert.glsl",
                                    "#define SOURCE %d\n#define TARGET %d\n#define CHANNELS %d\n"
                                    "#define ALPHA %d\n#define CURVE %d\n",
                                    from->shape.type, type, channels, alpha, curve),
                .inputs = {{"source", from, LAYOUT_PIXELS, footprint_blocks(1, 1)}},
                .outputs = {{to}},
            });
}

void exchange_export(struct op *op, struct store *written, struct store *target)
{
    if (op->status || written == target)
        return;
    if (must_decode(op, target))
        convert(op, written, target, FRAGMA_F32, FRAGMA_CURVE_SRGB_TO_LINEAR);
    else
        convert(op, written, target, target->shape.type, FRAGMA_CURVE_NONE);
}
