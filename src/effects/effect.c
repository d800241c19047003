/* An effect's handle and memory, and describing it. */
#include "effects/effect.h"

#include "base/sized.h"
#include "base/text.h"
#include "engine/op.h"

#include <stdlib.h>
#include <string.h>

struct effect_block {
    struct effect_block *next;
    max_align_t bytes[];
};

void *effect_keep(fragma_effect *effect, const void *bytes, size_t size)
{
    struct effect_block *block = bytes ? malloc(sizeof *block + size) : NULL;
    effect->out_of_memory |= bytes && !block;
    if (!block)
        return NULL;
    block->next = effect->blocks;
    effect->blocks = block;
    return memcpy(block->bytes, bytes, size);
}

const char *effect_keep_string(fragma_effect *effect, const char *string)
{
    return string ? effect_keep(effect, string, strlen(string) + 1) : NULL;
}

const char *effect_keep_format(fragma_effect *effect, const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    effect->out_of_memory |= text.failed;
    const char *kept = text.failed ? NULL : effect_keep_string(effect, text.data);
    free(text.data);
    return kept;
}

void effect_hold(fragma_array **slot, fragma_array *array)
{
    if (array)
        array_hold(array);
    if (*slot)
        array_release(*slot);
    *slot = array;
}

void effect_fail_at(const char *path, int line, const char *format, ...)
{
    struct text text = {0};
    text_add(&text, path);
    if (line)
        text_format(&text, ":%d", line);
    text_add(&text, ": ");
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    fragma_fail(FRAGMA_ERROR_SHADER, "%s", text.failed ? path : text.data);
    free(text.data);
}

fragma_status fragma_effect_create(fragma_context *context, fragma_effect **effect)
{
    REQUIRE(effect);
    *effect = NULL;
    REQUIRE(context);
    fragma_array *anchor;
    TRY(fragma_array_create(context, FRAGMA_DESC(array, .width = 1), &anchor));
    *effect = calloc(1, sizeof **effect);
    if (*effect) {
        (*effect)->references = 1;
        effect_hold(&(*effect)->anchor, anchor);
    }
    fragma_array_destroy(anchor);
    return *effect ? FRAGMA_OK : FAIL_MEMORY();
}

fragma_effect *fragma_effect_retain(fragma_effect *effect)
{
    if (effect)
        effect->references++;
    return effect;
}

fragma_context *fragma_effect_context(const fragma_effect *effect)
{
    return effect ? fragma_array_context(effect->anchor) : NULL;
}

fragma_status effect_check(const fragma_effect *effect)
{
    if (fragma_effect_context(effect))
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "the effect %s",
                effect ? "has outlived its context" : "is NULL");
}

void effect_truncate(fragma_effect *effect, int pass_count, size_t variable_count)
{
    while (effect->pass_count > pass_count) {
        struct effect_pass *pass = &effect->passes[--effect->pass_count];
        if (fragma_effect_context(effect))
            fragma_kernel_destroy(pass->kernel);
        effect_hold(&pass->state, NULL);
    }
    while (effect->variable_count > variable_count) {
        struct effect_variable *variable = &effect->variables[--effect->variable_count];
        effect_hold(&variable->shown.array, NULL);
        effect_hold(&variable->given, NULL);
    }
}

void fragma_effect_reset(fragma_effect *effect)
{
    if (!effect)
        return;
    effect->steps = 0;
    for (int i = 0; i < effect->pass_count; i++)
        effect_hold(&effect->passes[i].state, NULL);
    for (int i = 0; i < effect->loop_count; i++)
        effect_hold(&effect->loops[i].latest, NULL);
}

void fragma_effect_destroy(fragma_effect *effect)
{
    if (!effect || --effect->references)
        return;
    fragma_effect_reset(effect);
    effect_truncate(effect, 0, 0);
    effect_hold(&effect->anchor, NULL);
    while (effect->blocks) {
        struct effect_block *block = effect->blocks;
        effect->blocks = block->next;
        free(block);
    }
    free(effect->variables);
    free(effect);
}

static bool is_among(const struct effect_variable *variable, int shader, fragma_role role)
{
    return variable->role == role && (!shader || variable->shown.shader == shader);
}

struct effect_variable *effect_find(const fragma_effect *effect, int shader, fragma_role role,
                                    const char *name)
{
    struct effect_variable *found = NULL;
    FOR_EACH_VARIABLE (variable, effect)
        if (is_among(variable, shader, role) && strcmp(variable->shown.name, name) == 0)
            found = variable;
    return found;
}

fragma_status effect_require(const fragma_effect *effect, int shader, fragma_role role,
                             const char *name, struct effect_variable **variable)
{
    static const char *const kinds[] = {"input", "output", "uniform"};
    *variable = effect_find(effect, shader, role, name);
    if (*variable)
        return FRAGMA_OK;
    const char *nearest = NULL;
    FOR_EACH_VARIABLE (other, effect)
        if (is_among(other, shader, role) &&
            (!nearest || string_distance(name, other->shown.name) < string_distance(name, nearest)))
            nearest = other->shown.name;
    const char *where = shader || effect->shader_count == 1
                            ? effect->shaders[shader ? shader - 1 : 0].info.path
                            : "the effect";
    if (nearest && string_is_near(name, nearest))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has no %s %s; did you mean %s?", where, kinds[role],
                    name, nearest);
    return FAIL(FRAGMA_ERROR_ARGUMENT, "%s has no %s %s", where, kinds[role], name);
}

bool effect_is_audio(const struct effect_variable *input)
{
    return input->shown.meaning == FRAGMA_MEANING_AUDIO ||
           input->shown.meaning == FRAGMA_MEANING_SPECTRUM;
}

bool effect_is_clock(const struct effect_variable *variable)
{
    return variable->shown.meaning == FRAGMA_MEANING_BUILT_IN &&
           (strcmp(variable->shown.name, "iTimeDelta") == 0 ||
            strcmp(variable->shown.name, "TIMEDELTA") == 0);
}

fragma_status effect_store(fragma_effect *effect, struct effect_variable *parameter, size_t count,
                           const double *values)
{
    const struct effect_shader *shader = &effect->shaders[parameter->shown.shader - 1];
    for (int i = 0; i < shader->info.pass_count; i++) {
        fragma_kernel *kernel = effect->passes[shader->first_pass + i].kernel;
        if (kernel_find(kernel, FRAGMA_ROLE_UNIFORM, parameter->uniform) >= 0)
            TRY(fragma_kernel_set_numbers(kernel, parameter->uniform, count, values));
    }
    for (size_t i = 0; i < count && i < MAX_COMPONENTS; i++)
        parameter->current[i] = values[i];
    return FRAGMA_OK;
}

int32_t fragma_effect_shader_count(const fragma_effect *effect)
{
    return effect ? effect->shader_count : 0;
}

fragma_status fragma_effect_get_shader(const fragma_effect *effect, int32_t shader,
                                       fragma_effect_shader_info *info)
{
    REQUIRE(effect);
    REQUIRE(info);
    if (shader < 1 || shader > effect->shader_count)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "there is no shader %d; they count from 1 to %d", shader,
                    effect->shader_count);
    return WRITE_SIZED(info, effect->shaders[shader - 1].info);
}

int32_t fragma_effect_variable_count(const fragma_effect *effect, fragma_role role)
{
    int32_t count = 0;
    for (size_t i = 0; effect && i < effect->variable_count; i++)
        count += effect->variables[i].role == role;
    return count;
}

fragma_status fragma_effect_get_variable(const fragma_effect *effect, fragma_role role,
                                         int32_t index, fragma_effect_variable_desc *variable)
{
    REQUIRE(effect);
    REQUIRE(variable);
    int32_t count = 0;
    FOR_EACH_VARIABLE (own, effect)
        if (own->role == role && count++ == index)
            return WRITE_SIZED(variable, own->shown);
    return FAIL(FRAGMA_ERROR_ARGUMENT, "the effect has %d variables of role %d, so no number %d",
                count, (int)role, index);
}
