#include "engine/recording/widening.h"

#include "base/numbers.h"
#include "engine/recording/mipmaps.h"
#include "engine/recording/record.h"

enum {
    /* Below this a pass takes less time than compiling the longer shader, or waiting for it. */
    FEWEST_ELEMENTS = 1 << 17,
    /* The tokens of all the copies of main(). More would take seconds to compile. */
    MOST_TOKENS = 4096,
    /* What unrolling adds to them. A driver unrolls only short loops. */
    TOKENS_PER_ITERATION = 8,
    MOST_UNROLLED = 64
};

static bool is_affordable(const struct source *source, int elements)
{
    const int64_t tokens =
        source->size + (int64_t)TOKENS_PER_ITERATION * MIN(source->iterations, MOST_UNROLLED);
    return (int64_t)source->iterations * elements < MAX_FRAGMENT_ITERATIONS / 2 &&
           (elements == 1 || tokens * elements <= MOST_TOKENS);
}

/* The fewest that fill whole cells of every output. All units are powers of two. */
static int least_elements(const struct pass_desc *pass)
{
    int elements = 1;
    for (int i = 0; i < MAX_OUTPUTS && pass->outputs[i].store; i++)
        elements = MAX(elements, shape_packing_unit(pass->outputs[i].store->shape));
    return elements;
}

/* Drivers differ in how they round to f16 and clamp to short integers, so those are left to them.
 */
static bool can_store(const struct store *store)
{
    const fragma_type type = store->shape.type;
    return !store_is_wrapped(store) &&
           (fragma_type_size(type) == 4 || type == FRAGMA_U8 || type == FRAGMA_U16);
}

bool op_can_widen(const struct op *op, const struct pass_desc *desc)
{
    /* Buffers would not keep to a bound that the caller has put on textures. */
    if (op->status || !op->limits.in_place || op->context->desc.max_texture)
        return false;
    const struct source *source = desc->shader->source;
    const struct shape shape = desc->outputs[0].store->shape;
    bool can =
        source->can_run && is_affordable(source, least_elements(desc)) &&
        (op->context->style_is_forced || (int64_t)shape.width * shape.height >= FEWEST_ELEMENTS);
    for (int i = 0; i < MAX_OUTPUTS && desc->outputs[i].store; i++)
        can &= can_store(desc->outputs[i].store);
    for (int i = 0; i < MAX_INPUTS && desc->inputs[i].name; i++)
        can &= !mipmaps_are_wanted(source, &desc->inputs[i]);
    return can;
}

/* Reads share cells where a group fills whole cells of the input too. */
static int choose_elements(const struct pass_desc *pass)
{
    int elements = least_elements(pass);
    for (int i = 0; i < MAX_INPUTS && pass->inputs[i].name; i++) {
        const struct pass_input *input = &pass->inputs[i];
        if (!input->store || input->layout != LAYOUT_PACKED)
            continue;
        const int unit =
            shape_packing_unit((input->carry ? input->carry->output : input->store)->shape);
        if (unit > elements && is_affordable(pass->shader->source, unit))
            elements = unit;
    }
    return elements;
}

void widening_lay_out(struct op *op, struct pass_desc *pass)
{
    for (int i = 0; i < MAX_INPUTS && pass->inputs[i].name; i++) {
        struct pass_input *input = &pass->inputs[i];
        if (!input->store || shader_input_use(pass->shader, input->name) != INPUT_FETCHED)
            continue;
        input->store = op_narrow(op, input->store, "a shader");
        if (input->store && (input->carry || store_can_be_read_as(input->store, LAYOUT_PACKED)))
            input->layout = LAYOUT_PACKED;
    }
    const int elements = pass->elements = choose_elements(pass);
    for (int i = 0; i < MAX_OUTPUTS && pass->outputs[i].store; i++) {
        struct pass_output *output = &pass->outputs[i];
        output->layout = LAYOUT_PACKED;
        output->block_x = elements * (int)shape_pixel_bytes(output->store->shape) / 16;
    }
    pass->work = MAX(pass->work, 1) * elements;
}
