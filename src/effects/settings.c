/* What the caller sets between runs: parameters, inputs, sampling and feedback. */
#include "base/sized.h"
#include "base/text.h"
#include "effects/effect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static double choice_at(const fragma_effect_variable_desc *shown, int index)
{
    return shown->choices ? shown->choices[index] : index;
}

static fragma_status check_choice(const char *path, const fragma_effect_variable_desc *shown,
                                  double value)
{
    for (int i = 0; i < shown->choice_count; i++)
        if (choice_at(shown, i) == value)
            return FRAGMA_OK;
    struct text list = {0};
    for (int i = 0; i < shown->choice_count; i++) {
        text_format(&list, "%s%.15g", i ? ", " : "", choice_at(shown, i));
        if (shown->choice_labels)
            text_format(&list, " (%s)", shown->choice_labels[i]);
    }
    fragma_fail(FRAGMA_ERROR_ARGUMENT, "%s: %s cannot be %.15g; the choices are %s", path,
                shown->name, value, list.failed ? "" : list.data);
    free(list.data);
    return FRAGMA_ERROR_ARGUMENT;
}

/* Headers often give a float's bounds with a float's digits, so they are compared as floats. */
static fragma_status check_value(const char *path, const fragma_effect_variable_desc *shown,
                                 int index, double value)
{
    const bool is_float = shown->type == FRAGMA_F32, is_bool = shown->glsl_type[0] == 'b';
    const double low = shown->minimum ? shown->minimum[index] : -INFINITY;
    const double high = shown->maximum ? shown->maximum[index] : INFINITY;
    if (is_float ? !(fabs(value) < 0x1.ffffffp127)
                 : value != floor(value) || fabs(value) > INT32_MAX ||
                       (is_bool && value != 0 && value != 1))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: %s is of type %s, which cannot hold %.15g", path,
                    shown->name, shown->glsl_type, value);
    if (value == shown->defaults[index])
        return FRAGMA_OK;
    if (shown->choice_count)
        return check_choice(path, shown, value);
    const double slack = is_float ? fabs(value) * 0x1p-23 : 0;
    if (value + slack < low || value - slack > high)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: %s cannot be %.15g; its range is %.7g to %.7g",
                    path, shown->name, value, low, high);
    return FRAGMA_OK;
}

static fragma_status set_declared(fragma_effect *effect, struct effect_variable *parameter,
                                  size_t count, const double *values, bool only_checks)
{
    const fragma_effect_variable_desc *shown = &parameter->shown;
    const char *path = effect->shaders[shown->shader - 1].info.path;
    const bool lacks_alpha =
        shown->meaning == FRAGMA_MEANING_COLOR && shown->components == 4 && count == 3;
    if (count != (size_t)shown->components && !lacks_alpha)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: %s is of type %s, which takes %d %s, not %zu", path,
                    shown->name, shown->glsl_type, shown->components,
                    shown->components > 1 ? "values" : "value", count);
    double whole[MAX_COMPONENTS] = {0, 0, 0, 1};
    for (size_t i = 0; i < count; i++)
        TRY(check_value(path, shown, (int)i, whole[i] = values[i]));
    return only_checks ? FRAGMA_OK
                       : effect_store(effect, parameter, (size_t)shown->components, whole);
}

static bool is_named(const struct effect_variable *variable, int shader, fragma_role role,
                     const char *name)
{
    return variable->role == role && (!shader || variable->shown.shader == shader) &&
           strcmp(variable->shown.name, name) == 0;
}

fragma_status fragma_effect_set_numbers(fragma_effect *effect, int32_t shader, const char *name,
                                        size_t count, const double *values)
{
    TRY(effect_check(effect));
    REQUIRE(name);
    REQUIRE(values);
    if (shader < 0 || shader > effect->shader_count)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "there is no shader %d; they count from 1 to %d", shader,
                    effect->shader_count);
    struct effect_variable *known;
    TRY(effect_require(effect, shader, FRAGMA_ROLE_UNIFORM, name, &known));
    FOR_EACH_VARIABLE (parameter, effect)
        if (parameter->declared && is_named(parameter, shader, FRAGMA_ROLE_UNIFORM, name))
            TRY(set_declared(effect, parameter, count, values, true));
    FOR_EACH_VARIABLE (parameter, effect) {
        if (!is_named(parameter, shader, FRAGMA_ROLE_UNIFORM, name))
            continue;
        TRY(parameter->declared ? set_declared(effect, parameter, count, values, false)
                                : effect_store(effect, parameter, count, values));
        parameter->shown.is_set = true;
        if (effect_is_clock(parameter))
            effect->shaders[parameter->shown.shader - 1].info.step_seconds = parameter->current[0];
    }
    return FRAGMA_OK;
}

/* Directly, or as the buffer of a pass that only prepares the input. */
static bool reads_input(const fragma_effect *effect, const struct run_link *link, const char *input)
{
    const char *prepared = link->producer ? effect->passes[link->producer - 1].size_of : NULL;
    return strcmp(prepared ? prepared : link->name, input) == 0;
}

/* The next sampler that reads an input, from `*pass` and `*index` on. */
static bool find_sampler(const fragma_effect *effect, const char *input, int *pass, int *index)
{
    for (; *pass < effect->pass_count; ++*pass, *index = 0) {
        const struct effect_pass *at = &effect->passes[*pass];
        for (; *index < shader_source(at->kernel->shader)->input_count; ++*index)
            if (reads_input(effect, &at->links[*index], input))
                return true;
    }
    return false;
}

static const char *sampler_at(const fragma_effect *effect, int pass, int index)
{
    return shader_source(effect->passes[pass].kernel->shader)->inputs[index].name;
}

fragma_status fragma_effect_set_input(fragma_effect *effect, const char *name, fragma_array *array)
{
    TRY(effect_check(effect));
    REQUIRE(name);
    struct effect_variable *input;
    TRY(effect_require(effect, 0, FRAGMA_ROLE_INPUT, name, &input));
    if (array && fragma_array_context(array) != fragma_effect_context(effect))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the array belongs to another context");
    fragma_array *converted = NULL;
    int pass = effect->shaders[input->shown.shader - 1].first_pass, index = 0;
    if (array && find_sampler(effect, name, &pass, &index))
        TRY(fragma_kernel_convert_input(effect->passes[pass].kernel,
                                        sampler_at(effect, pass, index), array, &converted));
    FOR_EACH_VARIABLE (same, effect)
        if (is_named(same, 0, FRAGMA_ROLE_INPUT, name))
            effect_hold(&same->given, converted ? converted : array);
    fragma_array_destroy(converted);
    for (int i = 0; i < effect->loop_count; i++)
        if (strcmp(effect->loops[i].input, name) == 0)
            effect_hold(&effect->loops[i].latest, NULL);
    return FRAGMA_OK;
}

fragma_status fragma_effect_set_sampling(fragma_effect *effect, const char *input,
                                         const fragma_sampling_desc *desc)
{
    TRY(effect_check(effect));
    REQUIRE(input);
    struct effect_variable *known;
    fragma_sampling_desc wanted;
    TRY(READ_DESC(wanted, desc));
    TRY(effect_require(effect, 0, FRAGMA_ROLE_INPUT, input, &known));
    for (int pass = 0, index = 0; find_sampler(effect, input, &pass, &index); index++) {
        const fragma_sampling_desc *own = &effect->passes[pass].samplings[index];
        fragma_sampling_desc merged = wanted;
        merged.size = sizeof merged;
        merged.filtering = wanted.filtering ? wanted.filtering : own->filtering;
        merged.mipmaps = wanted.mipmaps ? wanted.mipmaps : own->mipmaps;
        merged.border = wanted.border ? wanted.border : own->border;
        TRY(fragma_kernel_set_sampling(effect->passes[pass].kernel, sampler_at(effect, pass, index),
                                       &merged));
    }
    return FRAGMA_OK;
}

fragma_status fragma_effect_add_feedback(fragma_effect *effect, const char *input,
                                         const char *output)
{
    TRY(effect_check(effect));
    REQUIRE(input);
    struct effect_variable *to, *from = NULL;
    TRY(effect_require(effect, 0, FRAGMA_ROLE_INPUT, input, &to));
    FOR_EACH_VARIABLE (own, effect)
        if (!from && own->role == FRAGMA_ROLE_OUTPUT && own->shown.shader == effect->shader_count)
            from = own;
    if (output || !from)
        TRY(effect_require(effect, 0, FRAGMA_ROLE_OUTPUT, output ? output : "", &from));
    for (int i = 0; i < effect->loop_count; i++)
        if (strcmp(effect->loops[i].input, input) == 0)
            return FAIL(FRAGMA_ERROR_ARGUMENT, "input %s is fed back twice", input);
    if (effect->loop_count == MAX_KERNELS)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "at most %d inputs can be fed back", MAX_KERNELS);
    effect->loops[effect->loop_count++] = (struct effect_loop){to->shown.name, from->shown.name};
    return FRAGMA_OK;
}
