#include "engine/recording/exchange.h"

#include "base/status.h"
#include "engine/recording/record.h"
#include "gl/host_format.h"

#include <fragma/convert.h>

static void add_exchange(struct op *op, struct store *buffer, bool outward)
{
    struct task *task = record_task(op, TASK_EXCHANGE, 1);
    if (task) {
        task->uses->store = buffer;
        task->use_count = 1;
        task->input_count = !outward;
    }
}

/* Whether a buffer's texture holds its bytes as texels of another kind. */
static bool is_repacked(const struct store *wrapped)
{
    return !shape_equal(wrapped->resident[LAYOUT_PIXELS]->form.shape, wrapped->shape);
}

static bool is_folded(const struct store *wrapped)
{
    return wrapped->resident[LAYOUT_PIXELS]->form.fold_shift;
}

/* Those texels as a store. Its grid of words is that of the buffer's elements. */
static struct store *texels_of(struct op *op, const struct store *buffer)
{
    struct surface *surface = buffer->resident[LAYOUT_PIXELS];
    struct store *texels = record_new_store(op, surface->form.shape);
    if (texels) {
        texels->kind = STORE_WRAPPED;
        texels->resident[LAYOUT_PIXELS] = surface_retain(surface);
    }
    return texels;
}

static struct store *import_buffer(struct op *op, struct store *buffer)
{
    add_exchange(op, buffer, false);
    if (!is_repacked(buffer) && !is_folded(buffer))
        return op->status ? NULL : buffer;
    struct store *twin = op_scratch(op, buffer->shape);
    struct store *texels = is_repacked(buffer) ? texels_of(op, buffer) : NULL;
    if (texels)
        record_repack(op, texels, LAYOUT_PIXELS, twin, LAYOUT_PACKED, texels->shape);
    else
        op_copy_to_pixels(op, buffer, twin);
    return op->status ? NULL : twin;
}

static void export_buffer(struct op *op, struct store *written, struct store *buffer)
{
    if (is_repacked(buffer)) {
        struct store *words = op_in_layout(op, written, LAYOUT_PACKED);
        struct store *texels = texels_of(op, buffer);
        if (texels)
            record_repack(op, words, LAYOUT_PACKED, texels, LAYOUT_PIXELS, texels->shape);
    } else if (written != buffer) {
        op_copy_to_pixels(op, written, buffer);
    }
    add_exchange(op, buffer, true);
}

struct store *exchange_import(struct op *op, struct store *wrapped)
{
    if (store_is_buffer(wrapped))
        return import_buffer(op, wrapped);
    const struct texture *texture = store_texture(wrapped);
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
    const struct texture *texture = store_is_buffer(target) ? store_texture(target) : NULL;
    if (texture && texture->format.download.channels != texture->spec.shape.channels)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "GLES writes a buffer only where its rows and stride are multiples of 4 bytes");
    if (store_is_wrapped(target) && !store_texture(target)->renderable)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "the driver cannot render to texture %u, which is %s",
                    store_texture(target)->name,
                    host_format_name(store_texture(target)->host.internal).text);
    return FRAGMA_OK;
}

/* GLES encodes whatever is drawn to an sRGB texture, so stored bytes are decoded on the way. */
static bool must_decode(const struct op *op, const struct store *target)
{
    return op->context->device.can.es && store_is_wrapped(target) &&
           store_texture(target)->host.srgb == SRGB_STORED;
}

/* Whether an operation's own passes can write it. */
static bool is_direct(const struct op *op, const struct store *target)
{
    return !store_is_wrapped(target) ||
           !(must_decode(op, target) || is_repacked(target) || is_folded(target));
}

struct store *exchange_prepare(struct op *op, struct shape shape, struct store *target)
{
    if (op->status || (shape.type == target->shape.type && is_direct(op, target)))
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
    if (!op->status && written->shape.type != target->shape.type) {
        struct store *converted = exchange_prepare(op, target->shape, target);
        convert(op, written, converted, target->shape.type, FRAGMA_CURVE_NONE);
        written = converted;
    }
    if (!op->status && must_decode(op, target))
        convert(op, written, target, FRAGMA_F32, FRAGMA_CURVE_SRGB_TO_LINEAR);
    else if (!op->status && store_is_buffer(target))
        export_buffer(op, written, target);
}
