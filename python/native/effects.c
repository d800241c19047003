/* Effects. */
#include "native.h"

static fragma_status load_shaders(fragma_effect *effect, fragma_kernel_desc desc,
                                  const char *const *shaders, const char *const *feedback)
{
    fragma_status status = FRAGMA_OK;
    for (; !status && shaders[0] && shaders[1]; shaders += 2) {
        desc.path = shaders[0];
        desc.source = *shaders[1] ? shaders[1] : NULL;
        status = fragma_effect_load(effect, &desc);
    }
    for (; !status && feedback[0] && feedback[1]; feedback += 2)
        status = fragma_effect_add_feedback(effect, feedback[0], *feedback[1] ? feedback[1] : NULL);
    return status;
}

/* Shaders come as a path and a text in turn, and feedback as an input and an output. */
static PyObject *create_effect(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *tuples[4], *result = NULL;
    if (!PyArg_ParseTuple(given, "O!OOOO", context_type, &context, &tuples[0], &tuples[1],
                          &tuples[2], &tuples[3]))
        return NULL;
    struct scratch scratch = {0};
    const char **lists[4] = {NULL};
    for (int i = 0; i < 4 && !PyErr_Occurred(); i++)
        lists[i] = read_strings(&scratch, tuples[i]);
    struct handle *handle = lists[3] ? handle_create(context, KIND_EFFECT) : NULL;
    if (handle && context_enter(context)) {
        const fragma_kernel_desc desc = {sizeof desc, .defines = lists[2],
                                         .include_dirs = lists[3]};
        fragma_effect *effect = NULL;
        fragma_status status = fragma_effect_create(context->fragma, &effect);
        handle->owned->pointer = effect;
        if (!status)
            status = load_shaders(effect, desc, lists[0], lists[1]);
        result = handle_finish(handle, status);
    } else {
        Py_XDECREF((PyObject *)handle);
    }
    scratch_free(&scratch);
    return result;
}

static PyObject *list_numbers(const double *numbers, int32_t count)
{
    PyObject *list = numbers ? PyList_New(0) : Py_NewRef(Py_None);
    for (int32_t i = 0; numbers && list && i < count; i++)
        list_take(&list, PyFloat_FromDouble(numbers[i]));
    return list;
}

static PyObject *describe_variable(const fragma_effect *effect,
                                   const fragma_effect_variable_desc *found)
{
    fragma_effect_shader_info shader = {sizeof shader};
    (void)fragma_effect_get_shader(effect, found->shader, &shader);
    const bool is_sound =
        found->meaning == FRAGMA_MEANING_AUDIO || found->meaning == FRAGMA_MEANING_SPECTRUM;
    return Py_BuildValue("sziiNNNNN", found->name, found->glsl_type, found->type, found->components,
                         list_numbers(found->defaults, found->components),
                         list_numbers(found->minimum, found->components),
                         list_numbers(found->maximum, found->components),
                         PyBool_FromLong(shader.dialect != FRAGMA_DIALECT_GLSL && !is_sound),
                         PyBool_FromLong(found->opaque));
}

static PyObject *list_effect_variables(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *object;
    int role;
    if (!PyArg_ParseTuple(given, "O!Oi", context_type, &context, &object, &role))
        return NULL;
    /* No other thread knows the effect yet, and this reads nothing else. */
    const fragma_effect *effect = handle_pointer(context, object, KIND_EFFECT);
    PyObject *list = effect ? PyList_New(0) : NULL;
    fragma_effect_variable_desc found = {sizeof found};
    for (int32_t i = 0; list && i < fragma_effect_variable_count(effect, (fragma_role)role) &&
                        !fragma_effect_get_variable(effect, (fragma_role)role, i, &found);
         i++)
        list_take(&list, describe_variable(effect, &found));
    return list;
}

/* From a tuple of (name, node). */
static fragma_input *read_inputs(struct scratch *scratch, const struct context *context,
                                 PyObject *tuple)
{
    const Py_ssize_t count = PyTuple_Size(tuple);
    fragma_input *inputs = scratch_allocate(scratch, (size_t)count + 1, sizeof *inputs);
    for (Py_ssize_t i = 0; inputs && i < count; i++) {
        PyObject *node;
        if (!PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "sO", &inputs[i].name, &node))
            return NULL;
        inputs[i].array = handle_array(context, node);
        if (!inputs[i].array)
            return NULL;
    }
    return inputs;
}

/* From a tuple of (name, the bytes of doubles). */
static fragma_uniform *read_uniforms(struct scratch *scratch, PyObject *tuple)
{
    const Py_ssize_t count = PyTuple_Size(tuple);
    fragma_uniform *uniforms = scratch_allocate(scratch, (size_t)count + 1, sizeof *uniforms);
    for (Py_ssize_t i = 0; uniforms && i < count; i++) {
        const char *bytes;
        Py_ssize_t size;
        if (!PyArg_ParseTuple(PyTuple_GetItem(tuple, i), "sy#", &uniforms[i].name, &bytes, &size))
            return NULL;
        void *values = scratch_allocate(scratch, (size_t)size, 1);
        if (!values)
            return NULL;
        uniforms[i].values = memcpy(values, bytes, (size_t)size);
        uniforms[i].count = (size_t)size / sizeof(double);
    }
    return uniforms;
}

static fragma_status run(fragma_effect *effect, const fragma_effect_run_desc *desc,
                         const fragma_uniform *uniforms, struct handle **handles, Py_ssize_t count)
{
    fragma_status status = FRAGMA_OK;
    for (const fragma_uniform *at = uniforms; !status && at->name; at++)
        status = fragma_effect_set_numbers(effect, 0, at->name, at->count, at->values);
    if (status)
        return status;
    status = fragma_effect_run(effect, desc, desc->outputs ? NULL : &handles[0]->owned->array);
    for (Py_ssize_t i = 0; i < count; i++)
        status = handle_add_node(handles[i], status);
    return status;
}

/* Without names of outputs it gives the effect's result alone. */
static PyObject *run_effect(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *object, *inputs, *values, *names;
    fragma_effect_run_desc desc = {sizeof desc};
    if (!PyArg_ParseTuple(given, "O!OO!O!O!iiid", context_type, &context, &object, &PyTuple_Type,
                          &inputs, &PyTuple_Type, &values, &PyTuple_Type, &names, &desc.height,
                          &desc.width, &desc.steps, &desc.step_seconds))
        return NULL;
    struct scratch scratch = {0};
    struct handle *handles[MOST_NODES];
    fragma_output outputs[MOST_NODES + 1] = {{0}};
    fragma_effect *effect = handle_pointer(context, object, KIND_EFFECT);
    desc.inputs = effect ? read_inputs(&scratch, context, inputs) : NULL;
    const fragma_uniform *uniforms = desc.inputs ? read_uniforms(&scratch, values) : NULL;
    const char **wanted = uniforms ? read_strings(&scratch, names) : NULL;
    const Py_ssize_t count = wanted && *wanted ? PyTuple_Size(names) : 1;
    PyObject *list = wanted ? handles_create(context, count, handles) : NULL;
    for (Py_ssize_t i = 0; wanted && list && wanted[i]; i++) {
        outputs[i] = (fragma_output){wanted[i], &handles[i]->owned->array};
        desc.outputs = outputs;
    }
    if (list && !(context_enter(context) &&
                  context_leave(context, run(effect, &desc, uniforms, handles, count))))
        Py_CLEAR(list);
    scratch_free(&scratch);
    return list;
}

static PyObject *reset_effect(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *object;
    if (!PyArg_ParseTuple(given, "O!O", context_type, &context, &object))
        return NULL;
    fragma_effect *effect = handle_pointer(context, object, KIND_EFFECT);
    if (!effect || !context_enter(context))
        return NULL;
    fragma_effect_reset(effect);
    return context_leave(context, FRAGMA_OK) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef effect_methods[] = {{"create_effect", create_effect, METH_VARARGS},
                                {"list_effect_variables", list_effect_variables, METH_VARARGS},
                                {"run_effect", run_effect, METH_VARARGS},
                                {"reset_effect", reset_effect, METH_VARARGS},
                                {0}};
