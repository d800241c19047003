/* Passes that are given their stores in the layouts they ask for, and the conversions behind that.
 */
#include "engine/recording/record.h"

#include "base/numbers.h"
#include "base/status.h"
#include "engine/recording/mipmaps.h"
#include "engine/recording/widening.h"

static struct shader *layout_shader(struct op *op, const char *file, struct shape shape)
{
    return op_shader(op, file,
                     "#define TYPE_%s\n#define SIZE %zu\n#define CHANNELS %d\n#define SAMPLER %s\n"
                     "#define VECTOR %s\n",
                     fragma_type_name(shape.type), fragma_type_size(shape.type), shape.channels,
                     sampler_name(shape.type), vector_name(shape.type, 4));
}

struct shader *record_copy_shader(struct op *op, fragma_type type)
{
    return layout_shader(op, "layout_copy.glsl", (struct shape){1, 1, 4, type_in_shader(type)});
}

void record_repack(struct op *op, struct store *from, enum layout has, struct store *to,
                   enum layout wants, struct shape packed)
{
    const double pixels_per_word = 16.0 / (double)shape_pixel_bytes(packed);
    struct pass_desc desc = {.inputs = {{"source", from, has, footprint_blocks(1, 1)}},
                             .outputs = {{to, wants}}};
    if (has == wants) {
        desc.shader = record_copy_shader(op, has == LAYOUT_PACKED ? FRAGMA_U32 : from->shape.type);
    } else if (wants == LAYOUT_PACKED) {
        desc.shader = layout_shader(op, "layout_pack.glsl", packed);
        desc.inputs[0].footprint.x.scale = desc.work = pixels_per_word;
    } else {
        desc.shader = layout_shader(op, "layout_unpack.glsl", packed);
        desc.inputs[0].footprint.x.scale = 1 / pixels_per_word;
    }
    /* A folded texture is not drawn in pages. */
    if (store_is_wrapped(to) && to->resident[LAYOUT_PIXELS]->form.fold_shift)
        desc.inputs[0].footprint = (struct footprint){0};
    record_pass(op, &desc);
}

static void convert(struct op *op, struct store *from, enum layout has, struct store *to,
                    enum layout wants)
{
    if (!op->status)
        record_repack(op, from, has, to, wants, from->shape);
}

bool store_can_be_read_as(const struct store *store, enum layout layout)
{
    if (store->on_host || store->made_on_host)
        return true;
    const struct surface *surface = store_any_surface(store);
    return layout == (surface ? surface->form.layout : store->layout);
}

uint64_t op_texture_bytes(const struct op *op, const struct store *store)
{
    const struct page_grid grid = {
        .block_x = 1,
        .block_y = 1,
        .cell_bytes = (int)layout_device_bytes(op->context, store->shape, LAYOUT_PIXELS)};
    const struct rect all = layout_grid(store->shape, LAYOUT_PIXELS);
    return window_fits(&grid, all, &op->context->limits) ? window_bytes(&grid, all) : UINT64_MAX;
}

bool op_prefers_pixels(const struct op *op, const struct store *store)
{
    enum { FEW_PIXELS = 4096 }; /* For these, a pass costs more than its fetches. */
    if (op->status || type_is_wide(store->shape.type) || store_can_be_read_as(store, LAYOUT_PACKED))
        return false;
    return !op->limits.software || store_is_wrapped(store) ||
           (int64_t)store->shape.width * store->shape.height <= FEW_PIXELS;
}

struct store *op_narrow(struct op *op, struct store *store, const char *operation)
{
    if (op->status || !type_is_wide(store->shape.type))
        return op->status ? NULL : store;
    op_log(op, FRAGMA_LOG_NOTICE, "%s narrows %s data to f32", operation,
           fragma_type_name(store->shape.type));
    struct shape shape = store->shape;
    shape.type = FRAGMA_F32;
    struct store *narrow = op_scratch(op, shape);
    convert(op, store, LAYOUT_PACKED, narrow, LAYOUT_PIXELS);
    return op->status ? NULL : narrow;
}

struct store *op_in_layout(struct op *op, struct store *store, enum layout layout)
{
    if (op->status)
        return NULL;
    if (layout == LAYOUT_PIXELS && type_is_wide(store->shape.type))
        return op_narrow(op, store, "a shader");
    if (store_can_be_read_as(store, layout))
        return store;
    struct store *twin = op_scratch(op, store->shape);
    convert(op, store, layout == LAYOUT_PACKED ? LAYOUT_PIXELS : LAYOUT_PACKED, twin, layout);
    return op->status ? NULL : twin;
}

void op_copy_to_pixels(struct op *op, struct store *from, struct store *to)
{
    if (!op->status)
        convert(op, from, store_can_be_read_as(from, LAYOUT_PIXELS) ? LAYOUT_PIXELS : LAYOUT_PACKED,
                to, LAYOUT_PIXELS);
}

void op_copy(struct op *op, struct store *from, struct store *to)
{
    if (op->status)
        return;
    if (store_is_wrapped(to) || !store_can_be_read_as(from, LAYOUT_PACKED))
        op_copy_to_pixels(op, from, to);
    else
        convert(op, from, LAYOUT_PACKED, to, LAYOUT_PACKED);
}

/* One switch makes a draw encode all of its sRGB outputs, or none. */
static bool needs_own_pass(const struct pass_desc *desc, const struct pass_output *output)
{
    if (!store_is_wrapped(output->store))
        return false;
    return output->layout == LAYOUT_PACKED ||
           (desc->outputs[1].store && store_texture(output->store)->host.srgb == SRGB_STORED);
}

/* The slices of a volume share one texture, which GLSL's own functions would read across. */
static fragma_status check_volumes(const struct pass_desc *pass)
{
    const struct source *source = pass->shader->source;
    if (pass->depth && source->has_derivatives)
        return FAIL(FRAGMA_ERROR_UNSUPPORTED, "%s: derivatives do not work in a volume",
                    pass->shader->name);
    for (const struct pass_input *input = pass->inputs;
         input < pass->inputs + MAX_INPUTS && input->name; input++) {
        const bool is_volume = input->depth || (input->carry && pass->depth);
        if (is_volume && shader_input_use(pass->shader, input->name) == INPUT_DIRECT)
            return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                        "%s: input %s is a volume, so use it only in fg_at, texelFetch or texture, "
                        "never as an argument of another function",
                        pass->shader->name, input->name);
        if ((is_volume || pass->depth) && mipmaps_are_wanted(source, input))
            return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                        "%s: input %s can have no mipmaps in a run on volumes. If level 0 will do, "
                        "say so: #pragma fragma mipmaps(%s, off)",
                        pass->shader->name, input->name, input->name);
    }
    return FRAGMA_OK;
}

void op_pass(struct op *op, const struct pass_desc *desc)
{
    if (op->status || !op_check(op, check_volumes(desc)))
        return;
    struct pass_desc plain = *desc;
    if (desc->widens)
        widening_lay_out(op, &plain);
    for (struct pass_input *input = plain.inputs; input < plain.inputs + MAX_INPUTS && input->name;
         input++)
        if (input->store && shader_input_use(desc->shader, input->name) != INPUT_UNUSED) {
            input->store = op_in_layout(op, input->store, input->layout);
            mipmaps_provide(op, desc, input);
        }
    for (struct pass_output *output = plain.outputs;
         output < plain.outputs + MAX_OUTPUTS && output->store; output++) {
        if (output->layout == LAYOUT_PIXELS && type_is_wide(output->store->shape.type))
            op_check(op, FAIL(FRAGMA_ERROR_ARGUMENT, "a shader cannot write %s",
                              fragma_type_name(output->store->shape.type)));
        if (needs_own_pass(desc, output))
            output->store = op_scratch(op, output->store->shape);
    }
    record_pass(op, &plain);
    for (int i = 0; i < MAX_OUTPUTS && plain.outputs[i].store; i++)
        if (plain.outputs[i].store != desc->outputs[i].store)
            op_copy(op, plain.outputs[i].store, desc->outputs[i].store);
}
