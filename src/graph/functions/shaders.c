/* Users' shaders as functions. A node has a kernel of its own, with its uniforms set. */
#include "base/numbers.h"
#include "base/status.h"
#include "engine/api/kernel.h"
#include "graph/arguments.h"
#include "graph/maps.h"
#include "graph/table.h"
#include "graph/types.h"

#include <stdlib.h>
#include <string.h>

enum { KERNEL, INPUTS, STEPS, FEEDBACK, OUTPUT, SHAPE, FIRST_STEP, UNORM, VALUES };

struct shader_run {
    fragma_kernel *kernel;
    fragma_array *witness; /* Held, to tell whether the context has destroyed the kernel. */
    int32_t width, height, steps, first_step;
    bool unorm;
    /* The names belong to the kernel. */
    const char *inputs[MAX_INPUTS], *feedback, *output;
    const char *narrowed; /* An input that has lost precision, or NULL. */
    int input_count;
};

static void release_run(void *data)
{
    struct shader_run *run = data;
    if (!run->witness || fragma_array_context(run->witness))
        fragma_kernel_destroy(run->kernel);
    if (run->witness)
        array_release(run->witness);
}

static void record_run(struct opaque_call *call)
{
    const struct shader_run *run = call->data;
    if (fragma_array_context(run->witness) != call->op->context) {
        op_check(call->op, FAIL(FRAGMA_ERROR_ARGUMENT, "the shader belongs to another context"));
        return;
    }
    if (run->narrowed)
        op_log(call->op, FRAGMA_LOG_NOTICE, "the shader reads %s narrowed to f32", run->narrowed);
    fragma_input inputs[MAX_INPUTS + 1] = {{0}};
    for (int i = 0; i < run->input_count; i++)
        inputs[i] = (fragma_input){run->inputs[i], call->arrays[i]};
    fragma_array *result = NULL;
    const fragma_output outputs[] = {{run->output, &result}, {0}};
    const fragma_feedback feedback[] = {{run->feedback, run->output}, {0}};
    op_check(call->op,
             fragma_run(run->kernel,
                        FRAGMA_DESC(run, .job = call->op->job, .inputs = inputs, .outputs = outputs,
                                    .feedback = run->feedback ? feedback : NULL,
                                    .width = run->width, .height = run->height, .steps = run->steps,
                                    .first_step = run->first_step),
                        NULL));
    opaque_take(call, 0, result);
}

static fragma_status open_kernel(fragma_context *context, const fragma_argument *given,
                                 struct shader_run *run)
{
    if (given->kind == FRAGMA_ARGUMENT_KERNEL && given->as.kernel &&
        given->as.kernel->context == context)
        TRY(kernel_copy(given->as.kernel, &run->kernel));
    else if (given->kind == FRAGMA_ARGUMENT_STRING && given->as.string)
        TRY(fragma_kernel_create(context, FRAGMA_DESC(kernel, .path = given->as.string),
                                 &run->kernel));
    else
        return FAIL(FRAGMA_ERROR_ARGUMENT, "shader: the first argument must be a file's name, or a "
                                           "kernel of this context");
    TRY(fragma_array_create(context, FRAGMA_DESC(array, .width = 1), &run->witness));
    array_hold(run->witness);
    fragma_array_destroy(run->witness);
    return FRAGMA_OK;
}

/* A variable that does not exist has no name. */
static fragma_variable variable_at(const struct shader_run *run, fragma_role role, int index)
{
    fragma_variable variable = {.size = sizeof variable};
    if (index >= 0 && index < fragma_kernel_variable_count(run->kernel, role))
        (void)fragma_kernel_get_variable(run->kernel, role, index, &variable);
    return variable;
}

static fragma_variable argument_variable(struct call *call, int parameter,
                                         const struct shader_run *run, fragma_role role)
{
    const fragma_argument *given = &call->parameters[parameter].value;
    const char *name = given->kind == FRAGMA_ARGUMENT_STRING ? given->as.string : NULL;
    const fragma_variable found =
        variable_at(run, role, name ? kernel_find(run->kernel, role, name) : -1);
    if (name && !found.name && !call->builder->status)
        (void)kernels_fail_unknown((const fragma_kernel *[]){run->kernel}, 1, role, name);
    if (!found.name)
        call_fail(call, parameter, "%s", name ? fragma_last_error() : "a name must be a string");
    return found;
}

static bool is_bound(const struct shader_run *run, const char *name)
{
    for (int i = 0; i < run->input_count; i++)
        if (run->inputs[i] == name)
            return true;
    return false;
}

/* A sampler gets the values themselves, whatever their type, unless `unorm` is set. */
static void bind_input(struct call *call, int parameter, const fragma_argument *item,
                       fragma_variable input, struct shader_run *run, fragma_node **operands)
{
    struct builder *builder = call->builder;
    fragma_node *node = item_operand(call, parameter, item);
    if (!input.name)
        call_fail(call, parameter, "there are more arrays than the shader has inputs");
    else if (is_bound(run, input.name))
        call_fail(call, parameter, "the input %s is given twice", input.name);
    else if (!dims_are_picture(&node->spec.dims))
        call_fail(call, parameter,
                  "%s has the shape %s, and a shader takes (N,), (H, W) or (H, W, C) with 1 to 4 "
                  "channels",
                  input.name, dims_name(&node->spec.dims).text);
    else if (type_is_float(node->spec.type) && input.type != FRAGMA_F32)
        call_fail(call, parameter, "%s takes integers; astype() makes them", input.name);
    if (builder->status)
        return;
    if (node->precise && input.type == FRAGMA_F32 && builder->precision != FRAGMA_F32)
        run->narrowed = input.name;
    const bool as_it_is = run->unorm && input.type == FRAGMA_F32 && type_unit(node->spec.type) > 1;
    operands[run->input_count] = as_it_is ? node : build_checked_cast(builder, node, input.type);
    run->inputs[run->input_count++] = input.name;
}

static void set_uniform(struct call *call, int parameter, const char *name,
                        const fragma_argument *item, const struct shader_run *run)
{
    const bool is_list = item->kind == FRAGMA_ARGUMENT_LIST && item->count > 0 && item->as.items;
    const size_t count = is_list ? (size_t)item->count : 1;
    double *values = calloc(count, sizeof *values);
    if (!values) {
        build_check(call->builder, FAIL_MEMORY());
        return;
    }
    if (kernel_find(run->kernel, FRAGMA_ROLE_UNIFORM, name) < 0 &&
        item->kind == FRAGMA_ARGUMENT_NODE && !call->builder->status) {
        (void)kernels_fail_unknown((const fragma_kernel *[]){run->kernel}, 1, FRAGMA_ROLE_INPUT,
                                   name);
        call_fail(call, parameter, "%s", fragma_last_error());
    }
    for (size_t i = 0; i < count; i++)
        values[i] = item_real(call, parameter, is_list ? &item->as.items[i] : item);
    if (!call->builder->status && fragma_kernel_set_numbers(run->kernel, name, count, values))
        call_fail(call, parameter, "%s", fragma_last_error());
    free(values);
}

/* Gives a keyword argument to the input or uniform of its name. Returns whether there is one. */
static bool bind_keyword(struct call *call, int parameter, const fragma_argument *item,
                         struct shader_run *run, fragma_node **operands)
{
    const int input = kernel_find(run->kernel, FRAGMA_ROLE_INPUT, item->name);
    const bool is_uniform = kernel_find(run->kernel, FRAGMA_ROLE_UNIFORM, item->name) >= 0;
    if (input >= 0)
        bind_input(call, parameter, item, variable_at(run, FRAGMA_ROLE_INPUT, input), run,
                   operands);
    else if (is_uniform || parameter == VALUES)
        set_uniform(call, parameter, item->name, item, run);
    return input >= 0 || is_uniform;
}

static void bind_arguments(struct call *call, struct shader_run *run, fragma_node **operands)
{
    const fragma_argument inputs = call->parameters[INPUTS].value;
    run->unorm = argument_truth(call, UNORM);
    for (int i = 0; i < inputs.count; i++) {
        call->parameters[INPUTS].given = INPUTS + i;
        bind_input(call, INPUTS, &inputs.as.items[i], variable_at(run, FRAGMA_ROLE_INPUT, i), run,
                   operands);
    }
    const fragma_argument values = call->parameters[VALUES].value;
    if (values.count > 1)
        call->parameters[VALUES].given = -1;
    for (int i = 0; i < values.count; i++)
        bind_keyword(call, VALUES, &values.as.items[i], run, operands);
    /* The shader's own names come before the options. */
    for (int option = STEPS; option < UNORM; option++) {
        fragma_argument *given = &call->parameters[option].value;
        if (given->name && bind_keyword(call, option, given, run, operands))
            *given = (fragma_argument)FRAGMA_NONE;
    }
}

static void read_options(struct call *call, struct shader_run *run)
{
    const int64_t steps = argument_is_none(call, STEPS) ? 1 : argument_integer(call, STEPS);
    if (steps < 1 || steps > INT32_MAX)
        call_fail(call, STEPS, "steps must be from 1 to %d", INT32_MAX);
    run->steps = (int32_t)CLAMP(steps, 1, INT32_MAX);
    const int64_t first =
        argument_is_none(call, FIRST_STEP) ? 0 : argument_integer(call, FIRST_STEP);
    if (first < 0 || first > INT32_MAX - run->steps)
        call_fail(call, FIRST_STEP, "first_step must be from 0 to %d", INT32_MAX - run->steps);
    run->first_step = (int32_t)CLAMP(first, 0, INT32_MAX);
    if (!argument_is_none(call, FEEDBACK))
        run->feedback = argument_variable(call, FEEDBACK, run, FRAGMA_ROLE_INPUT).name;
    for (int i = 0; i < fragma_kernel_variable_count(run->kernel, FRAGMA_ROLE_INPUT); i++) {
        const fragma_variable input = variable_at(run, FRAGMA_ROLE_INPUT, i);
        if (input.used && input.name != run->feedback && !is_bound(run, input.name))
            call_fail(call, KERNEL, "the input %s needs an array", input.name);
    }
}

static struct array_spec describe_result(struct call *call, struct shader_run *run,
                                         fragma_node *const *operands)
{
    const fragma_variable output = argument_is_none(call, OUTPUT)
                                       ? variable_at(run, FRAGMA_ROLE_OUTPUT, 0)
                                       : argument_variable(call, OUTPUT, run, FRAGMA_ROLE_OUTPUT);
    struct array_spec spec = {.type = output.type};
    if (!argument_is_none(call, SHAPE))
        spec.dims = argument_shape(call, SHAPE);
    else if (run->input_count)
        spec.dims = operands[0]->spec.dims;
    else
        call_fail(call, KERNEL, "a shader without arrays needs shape=(H, W)");
    struct shape shape = {1, 1, 1};
    if (!dims_are_picture(&spec.dims) || dims_storage(&spec.dims, FRAGMA_F32, &shape))
        call_fail(call, SHAPE, "shape must be (H, W), not %s", dims_name(&spec.dims).text);
    run->output = output.name;
    run->width = shape.width;
    run->height = shape.height;
    if (shape.channels != output.components) {
        shape.channels = output.components;
        spec.dims = dims_of_picture(shape);
    } else if (run->input_count && dims_equal(&spec.dims, &operands[0]->spec.dims)) {
        spec.alpha = operands[0]->spec.alpha;
    }
    return spec;
}

static fragma_node *build_shader(struct call *call)
{
    static const struct opaque shader = {"shader", record_run, release_run};
    struct builder *builder = call->builder;
    struct shader_run run = {0};
    struct array_spec spec = {.type = FRAGMA_F32};
    fragma_node *operands[MAX_INPUTS] = {NULL};
    if (build_check(builder,
                    open_kernel(builder->context, &call->parameters[KERNEL].value, &run))) {
        bind_arguments(call, &run, operands);
        read_options(call, &run);
        spec = describe_result(call, &run, operands);
    } else {
        call->culprit = call->parameters[KERNEL].given;
    }
    if (!builder->status)
        build_check(builder, fragma_kernel_set_output_type(run.kernel, run.output, spec.type));
    fragma_node *node =
        build_opaque(builder, &shader, &run, sizeof run, &spec, operands, run.input_count);
    node->precise = !type_is_float(spec.type);
    return node;
}

static const struct function functions[] = {
    {"shader", "",
     "kernel, *inputs, steps=1, feedback=None, output=None, shape=None, first_step=0, "
     "unorm=False, **values",
     "Runs a shader's file, or a kernel. Arrays go to its inputs in order or by name, in their own "
     "units, and numbers to its uniforms. With unorm=True, u8 and u16 read as 0 to 1",
     build_shader}};

const struct family shaders_family = {"Shaders", functions, COUNT_OF(functions)};
