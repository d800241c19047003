/* Creating kernels, and what they declare. */
#include "engine/api/kernel.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "base/text.h"
#include "base/weak.h"
#include "engine/running/recovery.h"

#include <stdlib.h>
#include <string.h>

/* Whether the driver's uniform is the declared one, or a member or element of it. */
static bool belongs_to(const char *active, const char *declared)
{
    const size_t length = strlen(declared);
    return !strncmp(active, declared, length) && strchr(".[", active[length]);
}

static fragma_status add_uniform(fragma_kernel *kernel, const char *name,
                                 const struct uniform *active,
                                 const struct source_uniform *declared)
{
    struct kernel_uniform *uniform = &kernel->uniforms[kernel->uniform_count++];
    uniform->name = string_copy(name);
    if (active) {
        uniform->type = active->type;
        uniform->components = active->components;
        uniform->is_array = active->is_array;
        uniform->elements = strcmp(name, declared->name) ? 0 : declared->elements;
        uniform->values = calloc((size_t)active->components, sizeof *uniform->values);
        uniform->needs_value = !kernel->shader->source->is_shadertoy;
        for (int i = 0; uniform->values && i < active->components; i++) {
            uniform->values[i] = active->initial[i];
            uniform->needs_value &= !active->initial[i];
        }
    }
    return uniform->name && (!active || uniform->values) ? FRAGMA_OK : FAIL_MEMORY();
}

static fragma_status list_uniforms(fragma_kernel *kernel, const struct compiled *compiled)
{
    const struct source *source = kernel->shader->source;
    const struct program *program = &compiled->program;
    kernel->uniforms = calloc((size_t)source->uniform_count + (size_t)program->uniform_count + 1,
                              sizeof *kernel->uniforms);
    if (!kernel->uniforms)
        return FAIL_MEMORY();
    for (int d = 0; d < source->uniform_count; d++) {
        const struct source_uniform *declared = &source->uniforms[d];
        const int before = kernel->uniform_count;
        bool supplied = kernel_find(kernel, FRAGMA_ROLE_UNIFORM, declared->name) >= 0;
        for (int a = 0; a < program->uniform_count && !supplied; a++) {
            const struct uniform *active = &program->uniforms[a];
            if (!active->type || !belongs_to(active->name, declared->name))
                continue;
            supplied = compiled->suppliers[a].supply != SUPPLY_PASS;
            if (!supplied && kernel_find(kernel, FRAGMA_ROLE_UNIFORM, active->name) < 0)
                TRY(add_uniform(kernel, active->name, active, declared));
        }
        if (kernel->uniform_count == before && !supplied)
            TRY(add_uniform(kernel, declared->name, NULL, declared));
    }
    for (const struct source_default *given = source->defaults;
         given && given < source->defaults + source->default_count; given++)
        TRY(fragma_kernel_set_numbers(kernel, given->name, (size_t)given->count, given->values));
    return FRAGMA_OK;
}

static fragma_status list_outputs(fragma_kernel *kernel)
{
    const struct source *source = kernel->shader->source;
    for (const struct source_output *declared = source->outputs;
         declared < source->outputs + source->output_count; declared++)
        for (int i = 0; i < declared->elements && kernel->output_count < MAX_OUTPUTS; i++) {
            struct text name = {0};
            text_add(&name, declared->name);
            if (declared->elements > 1)
                text_format(&name, "[%d]", i);
            struct kernel_output *output = &kernel->outputs[kernel->output_count++];
            *output = (struct kernel_output){text_take(&name), declared, declared->type};
            if (!output->name)
                return FAIL_MEMORY();
        }
    if (!kernel->output_count)
        return FAIL(FRAGMA_ERROR_SHADER, "%s: the shader declares no output", kernel->shader->name);
    return FRAGMA_OK;
}

static fragma_status build(fragma_kernel *kernel, const struct source_desc *desc)
{
    struct compiled *compiled;
    TRY(shader_get(kernel->context, desc, true, &kernel->shader));
    TRY(compile_with_recovery(kernel->context, kernel->shader, true, &compiled));
    for (int i = 0; i < kernel->shader->source->input_count; i++)
        kernel->samplings[i].linear = kernel->shader->source->inputs[i].linear;
    TRY(list_outputs(kernel));
    return list_uniforms(kernel, compiled);
}

fragma_status kernel_create(fragma_context *context, const struct source_desc *desc,
                            fragma_kernel **kernel)
{
    fragma_kernel *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->context = context;
    list_start(&made->referrers);
    list_append(&context->kernels, &made->node);
    const fragma_status status = build(made, desc);
    if (status)
        fragma_kernel_destroy(made);
    else
        *kernel = made;
    return status;
}

static fragma_status copy_settings(fragma_kernel *kernel, const fragma_kernel *original)
{
    TRY(list_outputs(kernel));
    for (int i = 0; i < kernel->output_count; i++)
        kernel->outputs[i].type = original->outputs[i].type;
    memcpy(kernel->samplings, original->samplings, sizeof kernel->samplings);
    kernel->uniforms = calloc((size_t)original->uniform_count + 1, sizeof *kernel->uniforms);
    if (!kernel->uniforms)
        return FAIL_MEMORY();
    while (kernel->uniform_count < original->uniform_count) {
        const struct kernel_uniform *from = &original->uniforms[kernel->uniform_count];
        struct kernel_uniform *to = &kernel->uniforms[kernel->uniform_count++];
        const size_t size = (size_t)from->components * sizeof *from->values;
        *to = *from;
        to->name = string_copy(from->name);
        to->values = from->values ? malloc(size) : NULL;
        if (!to->name || (from->values && !to->values))
            return FAIL_MEMORY();
        if (from->values)
            memcpy(to->values, from->values, size);
    }
    return FRAGMA_OK;
}

fragma_status kernel_copy(const fragma_kernel *original, fragma_kernel **kernel)
{
    fragma_kernel *made = calloc(1, sizeof *made);
    if (!made)
        return FAIL_MEMORY();
    made->context = original->context;
    list_start(&made->referrers);
    made->shader = original->shader;
    made->shader->references++;
    list_append(&made->context->kernels, &made->node);
    const fragma_status status = copy_settings(made, original);
    if (status)
        fragma_kernel_destroy(made);
    else
        *kernel = made;
    return status;
}

static fragma_status read_desc(const fragma_kernel_desc *given, struct source_desc *desc)
{
    fragma_kernel_desc options;
    TRY(READ_DESC(options, given));
    if (!options.path && !options.source)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a kernel needs a path or a source");
    *desc = (struct source_desc){.path = options.path,
                                 .text = options.source,
                                 .defines = options.defines,
                                 .include_dirs = options.include_dirs};
    return FRAGMA_OK;
}

fragma_status fragma_kernel_create(fragma_context *context, const fragma_kernel_desc *desc,
                                   fragma_kernel **kernel)
{
    REQUIRE(kernel);
    *kernel = NULL;
    REQUIRE(context);
    struct source_desc source;
    TRY(read_desc(desc, &source));
    return kernel_create(context, &source, kernel);
}

fragma_status fragma_kernel_precompile(fragma_context *context, const fragma_kernel_desc *desc,
                                       int *ready)
{
    REQUIRE(ready);
    *ready = 0;
    REQUIRE(context);
    struct source_desc source;
    struct shader *shader;
    struct compiled *compiled;
    TRY(read_desc(desc, &source));
    TRY(shader_get(context, &source, true, &shader));
    const fragma_status status = compile_with_recovery(context, shader, false, &compiled);
    *ready = !status && compiled->program.ready;
    shader_release(shader);
    return status;
}

void fragma_kernel_destroy(fragma_kernel *kernel)
{
    if (!kernel)
        return;
    for (int i = 0; i < kernel->uniform_count; i++) {
        free(kernel->uniforms[i].name);
        free(kernel->uniforms[i].values);
    }
    for (int i = 0; i < kernel->output_count; i++)
        free(kernel->outputs[i].name);
    free(kernel->uniforms);
    shader_release(kernel->shader);
    weak_clear_all(&kernel->referrers);
    list_remove(&kernel->node);
    free(kernel);
}

int32_t fragma_kernel_variable_count(const fragma_kernel *kernel, fragma_role role)
{
    if (!kernel || (unsigned)role > FRAGMA_ROLE_FILE)
        return 0;
    const struct source *source = kernel->shader->source;
    const int counts[] = {[FRAGMA_ROLE_INPUT] = source->input_count,
                          [FRAGMA_ROLE_OUTPUT] = kernel->output_count,
                          [FRAGMA_ROLE_UNIFORM] = kernel->uniform_count,
                          [FRAGMA_ROLE_FILE] = source->file_count};
    return counts[role];
}

static fragma_variable describe(const fragma_kernel *kernel, fragma_role role, int index)
{
    const struct source *source = kernel->shader->source;
    if (role == FRAGMA_ROLE_INPUT) {
        const struct source_input *input = &source->inputs[index];
        const fragma_border border = kernel->samplings[index].border;
        return (fragma_variable){.name = input->name,
                                 .glsl_type = sampler_name(input->type),
                                 .type = input->type,
                                 .components = 4,
                                 .used = input->use != INPUT_UNUSED,
                                 .reach = input->reach,
                                 .border = border ? border : input->border};
    }
    if (role == FRAGMA_ROLE_OUTPUT) {
        const struct source_output *output = kernel->outputs[index].declared;
        return (fragma_variable){0,
                                 kernel->outputs[index].name,
                                 vector_name(output->type, output->channels),
                                 output->type,
                                 output->channels,
                                 1,
                                 output->opaque};
    }
    if (role == FRAGMA_ROLE_FILE)
        return (fragma_variable){.name = source->files[index], .glsl_type = ""};
    const struct kernel_uniform *uniform = &kernel->uniforms[index];
    if (!uniform->type)
        return (fragma_variable){.name = uniform->name, .glsl_type = ""};
    return (fragma_variable){
        0, uniform->name, uniform->type->name, uniform->type->type, uniform->components, .used = 1};
}

fragma_status fragma_kernel_get_variable(const fragma_kernel *kernel, fragma_role role,
                                         int32_t index, fragma_variable *variable)
{
    REQUIRE(kernel);
    REQUIRE(variable);
    if (index < 0 || index >= fragma_kernel_variable_count(kernel, role))
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the kernel has %d variables of role %d, so no number %d",
                    fragma_kernel_variable_count(kernel, role), (int)role, index);
    const fragma_variable described = describe(kernel, role, index);
    return WRITE_SIZED(variable, described);
}

int kernel_find(const fragma_kernel *kernel, fragma_role role, const char *name)
{
    for (int i = 0; i < fragma_kernel_variable_count(kernel, role); i++)
        if (!strcmp(describe(kernel, role, i).name, name))
            return i;
    return -1;
}

fragma_status kernels_fail_unknown(const fragma_kernel *const *kernels, int count, fragma_role role,
                                   const char *name)
{
    const char *kind = role == FRAGMA_ROLE_INPUT    ? "input"
                       : role == FRAGMA_ROLE_OUTPUT ? "output"
                                                    : "uniform";
    const char *where = count == 1 ? kernels[0]->shader->name : "the chain of shaders";
    const char *nearest = NULL;
    for (int k = 0; k < count; k++)
        for (int i = 0; i < fragma_kernel_variable_count(kernels[k], role); i++) {
            const char *other = describe(kernels[k], role, i).name;
            if (!nearest || string_distance(name, other) < string_distance(name, nearest))
                nearest = other;
        }
    if (!nearest)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has no %s %s, nor any other", where, kind, name);
    if (!string_is_near(name, nearest))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has no %s %s", where, kind, name);
    return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has no %s %s; did you mean %s?", where, kind, name,
                nearest);
}
