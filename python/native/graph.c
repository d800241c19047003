/* Building and computing nodes. */
#include "native.h"

static PyObject *list_functions(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    PyObject *list = PyList_New(0);
    fragma_function_info info = {sizeof info};
    for (int32_t i = 0; list && i < fragma_function_count() && !fragma_function_get_info(i, &info);
         i++)
        list_take(&list, Py_BuildValue("sssss", info.name, info.aliases, info.parameters,
                                       info.family, info.summary));
    return list;
}

static PyObject *describe(PyObject *module, PyObject *given)
{
    (void)module;
    const struct handle *handle;
    fragma_node_info info = {sizeof info};
    if (!PyArg_ParseTuple(given, "O!", handle_type, &handle) ||
        !handle_pointer(handle->context, (PyObject *)handle, KIND_NODE))
        return NULL;
    (void)fragma_node_get_info(handle->owned->pointer, &info);
    PyObject *shape = PyTuple_New(info.rank);
    for (int i = 0; shape && i < info.rank; i++) {
        PyObject *side = PyLong_FromLongLong(info.shape[i]);
        if (!side || PyTuple_SetItem(shape, i, side))
            Py_CLEAR(shape);
    }
    return Py_BuildValue("iNi", info.type, shape, info.alpha);
}

static void return_loan(void *user)
{
    struct loan *loan = user;
    loan->next = loan->context->returned;
    loan->context->returned = loan;
}

/* Whether a buffer has the bytes of a shape. A bad rank is left for the library to refuse. */
static bool check_size(const Py_buffer *buffer, fragma_type type, const int64_t *shape, int rank)
{
    double bytes = (double)fragma_type_size(type);
    for (int i = 0; i < rank && i < FRAGMA_MAX_RANK; i++)
        bytes *= (double)shape[i];
    if (rank > FRAGMA_MAX_RANK || bytes == (double)buffer->len)
        return true;
    PyErr_SetString(PyExc_ValueError, "the memory does not have the array's size");
    return false;
}

static PyObject *create_array(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *form;
    int copies;
    struct loan *loan = calloc(1, sizeof *loan);
    if (!loan)
        return PyErr_NoMemory();
    if (!PyArg_ParseTuple(given, "O!Oy*p", context_type, &context, &form, &loan->buffer, &copies)) {
        free(loan);
        return NULL;
    }
    fragma_array_desc desc;
    int64_t shape[FRAGMA_MAX_RANK];
    struct handle *handle =
        read_form(form, &desc, shape) && check_size(&loan->buffer, desc.type, shape, desc.rank)
            ? handle_create(context, KIND_NODE)
            : NULL;
    if (!handle || !context_enter(context)) {
        Py_XDECREF((PyObject *)handle);
        PyBuffer_Release(&loan->buffer);
        free(loan);
        return NULL;
    }
    loan->context = context;
    desc.storage = copies ? FRAGMA_STORAGE_COPY : FRAGMA_STORAGE_BORROW;
    desc.data = loan->buffer.buf;
    desc.release = return_loan;
    desc.user = loan;
    const fragma_status status = fragma_array_create(context->fragma, &desc, &handle->owned->array);
    if (status || copies)
        return_loan(loan);
    return handle_finish(handle, handle_add_node(handle, status));
}

static PyObject *read_array(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *node;
    Py_buffer buffer;
    if (!PyArg_ParseTuple(given, "O!Ow*", context_type, &context, &node, &buffer))
        return NULL;
    fragma_array *array = handle_array(context, node);
    fragma_node_info info = {sizeof info};
    const bool fine =
        array && !fragma_node_get_info(handle_pointer(context, node, KIND_NODE), &info) &&
        check_size(&buffer, info.type, info.shape, info.rank) && context_enter(context) &&
        context_leave(context, fragma_array_read(array, NULL, buffer.buf));
    PyBuffer_Release(&buffer);
    return fine ? Py_NewRef(Py_None) : NULL;
}

static PyObject *call(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    const char *function;
    PyObject *values, *names, *result = NULL;
    int precision;
    if (!PyArg_ParseTuple(given, "O!siOO", context_type, &context, &function, &precision, &values,
                          &names))
        return NULL;
    struct scratch scratch = {0};
    const fragma_argument *arguments = read_arguments(&scratch, context, values, names);
    struct handle *handle = arguments ? handle_create(context, KIND_NODE) : NULL;
    const fragma_call_desc *desc = FRAGMA_DESC(
        call, .arguments = arguments, .count = arguments ? (int32_t)PyTuple_Size(values) : 0,
        .rules = FRAGMA_RULES_ARRAY_API, .precision = (fragma_type)precision,
        .culprit = &context->culprit);
    if (handle && context_enter(context)) {
        fragma_node *node = NULL;
        const fragma_status status = fragma_node_call(context->fragma, function, desc, &node);
        handle->owned->pointer = node;
        result = handle_finish(handle, status);
    } else {
        Py_XDECREF((PyObject *)handle);
    }
    scratch_free(&scratch);
    return result;
}

/* A number becomes an array, since it would otherwise take the type of what it meets. */
static fragma_status adopt_result(struct handle *handle, fragma_node *node, fragma_status status)
{
    fragma_node_info info = {sizeof info};
    fragma_node *array = NULL;
    handle->owned->pointer = node;
    if (status || fragma_node_get_info(node, &info) || !info.is_number)
        return status;
    status = fragma_node_call(handle->context->fragma, "astype",
                              FRAGMA_CALL(FRAGMA_NODE(node), FRAGMA_TYPE(info.type)), &array);
    fragma_node_destroy(node);
    handle->owned->pointer = array;
    return status;
}

static fragma_status build_text(struct context *context, const char *text,
                                const fragma_eval_desc *desc, const char **wanted, int32_t count,
                                struct handle **handles)
{
    fragma_expression *expression;
    fragma_node *nodes[MOST_NODES] = {NULL};
    for (int32_t i = 0; i < count; i++)
        wanted[i] = *wanted[i] ? wanted[i] : NULL;
    fragma_status status =
        fragma_expression_create(FRAGMA_DESC(expression, .text = text), &expression);
    if (!status)
        status = fragma_expression_build(context->fragma, expression, desc, wanted, count, nodes);
    fragma_expression_destroy(expression);
    for (int32_t i = 0; i < count; i++)
        status = adopt_result(handles[i], nodes[i], status);
    return status;
}

static PyObject *evaluate(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    const char *text;
    PyObject *outputs, *values, *names;
    int precision;
    if (!PyArg_ParseTuple(given, "O!sO!iO!O", context_type, &context, &text, &PyTuple_Type,
                          &outputs, &precision, &PyTuple_Type, &values, &names))
        return NULL;
    struct scratch scratch = {0};
    struct handle *handles[MOST_NODES];
    const Py_ssize_t count = PyTuple_Size(outputs);
    const char **wanted = read_strings(&scratch, outputs);
    const fragma_eval_desc *desc = FRAGMA_DESC(
        eval, .arguments = wanted ? read_arguments(&scratch, context, values, names) : NULL,
        .count = (int32_t)PyTuple_Size(values), .precision = (fragma_type)precision);
    PyObject *list = desc->arguments ? handles_create(context, count, handles) : NULL;
    if (list &&
        !(context_enter(context) &&
          context_leave(context, build_text(context, text, desc, wanted, (int32_t)count, handles))))
        Py_CLEAR(list);
    scratch_free(&scratch);
    return list;
}

/* Gives their count, or 0 with an exception. */
static int32_t read_nodes(const struct context *context, PyObject *tuple, fragma_node **nodes)
{
    const Py_ssize_t count = PyTuple_Size(tuple);
    if (count < 1 || count > MOST_NODES) {
        PyErr_Format(PyExc_ValueError, "there must be 1 to %d arrays", MOST_NODES);
        return 0;
    }
    for (Py_ssize_t i = 0; i < count; i++) {
        nodes[i] = handle_pointer(context, PyTuple_GetItem(tuple, i), KIND_NODE);
        if (!nodes[i])
            return 0;
    }
    return (int32_t)count;
}

static PyObject *compute(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *tuple, *target;
    if (!PyArg_ParseTuple(given, "O!O!O", context_type, &context, &PyTuple_Type, &tuple, &target))
        return NULL;
    fragma_node *nodes[MOST_NODES];
    fragma_array *into[MOST_NODES] = {NULL}, *results[MOST_NODES];
    struct handle *handles[MOST_NODES];
    const int32_t count = read_nodes(context, tuple, nodes);
    if (count && target != Py_None)
        into[0] = handle_array(context, target);
    PyObject *list = PyErr_Occurred() ? NULL : handles_create(context, count, handles);
    if (!list || !context_enter(context)) {
        Py_XDECREF(list);
        return NULL;
    }
    fragma_status status =
        fragma_compute(context->fragma, nodes, count, FRAGMA_DESC(compute, .into = into), results);
    for (int32_t i = into[0] != NULL; i < count; i++) {
        handles[i]->owned->array = results[i];
        status = handle_add_node(handles[i], status);
    }
    if (!context_leave(context, status))
        Py_CLEAR(list);
    return list;
}

struct steps {
    struct context *context;
    PyObject *list;
};

static void add_step(void *user, const fragma_step_info *step)
{
    struct steps *steps = user;
    PyEval_RestoreThread(steps->context->thread);
    if (steps->list)
        list_take(&steps->list, PyUnicode_FromString(step->description));
    steps->context->thread = PyEval_SaveThread();
}

static PyObject *explain(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *tuple;
    fragma_node *nodes[MOST_NODES];
    if (!PyArg_ParseTuple(given, "O!O!", context_type, &context, &PyTuple_Type, &tuple))
        return NULL;
    const int32_t count = read_nodes(context, tuple, nodes);
    struct steps steps = {context, count ? PyList_New(0) : NULL};
    if (steps.list &&
        !(context_enter(context) &&
          context_leave(context, fragma_explain(context->fragma, nodes, count, add_step, &steps))))
        Py_CLEAR(steps.list);
    return steps.list;
}

PyMethodDef graph_methods[] = {{"list_functions", list_functions, METH_NOARGS},
                               {"describe", describe, METH_VARARGS},
                               {"create_array", create_array, METH_VARARGS},
                               {"read_array", read_array, METH_VARARGS},
                               {"call", call, METH_VARARGS},
                               {"evaluate", evaluate, METH_VARARGS},
                               {"compute", compute, METH_VARARGS},
                               {"explain", explain, METH_VARARGS},
                               {0}};
