#include "engine/running/binding.h"

#include "base/numbers.h"
#include "gl/dispatch.h"

/* A page is filtered in the shader, with exact weights. A GPU's own weights have eight bits, and so
 * have llvmpipe's for bytes, so whatever could be paged is never left to those. */
static bool filters_by_hand(const struct abilities *can, const struct task *task,
                            const struct use *use, fragma_type stored)
{
    const bool can_be_paged = !store_is_wrapped(use->store) &&
                              task->pass.shader->source->inputs[use->input].use != INPUT_DIRECT;
    return (stored == FRAGMA_F32 && !can->filters_f32) ||
           (can_be_paged && (!can->software || stored == FRAGMA_U8));
}

static enum image_kind image_kind_of(const struct texture *texture)
{
    const GLenum target = texture->spec.target;
    return !texture->host.imported         ? IMAGE_NONE
           : target == GL_TEXTURE_2D       ? IMAGE_LEVEL
           : target == GL_TEXTURE_2D_ARRAY ? IMAGE_LAYER
           : target == GL_TEXTURE_3D       ? IMAGE_SLICE
                                           : IMAGE_FACE;
}

static struct input_form describe_input(struct bound_pass *pass, const struct abilities *can,
                                        const struct use *use, const struct surface *surface)
{
    const struct form *form = &surface->form;
    const struct rect grid = layout_grid(form->shape, form->layout);
    const fragma_type stored = surface->texture.format.upload.type;
    const bool linear = use->linear && type_in_shader(stored) == FRAGMA_F32;
    const bool by_hand = linear && (surface->texture.host.unfilterable ||
                                    filters_by_hand(can, pass->task, use, stored));
    const bool windowed = form->window.width < grid.width || form->window.height < grid.height;
    /* Each state of a sampler is another compilation for llvmpipe, and a fetch needs none. */
    const bool sampled = pass->task->pass.shader->source->inputs[use->input].use != INPUT_FETCHED;
    const bool mipmaps = use->levels >= LEVELS_NAMED;
    pass->inputs[use->input] = surface;
    pass->bindings.inputs[use->input].texture = &surface->texture;
    pass->bindings.inputs[use->input].linear = sampled && linear && (mipmaps || !by_hand);
    pass->bindings.inputs[use->input].mipmaps = mipmaps;
    pass->bindings.inputs[use->input].border = sampled ? use->border : FRAGMA_BORDER_CLAMP;
    return (struct input_form){
        .windowed = windowed || pass->task->pass.any_storage,
        .folded = form->fold_shift != 0 || (pass->task->pass.any_storage && !form->buffer),
        .buffer = form->buffer,
        .volume = use_depth(use, pass->task->pass.depth) > 0,
        .padded = form->layout == LAYOUT_PACKED,
        .block_x = (uint8_t)(form->block_x > 1 ? form->block_x : 0),
        .block_y = (uint8_t)(form->block_y > 1 ? form->block_y : 0),
        .border = (uint8_t)use->border,
        .filter_by_hand = sampled && by_hand,
        .linear = sampled && linear,
        .levels = (uint8_t)use->levels,
        .top_level = (uint8_t)(mipmaps ? texture_levels(&surface->texture) - 1 : 0),
        .image = (uint8_t)image_kind_of(&surface->texture),
    };
}

static void describe_packed(const struct task *task, struct shape shape, struct input_form *form)
{
    const int width = task->uses[task->input_count].store->shape.width;
    form->type = (uint8_t)shape.type;
    form->channels = (uint8_t)shape.channels;
    if (shape.width >= width)
        form->nearness =
            shape.width / task->pass.elements >= task->pass.width ? NEAR_GROUP : NEAR_BEHIND;
}

/* The outputs' layers take the shader's locations in its order of declaration. */
static void bind_outputs(struct bound_pass *pass, struct surface *const *surfaces, int count)
{
    const struct source_output *output = pass->task->pass.shader->source->outputs;
    int element = 0;
    for (int i = 0; i < count; i++)
        for (int layer = 0; layer < surfaces[i]->texture.spec.layers; layer++) {
            pass->bindings.outputs[output->location + element].texture = &surfaces[i]->texture;
            pass->bindings.outputs[output->location + element].layer = layer;
            if (++element >= output->elements) {
                output++;
                element = 0;
            }
        }
}

static enum style choose_style(const fragma_context *context, const struct task *task,
                               struct surface *const *outputs)
{
    const struct abilities *can = &context->device.can;
    const struct shader *shader = task->pass.shader;
    if (outputs[0]->form.buffer)
        return STYLE_IN_PLACE;
    if (task->pass.dispatch)
        return STYLE_COMPUTE;
    bool computes = context->pass_style == FRAGMA_PASS_STYLE_COMPUTE &&
                    !shader->source->needs_fragments && !shader->only_draws &&
                    !task_reads_mipmaps(task);
    int images = 0;
    for (int i = 0; i < task->use_count - task->input_count; i++) {
        computes &= dispatch_can_write(can, &outputs[i]->texture);
        images += outputs[i]->texture.spec.layers;
    }
    return computes && images <= can->max_images ? STYLE_COMPUTE : STYLE_DRAW;
}

static void describe_outputs(const struct task *task, struct surface *const *outputs,
                             struct variant *variant)
{
    for (int i = 0; i < task->use_count - task->input_count; i++) {
        const struct use *use = &task->uses[task->input_count + i];
        const struct packing packing = outputs[i]->texture.format.upload;
        variant->outputs[i] =
            (struct output_form){(uint8_t)packing.type, (uint8_t)packing.channels};
        if (task->pass.elements) {
            variant->outputs[i].type = (uint8_t)use->store->shape.type;
            variant->outputs[i].channels = (uint8_t)use->store->shape.channels;
        } else if (!task->pass.scatters) {
            variant->outputs[i].block_x = (uint8_t)use->block_x;
            variant->outputs[i].block_y = (uint8_t)use->block_y;
        }
    }
}

fragma_status pass_bind(fragma_context *context, const struct task *task,
                        struct surface *const *surfaces, bool guard_reach, struct bound_pass *pass)
{
    struct shader *shader = task->pass.shader;
    *pass = (struct bound_pass){.task = task};
    struct variant variant = shader_plain_variant(context, shader);
    for (int i = 0; i < task->use_count; i++)
        pass->surfaces[i] = surfaces[i];
    for (int i = 0; i < task->input_count; i++) {
        const struct use *use = &task->uses[i];
        variant.inputs[use->input] = describe_input(pass, &context->device.can, use, surfaces[i]);
        if (task->pass.elements && use->layout == LAYOUT_PACKED)
            describe_packed(task, surfaces[i]->form.shape, &variant.inputs[use->input]);
        variant.guard_reach |= (guard_reach && shader->from_user &&
                                (variant.inputs[use->input].windowed || shader->source->is_part)) ||
                               use->levels == LEVELS_GUARDED;
        surface_build_levels(surfaces[i]);
    }
    bind_outputs(pass, surfaces + task->input_count, task->use_count - task->input_count);

    const struct surface *target = surfaces[task->input_count];
    const struct use *first = &task->uses[task->input_count];
    const struct rect cells = target->form.window;
    pass->window = (struct rect){cells.x / first->block_x, cells.y / first->block_y,
                                 divide_up(cells.width, first->block_x),
                                 divide_up(cells.height, first->block_y)};
    pass->texels = target->form.buffer
                       ? (struct rect){0, 0, pass->window.width, pass->window.height}
                       : layout_grid(target->texture.spec.shape, LAYOUT_PIXELS);
    pass->fold_shift = target->form.fold_shift;
    variant.style = (uint8_t)choose_style(context, task, surfaces + task->input_count);
    if (variant.style != STYLE_DRAW)
        describe_outputs(task, surfaces + task->input_count, &variant);
    variant.runs = variant.style == STYLE_IN_PLACE && !task->pass.scatters &&
                   shader->source->can_run &&
                   shader->source->iterations < MAX_FRAGMENT_ITERATIONS / 2;
    variant.elements = (uint8_t)task->pass.elements;
    variant.target_volume = task->pass.depth > 0;
    /* A built-in shader has one variant for both, which saves compiling. */
    variant.target_windowed = !shader->from_user || pass->window.width < task->pass.width ||
                              pass->window.height < task->pass.height;
    variant.target_folded = !target->form.buffer && (pass->fold_shift || task->pass.any_storage);
    if (task->pass.dispatch) { /* Its positions are not the output's. */
        variant.guard_reach |= guard_reach && variant.target_windowed;
        variant.target_windowed = false;
    }
    return shader_find_variant(shader, &variant, &pass->compiled);
}

static uint32_t hash_bindings(const struct draw_bindings *bindings)
{
    uint32_t hash = 1;
    for (int i = 0; i < MAX_INPUTS + MAX_OUTPUTS; i++) {
        const bool input = i < MAX_INPUTS;
        const struct texture *texture =
            input ? bindings->inputs[i].texture : bindings->outputs[i - MAX_INPUTS].texture;
        if (!texture)
            continue;
        const struct shape shape = texture->spec.shape;
        /* llvmpipe also specialises on sides that are powers of two. */
        const int powers =
            !(shape.width & (shape.width - 1)) + 2 * !(shape.height & (shape.height - 1));
        const int sampling = input ? powers * !(texture->spec.uneven || texture->buffer) +
                                         4 * bindings->inputs[i].linear
                                   : 0;
        hash = (hash ^ ((texture->format.internal + 7 * texture->host.internal) << 8 |
                        (uint32_t)(sampling << 3 | shape.channels))) *
               16777619U;
    }
    return hash;
}

bool pass_fall_back(const struct bound_pass *pass)
{
    struct shader *shader = pass->task->pass.shader;
    /* A user's names may be keywords of the later version that compute shaders need. */
    shader->only_draws |= shader->from_user && !shader->source->is_compute &&
                          pass->compiled->variant.style == STYLE_COMPUTE;
    return shader->only_draws && pass->compiled->variant.style == STYLE_COMPUTE;
}

bool pass_is_warm(const struct bound_pass *pass)
{
    const struct compiled *compiled = pass->compiled;
    const uint32_t hash = hash_bindings(&pass->bindings);
    for (size_t i = 0; i < MIN(compiled->warm_count, COUNT_OF(compiled->warm)); i++)
        if (compiled->warm[i] == hash)
            return true;
    return false;
}

void pass_mark_warm(const struct bound_pass *pass)
{
    struct compiled *compiled = pass->compiled;
    compiled->warm[compiled->warm_count++ % COUNT_OF(compiled->warm)] =
        hash_bindings(&pass->bindings);
}
