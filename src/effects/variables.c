#include "effects/variables.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "base/sized.h"
#include "effects/scan.h"

#include <math.h>

enum { MAX_VARIABLES = 1 << 16, MAX_CHOICES = 1 << 16 };

static const struct parameter_type {
    const char *name;
    fragma_type type;
    int components;
} parameter_types[] = {{"float", FRAGMA_F32, 1}, {"int", FRAGMA_I32, 1},  {"bool", FRAGMA_I32, 1},
                       {"vec2", FRAGMA_F32, 2},  {"vec3", FRAGMA_F32, 3}, {"vec4", FRAGMA_F32, 4}};

static const double zeros[MAX_COMPONENTS];

static fragma_status add(fragma_effect *effect, const struct effect_shader *shader,
                         fragma_role role, const char *name, struct effect_variable **added)
{
    if (effect->variable_count == MAX_VARIABLES)
        return FAIL_AT(shader->info.path, 0, "an effect has at most %d variables", MAX_VARIABLES);
    TRY(RESERVE(effect->variables, effect->variable_capacity, effect->variable_count + 1));
    name = effect_keep_string(effect, name);
    if (!name)
        return FAIL_MEMORY();
    *added = &effect->variables[effect->variable_count++];
    **added = (struct effect_variable){
        role, {.name = name, .glsl_type = "", .shader = shader->number}, .uniform = name};
    return FRAGMA_OK;
}

static const double *keep_numbers(fragma_effect *effect, const double *values, int count)
{
    return effect_keep(effect, values, (size_t)count * sizeof *values);
}

static fragma_status check_default(const char *path, const fragma_effect_variable_desc *shown)
{
    for (int i = 0; i < shown->components; i++) {
        const double value = shown->defaults[i];
        const bool is_bool = strcmp(shown->glsl_type, "bool") == 0;
        if (shown->type == FRAGMA_F32 ? !(fabs(value) < 0x1.ffffffp127)
                                      : value != floor(value) || fabs(value) > INT32_MAX ||
                                            (is_bool && value != 0 && value != 1))
            return FAIL_AT(path, shown->line, "%s is of type %s, which cannot hold its default %g",
                           shown->name, shown->glsl_type, value);
    }
    return FRAGMA_OK;
}

static fragma_status keep_parameter(fragma_effect *effect, const struct effect_shader *shader,
                                    const fragma_effect_variable_desc *desc,
                                    fragma_effect_variable_desc *shown)
{
    const struct parameter_type *type = parameter_types, *end = type + COUNT_OF(parameter_types);
    while (type < end && (!desc->glsl_type || strcmp(type->name, desc->glsl_type) != 0))
        type++;
    if (type == end)
        return FAIL_AT(shader->info.path, desc->line,
                       "%s must be a float, int, bool, vec2, vec3 or vec4", desc->name);
    if (desc->meaning == FRAGMA_MEANING_EVENT &&
        (shader->info.dialect != FRAGMA_DIALECT_ISF || strcmp(type->name, "bool") != 0))
        return FAIL_AT(shader->info.path, desc->line, "the event %s must be a bool of ISF",
                       desc->name);
    if (desc->choice_count < 0 || desc->choice_count > MAX_CHOICES)
        return FAIL_AT(shader->info.path, desc->line, "%s can have from 0 to %d choices",
                       desc->name, MAX_CHOICES);
    shown->glsl_type = type->name;
    shown->type = type->type;
    shown->components = type->components;
    shown->defaults =
        keep_numbers(effect, desc->defaults ? desc->defaults : zeros, type->components);
    shown->minimum = keep_numbers(effect, desc->minimum, type->components);
    shown->maximum = keep_numbers(effect, desc->maximum, type->components);
    shown->choice_count = desc->choice_count;
    shown->choices = keep_numbers(effect, desc->choices, desc->choice_count);
    const char **labels = (const char **)effect_keep(effect, (const void *)desc->choice_labels,
                                                     (size_t)desc->choice_count * sizeof *labels);
    for (int i = 0; labels && i < desc->choice_count; i++)
        labels[i] = effect_keep_string(effect, labels[i] ? labels[i] : "");
    shown->choice_labels = labels;
    return effect->out_of_memory ? FAIL_MEMORY() : check_default(shader->info.path, shown);
}

static void describe_input(fragma_effect_variable_desc *shown, fragma_type type)
{
    shown->glsl_type = sampler_name(type);
    shown->type = type;
    shown->components = 4;
}

static fragma_status check_declaration(const fragma_effect *effect,
                                       const struct effect_shader *shader,
                                       const fragma_effect_variable_desc *desc)
{
    const char *path = shader->info.path;
    if (!desc->name || !*desc->name)
        return FAIL_AT(path, desc->line, "an input or parameter has no name");
    if (shader->info.dialect == FRAGMA_DIALECT_ISF && desc->name[lex_name_length(desc->name)])
        return FAIL_AT(path, desc->line, "'%s' cannot be the name of a GLSL variable", desc->name);
    if (effect_find(effect, shader->number, FRAGMA_ROLE_INPUT, desc->name) ||
        effect_find(effect, shader->number, FRAGMA_ROLE_UNIFORM, desc->name))
        return FAIL_AT(path, desc->line, "%s is declared already", desc->name);
    if ((unsigned)desc->meaning > FRAGMA_MEANING_MESH ||
        (unsigned)desc->need > FRAGMA_NEED_OPTIONAL)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: meaning %d or need %d is unknown", desc->name,
                    (int)desc->meaning, (int)desc->need);
    if (desc->array && fragma_array_context(desc->array) != fragma_effect_context(effect))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the array of %s belongs to another context",
                    desc->name);
    return FRAGMA_OK;
}

fragma_status variables_declare(fragma_effect *effect, const struct effect_shader *shader,
                                fragma_role role, const fragma_effect_variable_desc *desc)
{
    fragma_effect_variable_desc local;
    struct effect_variable *variable;
    TRY(READ_DESC(local, desc));
    TRY(check_declaration(effect, shader, &local));
    TRY(add(effect, shader, role, local.name, &variable));
    fragma_effect_variable_desc *shown = &variable->shown;
    variable->declared = true;
    shown->label = effect_keep_string(effect, local.label);
    shown->meaning = local.meaning;
    shown->line = local.line;
    if (role == FRAGMA_ROLE_UNIFORM) {
        /* An ISF shader gets a variable of the name, which may be one that GLSL has taken. */
        if (shader->info.dialect == FRAGMA_DIALECT_ISF)
            variable->uniform = effect_keep_format(effect, "fg_isf_%s%s",
                                                   *local.name == '_' ? "0" : "", local.name);
        return keep_parameter(effect, shader, &local, shown);
    }
    describe_input(shown, FRAGMA_F32);
    shown->need = local.need;
    shown->path = effect_keep_string(effect, local.path);
    variable->key = effect_keep_format(effect, "%d:%s", shader->number, local.name);
    effect_hold(&shown->array, local.array);
    return effect->out_of_memory ? FAIL_MEMORY() : FRAGMA_OK;
}

fragma_status variables_declare_built_in(fragma_effect *effect, const struct effect_shader *shader)
{
    static const double one = 1;
    static const struct {
        fragma_dialect dialect;
        fragma_role role;
        fragma_effect_variable_desc desc;
    } all[] = {
        {FRAGMA_DIALECT_ISF, FRAGMA_ROLE_UNIFORM, {.name = "TIME", .glsl_type = "float"}},
        {FRAGMA_DIALECT_ISF, FRAGMA_ROLE_UNIFORM, {.name = "TIMEDELTA", .glsl_type = "float"}},
        {FRAGMA_DIALECT_ISF, FRAGMA_ROLE_UNIFORM, {.name = "FRAMEINDEX", .glsl_type = "int"}},
        {FRAGMA_DIALECT_ISF, FRAGMA_ROLE_UNIFORM, {.name = "DATE", .glsl_type = "vec4"}},
        {FRAGMA_DIALECT_TRANSITION, FRAGMA_ROLE_INPUT, {.name = "from"}},
        {FRAGMA_DIALECT_TRANSITION, FRAGMA_ROLE_INPUT, {.name = "to"}},
        {FRAGMA_DIALECT_TRANSITION,
         FRAGMA_ROLE_UNIFORM,
         {.name = "progress", .glsl_type = "float", .minimum = zeros, .maximum = &one}}};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        fragma_effect_variable_desc desc = all[i].desc;
        desc.size = sizeof desc;
        if (all[i].dialect == FRAGMA_DIALECT_ISF)
            desc.meaning = FRAGMA_MEANING_BUILT_IN;
        if (all[i].dialect == shader->info.dialect)
            TRY(variables_declare(effect, shader, all[i].role, &desc));
    }
    return FRAGMA_OK;
}

fragma_status variables_add_file(fragma_effect *effect, const struct effect_shader *shader,
                                 const char *path)
{
    struct effect_variable *file;
    if (!path || effect_find(effect, shader->number, FRAGMA_ROLE_FILE, path))
        return FRAGMA_OK;
    return add(effect, shader, FRAGMA_ROLE_FILE, path, &file);
}

static fragma_variable variable_at(const fragma_kernel *kernel, fragma_role role, int index)
{
    fragma_variable variable = {.size = sizeof variable};
    (void)fragma_kernel_get_variable(kernel, role, index, &variable);
    return variable;
}

static fragma_status add_found(fragma_effect *effect, const struct effect_shader *shader,
                               fragma_role role, fragma_variable found,
                               struct effect_variable **added)
{
    TRY(add(effect, shader, role, found.name, added));
    fragma_effect_variable_desc *shown = &(*added)->shown;
    shown->glsl_type = effect_keep_string(effect, found.glsl_type);
    shown->type = found.type;
    shown->components = found.components;
    shown->used = found.used;
    shown->opaque = found.opaque;
    return effect->out_of_memory ? FAIL_MEMORY() : FRAGMA_OK;
}

static const double *present_values(fragma_effect *effect, const struct kernel_uniform *uniform,
                                    fragma_type type)
{
    double *values = uniform->type ? malloc((size_t)uniform->components * sizeof *values) : NULL;
    effect->out_of_memory |= uniform->type && !values;
    for (int i = 0; values && i < uniform->components; i++) {
        float single;
        memcpy(&single, &uniform->values[i], sizeof single);
        values[i] =
            type == FRAGMA_I32 ? (double)(int32_t)uniform->values[i] : (double)uniform->values[i];
        if (type == FRAGMA_F32)
            values[i] = single;
    }
    const double *kept = keep_numbers(effect, values, uniform->components);
    free(values);
    return kept;
}

static fragma_status discover_uniform(fragma_effect *effect, const struct effect_shader *shader,
                                      const fragma_kernel *kernel, int index)
{
    const fragma_variable found = variable_at(kernel, FRAGMA_ROLE_UNIFORM, index);
    struct effect_variable *variable = NULL;
    FOR_EACH_VARIABLE (own, effect)
        if (own->role == FRAGMA_ROLE_UNIFORM && own->shown.shader == shader->number &&
            strcmp(own->uniform, found.name) == 0)
            variable = own;
    if (!variable)
        TRY(add_found(effect, shader, FRAGMA_ROLE_UNIFORM, found, &variable));
    fragma_effect_variable_desc *shown = &variable->shown;
    shown->used |= found.used;
    if (variable->declared || shown->defaults)
        return FRAGMA_OK;
    shown->glsl_type = effect_keep_string(effect, found.glsl_type);
    shown->type = found.type;
    shown->components = found.components;
    shown->defaults = present_values(effect, &kernel->uniforms[index], found.type);
    if (shader_source(kernel->shader)->is_shadertoy &&
        lexeme_in(lexeme_at(found.name), "iTime iTimeDelta iFrame iMouse iDate "))
        shown->meaning = FRAGMA_MEANING_BUILT_IN;
    return FRAGMA_OK;
}

static fragma_status discover_input(fragma_effect *effect, const struct effect_shader *shader,
                                    const struct effect_pass *pass, int index)
{
    fragma_variable found = variable_at(pass->kernel, FRAGMA_ROLE_INPUT, index);
    found.name = pass->links[index].name;
    if (pass->links[index].producer || !*found.name)
        return FRAGMA_OK;
    struct effect_variable *input =
        effect_find(effect, shader->number, FRAGMA_ROLE_INPUT, found.name);
    if (!input)
        TRY(add_found(effect, shader, FRAGMA_ROLE_INPUT, found, &input));
    describe_input(&input->shown, found.type);
    input->shown.used |= found.used;
    return FRAGMA_OK;
}

static fragma_status discover_outputs(fragma_effect *effect, const struct effect_shader *shader,
                                      int pass)
{
    const fragma_kernel *kernel = effect->passes[pass].kernel;
    const bool is_result = pass == shader->first_pass + shader->info.pass_count - 1;
    const bool is_named = effect->passes[pass].buffer && !effect->passes[pass].size_of;
    for (int i = 0; i < kernel->output_count && (is_result || is_named); i++) {
        struct effect_variable *output;
        const fragma_variable found = variable_at(kernel, FRAGMA_ROLE_OUTPUT, i);
        if (effect_find(effect, shader->number, FRAGMA_ROLE_OUTPUT, found.name))
            continue;
        TRY(add_found(effect, shader, FRAGMA_ROLE_OUTPUT, found, &output));
        output->pass = pass;
        output->output = i;
        if (!is_result)
            output->shown.meaning = FRAGMA_MEANING_BUFFER;
        else if (shader->info.dialect >= FRAGMA_DIALECT_ISF && found.components == 4)
            output->shown.meaning = FRAGMA_MEANING_COLOR;
    }
    return FRAGMA_OK;
}

fragma_status variables_discover(fragma_effect *effect, const struct effect_shader *shader)
{
    const int end = shader->first_pass + shader->info.pass_count;
    for (int p = end - 1; p >= shader->first_pass; p--)
        TRY(discover_outputs(effect, shader, p));
    for (int p = shader->first_pass; p < end; p++) {
        const struct effect_pass *pass = &effect->passes[p];
        const struct source *source = shader_source(pass->kernel->shader);
        for (int i = 0; i < source->input_count; i++)
            TRY(discover_input(effect, shader, pass, i));
        for (int i = 0; i < pass->kernel->uniform_count; i++)
            TRY(discover_uniform(effect, shader, pass->kernel, i));
        for (int i = pass->has_own_code; i < source->file_count; i++)
            TRY(variables_add_file(effect, shader, source->files[i]));
    }
    FOR_EACH_VARIABLE (own, effect)
        if (own->role == FRAGMA_ROLE_UNIFORM && own->shown.shader == shader->number &&
            own->declared)
            TRY(effect_store(effect, own, (size_t)own->shown.components, own->shown.defaults));
    return effect->out_of_memory ? FAIL_MEMORY() : FRAGMA_OK;
}
