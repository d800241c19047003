#include "engine/recording/mipmaps.h"

#include "base/status.h"
#include "engine/recording/record.h"

#include <string.h>

static const struct source_input *find_declaration(const struct source *source, const char *name)
{
    const struct source_input *input = source->inputs;
    while (strcmp(input->name, name) != 0)
        input++;
    return input;
}

static const struct texture *wrapped_texture(const struct store *store)
{
    return store_is_wrapped(store) ? store_texture(store) : NULL;
}

static bool has_own_levels(const struct op *op, const struct pass_input *input)
{
    const struct texture *texture = wrapped_texture(input->store);
    if (!texture || input->carry || texture->host.levels < 2)
        return false;
    return !input->linear || (!texture->host.unfilterable &&
                              (input->store->shape.type != FRAGMA_F32 || op->limits.filters_f32));
}

/* GL leaves undefined a draw into a level that its sampler can reach. */
static fragma_status check_outputs(const struct pass_desc *pass, const struct pass_input *input)
{
    const GLuint name = wrapped_texture(input->store)->name;
    for (int i = 0; i < MAX_OUTPUTS && pass->outputs[i].store; i++) {
        const struct texture *target = wrapped_texture(pass->outputs[i].store);
        if (target && target->name == name)
            return FAIL(FRAGMA_ERROR_ARGUMENT,
                        "%s: input %s reads all levels of texture %u, so none can be an output. "
                        "Wrap the one `level` that it needs",
                        pass->shader->name, input->name, name);
    }
    return FRAGMA_OK;
}

/* What holds the input at every step of a loop. */
static struct shape shape_of_copy(const struct pass_input *input)
{
    struct shape shape = input->store->shape;
    if (input->carry && input->carry->output->shape.type != shape.type)
        shape.type = type_in_shader(shape.type);
    if (input->carry && input->carry->output->shape.channels != shape.channels)
        shape.channels = 4;
    return shape;
}

/* Why its levels cannot be built within `memory`, or NULL. */
static const char *find_obstacle(const struct op *op, const struct pass_input *input,
                                 uint64_t memory)
{
    const struct shape shape = shape_of_copy(input);
    const struct shape later = input->carry ? input->carry->output->shape : shape;
    if (type_in_shader(shape.type) != FRAGMA_F32)
        return "it holds integers, which cannot be filtered";
    if (format_choose(&op->context->device.can, shape.type, 1).upload.type == FRAGMA_F32 &&
        !op->limits.filters_f32)
        return "this device cannot filter f32, as it can f16";
    if (later.width != shape.width || later.height != shape.height)
        return "the output that is fed back to it has another size";
    if (op_texture_bytes(op, input->store) > memory / 4 * 3)
        return "it does not fit the device as one texture";
    return NULL;
}

static void build(struct op *op, struct pass_input *input)
{
    struct store *copy = op_scratch(op, shape_of_copy(input));
    if (!copy)
        return;
    copy->mipmapped = true;
    record_pass(op, &(struct pass_desc){
                        .shader = record_copy_shader(op, FRAGMA_F32),
                        .inputs = {{"source", input->store, LAYOUT_PIXELS, footprint_blocks(1, 1),
                                    .carry = input->carry}},
                        .outputs = {{copy}},
                    });
    input->store = copy;
    input->carry = NULL;
}

bool mipmaps_are_wanted(const struct source *source, const struct pass_input *input)
{
    const struct source_input *declared = find_declaration(source, input->name);
    const fragma_mipmaps asked = input->mipmaps ? input->mipmaps : declared->mipmaps;
    return asked ? asked != FRAGMA_MIPMAPS_OFF : declared->names_levels;
}

void mipmaps_provide(struct op *op, const struct pass_desc *pass, struct pass_input *input)
{
    if (op->status)
        return;
    const struct source_input *declared = find_declaration(pass->shader->source, input->name);
    const fragma_mipmaps asked = input->mipmaps ? input->mipmaps : declared->mipmaps;
    if (!mipmaps_are_wanted(pass->shader->source, input) ||
        declared->type != type_in_shader(input->store->shape.type))
        return;
    /* The shader may yet read only level 0. Its accessors can tell, so it runs under a guard. */
    const bool can_guard = !asked && declared->use != INPUT_DIRECT;
    const bool own = asked != FRAGMA_MIPMAPS_BUILD && has_own_levels(op, input);
    const char *obstacle =
        own ? NULL : find_obstacle(op, input, op->limits.max_memory / (can_guard ? 2 : 1));
    if ((input->border ? input->border : declared->border) == FRAGMA_BORDER_ZERO &&
        !op->context->device.can.clamps_to_border)
        obstacle = "this device has no border of zeros for them";
    if (declared->is_part)
        obstacle = "it is one part of a larger array";
    if (obstacle && can_guard) {
        input->levels = LEVELS_GUARDED;
        return;
    }
    if (obstacle)
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED,
                          "%s: input %s can have no mipmaps, since %s. If level 0 will do, say so: "
                          "#pragma fragma mipmaps(%s, off)",
                          pass->shader->name, input->name, obstacle, input->name));
    else if (own)
        op_check(op, check_outputs(pass, input));
    else
        build(op, input);
    input->levels = asked ? LEVELS_ALL : LEVELS_NAMED;
    input->footprint = (struct footprint){0};
}
