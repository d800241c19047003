/* Adding a shader to an effect: its description is checked and copied, and its passes are compiled
 * and linked. */
#include "base/numbers.h"
#include "base/sized.h"
#include "effects/code.h"
#include "effects/draw.h"
#include "effects/sizes.h"
#include "effects/variables.h"
#include "glsl/lexer.h"

#include <stdlib.h>

struct builder {
    fragma_effect *effect;
    struct effect_shader *shader;
    struct effect_pass *passes; /* The shader's. */
    fragma_effect_shader_desc desc;
    fragma_effect_pass_desc pass_descs[MAX_KERNELS];
    struct adapted_code code;
    struct draw draw;
    struct file_snapshot snapshot;
    bool shows_last; /* The last pass has been added to show the one before it. */
};

static fragma_status add_pass(struct builder *builder, const fragma_effect_pass_desc *given)
{
    fragma_effect *effect = builder->effect;
    struct effect_shader *shader = builder->shader;
    const char *path = shader->info.path;
    if (effect->pass_count == MAX_KERNELS)
        return FAIL_AT(path, 0, "an effect has at most %d passes", MAX_KERNELS);
    fragma_effect_pass_desc *desc = &builder->pass_descs[shader->info.pass_count];
    TRY(READ_DESC(*desc, given));
    struct effect_pass *pass = &builder->passes[shader->info.pass_count++];
    *pass = (struct effect_pass){.buffer = effect_keep_string(effect, desc->buffer),
                                 .width = effect_keep_string(effect, desc->width),
                                 .height = effect_keep_string(effect, desc->height),
                                 .size_of = effect_keep_string(effect, desc->size_of),
                                 .type = desc->type,
                                 .line = desc->line,
                                 .has_own_code = desc->path || desc->source,
                                 .key = effect_keep_format(effect, "#%d", effect->pass_count++)};
    if (effect->out_of_memory)
        return FAIL_MEMORY();
    const char *name = pass->buffer;
    if (name && (!*name || (shader->info.dialect == FRAGMA_DIALECT_ISF && !pass->has_own_code &&
                            name[lex_name_length(name)])))
        return FAIL_AT(path, pass->line, "'%s' cannot be the name of a buffer", name);
    if (name && (effect_find(effect, shader->number, FRAGMA_ROLE_INPUT, name) ||
                 effect_find(effect, shader->number, FRAGMA_ROLE_UNIFORM, name)))
        return FAIL_AT(path, pass->line, "the buffer %s has the name of an input", name);
    if (pass->size_of && !effect_find(effect, shader->number, FRAGMA_ROLE_INPUT, pass->size_of))
        return FAIL_AT(path, pass->line, "there is no input %s to take a size from", pass->size_of);
    return sizes_check(effect, shader, pass);
}

/* A last pass that has a buffer or a size of its own is followed by one that shows it. */
static fragma_status list_passes(struct builder *builder)
{
    for (const fragma_effect_pass_desc *const *pass = builder->desc.passes; pass && *pass; pass++)
        TRY(add_pass(builder, *pass));
    if (!builder->shader->info.pass_count)
        return add_pass(builder, NULL);
    const struct effect_pass *last = &builder->passes[builder->shader->info.pass_count - 1];
    if (!last->buffer && !last->width && !last->height && !last->size_of)
        return FRAGMA_OK;
    builder->shows_last = true;
    return add_pass(builder, FRAGMA_DESC(effect_pass, .path = "<fragma/effects/show.glsl>"));
}

/* The last of the shader's first `count` passes that writes a buffer, counted from 1; or 0. */
static int find_writer(const struct builder *builder, int count, const char *buffer)
{
    while (count && !(builder->passes[count - 1].buffer &&
                      strcmp(builder->passes[count - 1].buffer, buffer) == 0))
        count--;
    return count;
}

static void mark_persistent(struct builder *builder)
{
    const int count = builder->shader->info.pass_count;
    for (int i = 0; i < count; i++)
        if (builder->passes[i].buffer && builder->pass_descs[i].persistent)
            builder->passes[find_writer(builder, count, builder->passes[i].buffer) - 1].persistent =
                true;
}

/* Leaves `*binding` as it is where the pass has none for the sampler. */
static fragma_status find_binding(const fragma_effect_pass_desc *pass, const char *sampler,
                                  fragma_binding_desc *binding)
{
    for (const fragma_binding_desc *const *at = pass->bindings; at && *at; at++) {
        fragma_binding_desc local;
        TRY(READ_DESC(local, *at));
        if (local.sampler && strcmp(local.sampler, sampler) == 0)
            *binding = local;
    }
    return FRAGMA_OK;
}

/* Passes that share their code name every buffer, also those that they never read. Zeros of the
 * full size for each would cost time, so they are made only where the code can tell. */
static bool measures_buffers(const struct builder *builder)
{
    const char *source = builder->desc.source;
    return builder->shader->info.dialect != FRAGMA_DIALECT_ISF || !source ||
           builder->desc.vertex_source || strstr(source, "IMG_SIZE") || strstr(source, "_img") ||
           strstr(source, "textureSize") || strstr(source, "#include");
}

static fragma_status link_input(struct builder *builder, int index, int input, const char *sampler)
{
    const struct effect_shader *shader = builder->shader;
    struct effect_pass *pass = &builder->passes[index];
    fragma_binding_desc binding = {.source = sampler};
    if (shader->info.dialect == FRAGMA_DIALECT_TRANSITION && strncmp(sampler, "fg_", 3) == 0)
        binding.source += 3;
    TRY(find_binding(&builder->pass_descs[index], sampler, &binding));
    TRY(READ_DESC(pass->samplings[input], binding.sampling));
    if (binding.sampling)
        TRY(fragma_kernel_set_sampling(pass->kernel, sampler, binding.sampling));
    const char *source = binding.source ? binding.source : "";
    int writer = find_writer(builder, index, source);
    if (builder->shows_last && index == shader->info.pass_count - 1)
        writer = index;
    if (!writer)
        writer = find_writer(builder, shader->info.pass_count, source);
    struct run_link *link = &pass->links[input];
    if (writer)
        *link = (struct run_link){builder->passes[writer - 1].key, shader->first_pass + writer,
                                  .carried = builder->passes[writer - 1].persistent,
                                  .measured = builder->passes[writer - 1].persistent ||
                                              measures_buffers(builder)};
    else
        *link = (struct run_link){effect_keep_string(builder->effect, source)};
    return link->name ? FRAGMA_OK : FAIL_MEMORY();
}

static fragma_status link_pass(struct builder *builder, int index)
{
    const struct effect_pass *pass = &builder->passes[index];
    const struct source *source = shader_source(pass->kernel->shader);
    for (int i = 0; i < source->input_count; i++)
        TRY(link_input(builder, index, i, source->inputs[i].name));
    if (pass->type)
        TRY(fragma_kernel_set_output_type(pass->kernel, NULL, pass->type));
    if (!pass->buffer)
        return FRAGMA_OK;
    char *name = string_copy(pass->buffer);
    if (!name)
        return FAIL_MEMORY();
    free(pass->kernel->outputs[0].name);
    pass->kernel->outputs[0].name = name;
    return FRAGMA_OK;
}

static void note_transition(const fragma_effect *effect, struct effect_shader *shader)
{
    const bool is_isf = shader->info.dialect == FRAGMA_DIALECT_ISF;
    const char *from = is_isf ? "startImage" : "from", *to = is_isf ? "endImage" : "to";
    const struct effect_variable *progress =
        effect_find(effect, shader->number, FRAGMA_ROLE_UNIFORM, "progress");
    if (shader->info.dialect >= FRAGMA_DIALECT_ISF && progress &&
        strcmp(progress->shown.glsl_type, "float") == 0 &&
        effect_find(effect, shader->number, FRAGMA_ROLE_INPUT, from) &&
        effect_find(effect, shader->number, FRAGMA_ROLE_INPUT, to)) {
        shader->info.from = from;
        shader->info.to = to;
    }
}

/* Its first input, unless that has a source of its own, reads the shader before it. */
static void follow_previous(const fragma_effect *effect, const struct effect_shader *shader)
{
    FOR_EACH_VARIABLE (input, effect)
        if (input->role == FRAGMA_ROLE_INPUT && input->shown.shader == shader->number) {
            if (input->declared && !input->shown.path && !input->shown.array &&
                input->shown.need != FRAGMA_NEED_OPTIONAL && !effect_is_audio(input))
                input->producer = shader->first_pass;
            return;
        }
}

/* For a shader whose kernels are there. */
static fragma_status complete(struct builder *builder)
{
    struct effect_shader *shader = builder->shader;
    if (!shader->info.dialect)
        shader->info.dialect = shader_source(builder->passes[0].kernel->shader)->is_shadertoy
                                   ? FRAGMA_DIALECT_SHADERTOY
                                   : FRAGMA_DIALECT_GLSL;
    mark_persistent(builder);
    for (int i = 0; i < shader->info.pass_count; i++)
        TRY(link_pass(builder, i));
    TRY(variables_discover(builder->effect, shader));
    note_transition(builder->effect, shader);
    follow_previous(builder->effect, shader);
    return FRAGMA_OK;
}

static fragma_status declare_all(struct builder *builder)
{
    fragma_effect *effect = builder->effect;
    const fragma_effect_shader_desc *desc = &builder->desc;
    TRY(variables_add_file(effect, builder->shader, desc->path));
    TRY(variables_add_file(effect, builder->shader, desc->vertex_path));
    TRY(variables_declare_built_in(effect, builder->shader));
    if (desc->mesh)
        TRY(variables_declare(effect, builder->shader, FRAGMA_ROLE_INPUT, &builder->draw.mesh));
    for (const fragma_effect_variable_desc *const *at = desc->inputs; at && *at; at++)
        TRY(variables_declare(effect, builder->shader, FRAGMA_ROLE_INPUT, *at));
    for (const fragma_effect_variable_desc *const *at = desc->parameters; at && *at; at++)
        TRY(variables_declare(effect, builder->shader, FRAGMA_ROLE_UNIFORM, *at));
    return FRAGMA_OK;
}

static fragma_status read_file(struct builder *builder, const char *path, const char **source)
{
    const struct text *text;
    TRY(snapshot_read(&builder->snapshot, path, &text));
    *source = text->data;
    return text_check_plain(text, path);
}

static fragma_status read_source(struct builder *builder)
{
    fragma_effect_shader_desc *desc = &builder->desc;
    bool is_needed = !desc->passes || !*desc->passes;
    for (const fragma_effect_pass_desc *const *pass = desc->passes; pass && *pass; pass++) {
        fragma_effect_pass_desc local;
        TRY(READ_DESC(local, *pass));
        is_needed |= !local.path && !local.source;
    }
    if (!desc->vertex_source && desc->vertex_path && !desc->mesh)
        TRY(read_file(builder, desc->vertex_path, &desc->vertex_source));
    if (desc->source || !is_needed)
        return FRAGMA_OK;
    if (!desc->path)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a shader needs a path or a source");
    return read_file(builder, desc->path, &desc->source);
}

/* The dialects' scans know only of lines that end in a line feed. */
static fragma_status mend_line_ends(fragma_effect *effect, const char **text)
{
    const char *lone = *text ? strchr(*text, '\r') : NULL;
    while (lone && lone[1] == '\n')
        lone = strchr(lone + 1, '\r');
    if (!lone)
        return FRAGMA_OK;
    char *copy = effect_keep(effect, *text, strlen(*text) + 1);
    for (char *at = copy; at && *at; at++)
        if (at[0] == '\r' && at[1] != '\n')
            *at = '\n';
    *text = copy;
    return copy ? FRAGMA_OK : FAIL_MEMORY();
}

static fragma_status build(struct builder *builder)
{
    const fragma_effect_shader_desc *desc = &builder->desc;
    struct effect_shader *shader = builder->shader;
    if ((unsigned)desc->dialect > FRAGMA_DIALECT_TRANSITION)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "dialect %d is unknown", (int)desc->dialect);
    if (desc->mesh)
        TRY(draw_describe(&builder->draw, &builder->desc, shader));
    else if ((desc->vertex_source || desc->vertex_path) && desc->dialect != FRAGMA_DIALECT_ISF)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a vertex shader needs a mesh, unless it is ISF's");
    TRY(read_source(builder));
    TRY(mend_line_ends(builder->effect, &builder->desc.source));
    TRY(mend_line_ends(builder->effect, &builder->desc.vertex_source));
    if (!desc->dialect && desc->source && transition_is(desc->source))
        shader->info.dialect = FRAGMA_DIALECT_TRANSITION;
    shader->wired = desc->passes || desc->inputs || shader->info.dialect >= FRAGMA_DIALECT_ISF;
    TRY(declare_all(builder));
    TRY(list_passes(builder));
    if (desc->source)
        TRY(code_adapt(builder->effect, shader, desc, &builder->code));
    for (int i = 0, index = 0; i < shader->info.pass_count; i++) {
        TRY(code_compile(fragma_effect_context(builder->effect), desc, &builder->code,
                         &builder->pass_descs[i], index, &builder->passes[i].kernel));
        index += !builder->passes[i].has_own_code;
        if (shader->draws && i == DRAW_VERTICES)
            TRY(draw_link(builder->effect, builder->passes, &builder->pass_descs[DRAW_FRAGMENTS]));
    }
    return complete(builder);
}

static fragma_status adopt(struct builder *builder, const fragma_kernel *kernel)
{
    if (kernel->context != fragma_effect_context(builder->effect))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the kernel belongs to another context");
    TRY(add_pass(builder, NULL));
    TRY(kernel_copy(kernel, &builder->passes[0].kernel));
    return complete(builder);
}

/* Takes a description, or with a `kernel` only the description's path. */
static fragma_status add(fragma_effect *effect, const fragma_effect_shader_desc *desc,
                         const fragma_kernel *kernel)
{
    if (effect->shader_count == MAX_KERNELS)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a run has at most %d kernels", MAX_KERNELS);
    const size_t variable_count = effect->variable_count;
    struct effect_shader *shader = &effect->shaders[effect->shader_count];
    effect->out_of_memory = false;
    *shader = (struct effect_shader){
        .info = {.path = effect_keep_string(effect, desc->path ? desc->path : "shader"),
                 .description = effect_keep_string(effect, desc->description),
                 .credit = effect_keep_string(effect, desc->credit),
                 .dialect = desc->dialect},
        .number = effect->shader_count + 1,
        .first_pass = effect->pass_count};
    if (effect->out_of_memory)
        return FAIL_MEMORY();
    struct builder builder = {effect, shader, effect->passes + effect->pass_count, *desc};
    const fragma_status status = kernel ? adopt(&builder, kernel) : build(&builder);
    code_free(&builder.code);
    snapshot_free(&builder.snapshot);
    if (status)
        effect_truncate(effect, shader->first_pass, variable_count);
    else
        effect->shader_count++;
    return status;
}

fragma_status fragma_effect_add_shader(fragma_effect *effect, const fragma_effect_shader_desc *desc)
{
    fragma_effect_shader_desc local;
    TRY(effect_check(effect));
    TRY(READ_DESC(local, desc));
    return add(effect, &local, NULL);
}

fragma_status fragma_effect_add_kernel(fragma_effect *effect, const fragma_kernel *kernel)
{
    TRY(effect_check(effect));
    REQUIRE(kernel);
    return add(effect, FRAGMA_DESC(effect_shader, .path = shader_name(kernel->shader)), kernel);
}
