/* Lowering an effect's next steps to a run of its kernels. */
#include "base/numbers.h"
#include "base/sized.h"
#include "effects/draw.h"
#include "effects/sizes.h"
#include "engine/context.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_STEP_SECONDS (1.0 / 60)

struct lowering {
    fragma_effect *effect;
    fragma_effect_run_desc desc;
    fragma_input *inputs; /* Ends with {0}. */
    int input_count;
    struct run_size size;
    bool is_deep; /* A picture has more than 8 bits. */
    fragma_kernel *kernels[MAX_KERNELS + 1];
    fragma_feedback feedback[MAX_KERNELS + 1];
    struct run_plan plans[MAX_KERNELS];
    struct run_link links[MAX_KERNELS][MAX_INPUTS];
    fragma_array *kept[MAX_KERNELS][MAX_OUTPUTS];
};

static fragma_array *find_array(const struct lowering *lowering, const char *name)
{
    for (int i = 0; name && i < lowering->input_count; i++)
        if (strcmp(lowering->inputs[i].name, name) == 0)
            return lowering->inputs[i].array;
    return NULL;
}

/* The first array for a name wins. */
static void offer(struct lowering *lowering, const char *name, fragma_array *array)
{
    if (array && !find_array(lowering, name))
        lowering->inputs[lowering->input_count++] = (fragma_input){name, array};
}

static const struct effect_loop *find_loop(const fragma_effect *effect, const char *input)
{
    for (int i = 0; i < effect->loop_count; i++)
        if (strcmp(effect->loops[i].input, input) == 0)
            return &effect->loops[i];
    return NULL;
}

/* The caller's arrays come first, since results take their alpha from the first of all. */
static fragma_status list_inputs(struct lowering *lowering)
{
    const fragma_effect *effect = lowering->effect;
    for (const fragma_input *at = lowering->desc.inputs; at && (at->name || at->array); at++) {
        struct effect_variable *known;
        TRY(effect_require(effect, 0, FRAGMA_ROLE_INPUT, at->name ? at->name : "without a name",
                           &known));
        if (!at->array || find_array(lowering, known->shown.name))
            return FAIL(FRAGMA_ERROR_ARGUMENT, "input %s %s", known->shown.name,
                        at->array ? "is given twice" : "is NULL");
        offer(lowering, known->shown.name, at->array);
    }
    FOR_EACH_VARIABLE (input, effect) {
        if (input->role != FRAGMA_ROLE_INPUT)
            continue;
        const struct effect_loop *loop = find_loop(effect, input->shown.name);
        offer(lowering, input->shown.name, loop && loop->latest ? loop->latest : input->given);
        const fragma_array *array = find_array(lowering, input->shown.name);
        if (array && !effect_is_audio(input) && input->shown.meaning != FRAGMA_MEANING_MESH &&
            fragma_array_context(array)) {
            lowering->is_deep |= array_shape(array).type != FRAGMA_U8;
            TRY(run_take_size(array, input->shown.name, &lowering->size));
        }
    }
    FOR_EACH_VARIABLE (input, effect)
        offer(lowering, input->key, input->shown.array);
    for (int i = 0; i < effect->pass_count; i++)
        offer(lowering, effect->passes[i].key, effect->passes[i].state);
    return FRAGMA_OK;
}

/* Whether an earlier shader, or the step before, gives the input its values. */
static bool is_produced(const fragma_effect *effect, const struct effect_variable *input)
{
    FOR_EACH_VARIABLE (output, effect)
        if (output->role == FRAGMA_ROLE_OUTPUT && output->shown.shader < input->shown.shader &&
            strcmp(output->shown.name, input->shown.name) == 0)
            return true;
    return input->producer || find_loop(effect, input->shown.name);
}

/* The name under which an input's array is listed, if it has one. */
static const char *listed_name(const struct lowering *lowering, const struct effect_variable *input)
{
    return input->shown.array && !find_array(lowering, input->shown.name) ? input->key
                                                                          : input->shown.name;
}

static fragma_status check_input(const struct lowering *lowering, struct effect_variable *input)
{
    const fragma_effect_variable_desc *shown = &input->shown;
    const char *path = lowering->effect->shaders[shown->shader - 1].info.path;
    if (!shown->used || find_array(lowering, listed_name(lowering, input)) ||
        is_produced(lowering->effect, input))
        return FRAGMA_OK;
    if (shown->need == FRAGMA_NEED_REQUIRED && shown->path)
        return FAIL(FRAGMA_ERROR_FILE,
                    "%s:%d: the file %s is missing; put it beside the shader, or "
                    "give the input %s",
                    path, shown->line, shown->path, shown->name);
    if (shown->need == FRAGMA_NEED_REQUIRED && shown->label)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: input %s (%s) is not bound", path, shown->name,
                    shown->label);
    if (shown->need == FRAGMA_NEED_REQUIRED)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%s: input %s is not bound", path, shown->name);
    if (shown->need == FRAGMA_NEED_EXPECTED && !input->warned)
        context_log(fragma_effect_context(lowering->effect), FRAGMA_LOG_WARNING,
                    "%s: input %s is not given, and reads as 0", path, shown->name);
    input->warned = true;
    return FRAGMA_OK;
}

static fragma_status plan_links(struct lowering *lowering, const struct effect_shader *shader,
                                int index)
{
    const struct effect_pass *pass = &lowering->effect->passes[index];
    for (int i = 0; i < shader_source(pass->kernel->shader)->input_count; i++) {
        struct run_link *link = &lowering->links[index][i];
        *link = pass->links[i];
        struct effect_variable *input =
            effect_find(lowering->effect, shader->number, FRAGMA_ROLE_INPUT, link->name);
        if (!input)
            continue;
        TRY(check_input(lowering, input));
        *link = (struct run_link){listed_name(lowering, input), input->producer};
    }
    lowering->plans[index].links = lowering->links[index];
    return FRAGMA_OK;
}

static fragma_status plan_pass(struct lowering *lowering, const struct effect_shader *shader,
                               int index)
{
    const fragma_effect *effect = lowering->effect;
    const struct effect_pass *pass = &effect->passes[index];
    struct run_plan *plan = &lowering->plans[index];
    lowering->kernels[index] = pass->kernel;
    if (!shader->wired)
        return FRAGMA_OK;
    TRY(plan_links(lowering, shader, index));
    plan->width = lowering->desc.width;
    plan->height = lowering->desc.height;
    const struct effect_variable *model =
        pass->size_of ? effect_find(effect, shader->number, FRAGMA_ROLE_INPUT, pass->size_of)
                      : NULL;
    const fragma_array *array = model ? find_array(lowering, listed_name(lowering, model)) : NULL;
    if (model && !model->producer && (array || !is_produced(effect, model))) {
        struct run_size size = {0};
        TRY(run_take_size(array, model->shown.name, &size));
        plan->width = MAX(size.width, 1);
        plan->height = MAX(size.height, 1);
    }
    if (pass->persistent && !lowering->desc.is_last)
        plan->kept[0] = &lowering->kept[index][0];
    if (pass->type == FRAGMA_U8)
        TRY(fragma_kernel_set_output_type(pass->kernel, NULL,
                                          lowering->is_deep ? FRAGMA_U16 : FRAGMA_U8));
    return sizes_evaluate(effect, shader, pass, &plan->width, &plan->height);
}

static void plan_feedback(struct lowering *lowering)
{
    for (int i = 0; i < lowering->effect->loop_count; i++) {
        const struct effect_loop *loop = &lowering->effect->loops[i];
        const struct effect_variable *from =
            effect_find(lowering->effect, 0, FRAGMA_ROLE_OUTPUT, loop->output);
        lowering->feedback[i] = (fragma_feedback){loop->input, loop->output};
        if (!lowering->desc.is_last)
            lowering->plans[from->pass].kept[from->output] =
                &lowering->kept[from->pass][from->output];
    }
}

/* Shaders from GLSL Sandbox, glslViewer and their kin expect their host to give the size. */
static bool is_resolution(const struct effect_variable *parameter)
{
    static const char *const names[] = {"resolution", "u_resolution", "uResolution", "iResolution"};
    const fragma_effect_variable_desc *shown = &parameter->shown;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(shown->name, names[i]) == 0)
            return !parameter->declared && strstr(shown->glsl_type, "vec") &&
                   shown->components <= 3;
    return false;
}

/* At the last of the run's steps, which is the one that is seen. */
static double progress_of(const struct lowering *lowering)
{
    const fragma_effect_run_desc *desc = &lowering->desc;
    const double step = (double)lowering->effect->steps + desc->steps - 1;
    const double progress =
        (step * desc->step_seconds - desc->start_seconds) / desc->duration_seconds;
    return progress < 1e-9 ? 0 : progress > 1 - 1e-9 ? 1 : progress;
}

/* Neither the caller nor an initializer has given it a value. */
static bool is_unset_in_draw(const fragma_effect *effect, const struct effect_variable *parameter)
{
    const fragma_effect_variable_desc *shown = &parameter->shown;
    for (int i = 0; shown->defaults && i < shown->components; i++)
        if (shown->defaults[i] != 0)
            return false;
    return effect->shaders[shown->shader - 1].draws && !shown->is_set && !parameter->declared;
}

/* Sets what the host gives rather than the caller. */
static fragma_status supply(const struct lowering *lowering, struct effect_variable *parameter)
{
    fragma_effect *effect = lowering->effect;
    const fragma_effect_run_desc *desc = &lowering->desc;
    const fragma_effect_variable_desc *shown = &parameter->shown;
    const fragma_effect_shader_info *info = &effect->shaders[shown->shader - 1].info;
    double values[16];
    if (shown->meaning == FRAGMA_MEANING_EVENT) {
        const bool fires = parameter->current[0] != 0;
        TRY(effect_store(effect, parameter, 1, &(double){fires ? effect->steps + 1.0 : 0}));
        parameter->current[0] = fires;
    } else if (effect_is_clock(parameter) && info->step_seconds == 0) {
        TRY(effect_store(effect, parameter, 1, &desc->step_seconds));
    } else if (info->from && desc->duration_seconds > 0 && strcmp(shown->name, "progress") == 0) {
        TRY(effect_store(effect, parameter, 1, &(double){progress_of(lowering)}));
    } else if (is_unset_in_draw(effect, parameter) &&
               draw_camera_value(effect, parameter, (double)desc->width / desc->height, values)) {
        TRY(effect_store(effect, parameter, (size_t)shown->components, values));
    } else if (!shown->is_set && is_resolution(parameter)) {
        TRY(effect_store(effect, parameter, (size_t)shown->components,
                         (double[]){desc->width, desc->height, 1}));
    }
    return FRAGMA_OK;
}

/* Holds what the next run starts from. */
static void move_on(struct lowering *lowering)
{
    fragma_effect *effect = lowering->effect;
    effect->steps += lowering->desc.steps;
    for (int i = 0; i < effect->pass_count; i++)
        if (effect->passes[i].persistent)
            effect_hold(&effect->passes[i].state, lowering->kept[i][0]);
    for (int i = 0; i < effect->loop_count; i++) {
        const struct effect_variable *from =
            effect_find(effect, 0, FRAGMA_ROLE_OUTPUT, effect->loops[i].output);
        effect_hold(&effect->loops[i].latest, lowering->kept[from->pass][from->output]);
    }
    for (int i = 0; i < effect->pass_count; i++)
        for (int j = 0; j < MAX_OUTPUTS; j++)
            fragma_array_destroy(lowering->kept[i][j]);
    FOR_EACH_VARIABLE (parameter, effect)
        if (parameter->shown.meaning == FRAGMA_MEANING_EVENT)
            parameter->current[0] = 0;
    if (lowering->desc.is_last)
        fragma_effect_reset(effect);
}

/* In ISF and transitions the fourth channel is alpha, also where the inputs have none. */
static void mark_alpha(const fragma_effect *effect, fragma_array *result)
{
    if (result && effect->shaders[effect->shader_count - 1].info.dialect >= FRAGMA_DIALECT_ISF &&
        array_shape(result).channels == 4 && !array_alpha(result))
        (void)fragma_array_set_alpha(result, FRAGMA_ALPHA_STRAIGHT);
}

static fragma_status lower(struct lowering *lowering, fragma_array **result)
{
    fragma_effect *effect = lowering->effect;
    fragma_effect_run_desc *desc = &lowering->desc;
    struct run_size *size = &lowering->size;
    *size = (struct run_size){desc->width, desc->height, desc->depth};
    TRY(run_take_size(desc->into, "the result", size));
    for (const fragma_output *at = desc->outputs; at && (at->name || at->result || at->into); at++)
        TRY(run_take_size(at->name ? NULL : at->into, "the result", size));
    size->has_depth = size->width != 0;
    TRY(list_inputs(lowering));
    desc->width = size->width;
    if (!desc->width)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "the run needs a size: it has no picture to take one from");
    desc->height = size->height ? size->height : 1;
    for (const struct effect_shader *shader = effect->shaders;
         shader < effect->shaders + effect->shader_count; shader++)
        for (int i = 0; i < shader->info.pass_count; i++)
            TRY(plan_pass(lowering, shader, shader->first_pass + i));
    plan_feedback(lowering);
    FOR_EACH_VARIABLE (parameter, effect)
        if (parameter->role == FRAGMA_ROLE_UNIFORM)
            TRY(supply(lowering, parameter));
    TRY(run_planned(lowering->kernels[0],
                    FRAGMA_DESC(run, .job = desc->job, .into = desc->into,
                                .inputs = lowering->inputs, .outputs = desc->outputs,
                                .feedback = effect->loop_count ? lowering->feedback : NULL,
                                .then = lowering->kernels + 1, .width = desc->width,
                                .height = desc->height, .steps = desc->steps,
                                .first_step = effect->steps, .check_finite = desc->check_finite,
                                .until = desc->until, .report = desc->report, .depth = size->depth),
                    lowering->plans, result));
    mark_alpha(effect, result ? *result : NULL);
    move_on(lowering);
    return FRAGMA_OK;
}

fragma_status fragma_effect_run(fragma_effect *effect, const fragma_effect_run_desc *desc,
                                fragma_array **result)
{
    if (result)
        *result = NULL;
    fragma_effect_run_desc local;
    TRY(effect_check(effect));
    TRY(READ_DESC(local, desc));
    if (!effect->shader_count)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the effect has no shader");
    if (!isfinite(local.step_seconds + local.start_seconds + local.duration_seconds) ||
        local.duration_seconds < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "times must be finite, and a duration not negative");
    local.steps = local.steps ? local.steps : 1;
    local.step_seconds = local.step_seconds != 0 ? local.step_seconds : DEFAULT_STEP_SECONDS;
    struct lowering *lowering = calloc(1, sizeof *lowering);
    fragma_input *inputs = calloc(2 * effect->variable_count + MAX_KERNELS + 1, sizeof *inputs);
    fragma_status status = lowering && inputs ? FRAGMA_OK : FAIL_MEMORY();
    if (!status) {
        lowering->effect = effect;
        lowering->desc = local;
        lowering->inputs = inputs;
        status = lower(lowering, result);
    }
    free(inputs);
    free(lowering);
    return status;
}
