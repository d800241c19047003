/* Python's values as the C API's. Only immutable ones are taken, so what points into them stays
 * valid without the GIL. */
#include "native.h"

void *scratch_allocate(struct scratch *scratch, size_t count, size_t size)
{
    struct block {
        struct scratch link;
        max_align_t contents[];
    } *block = count < INT32_MAX ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block)
        return PyErr_NoMemory();
    block->link.next = scratch->next;
    scratch->next = &block->link;
    return block->contents;
}

void scratch_free(struct scratch *scratch)
{
    while (scratch->next) {
        struct scratch *block = scratch->next;
        scratch->next = block->next;
        free(block);
    }
}

const char **read_strings(struct scratch *scratch, PyObject *tuple)
{
    const Py_ssize_t count = PyTuple_Size(tuple);
    const char **strings =
        count < 0 ? NULL
                  : (const char **)scratch_allocate(scratch, (size_t)count + 1, sizeof *strings);
    for (Py_ssize_t i = 0; strings && i < count; i++)
        if (!PyArg_Parse(PyTuple_GetItem(tuple, i), "y", &strings[i]))
            return NULL;
    return strings;
}

static bool read_integer(PyObject *value, fragma_argument *argument)
{
    int overflow;
    *argument = (fragma_argument)FRAGMA_INTEGER(PyLong_AsLongLongAndOverflow(value, &overflow));
    if (!overflow)
        return true;
    argument->kind = FRAGMA_ARGUMENT_UNSIGNED;
    argument->as.unsigned_integer = PyLong_AsUnsignedLongLong(value);
    if (!PyErr_Occurred())
        return true;
    PyErr_SetString(PyExc_OverflowError, "an integer does not fit 64 bits");
    return false;
}

static bool read_items(struct scratch *scratch, const struct context *context, PyObject *tuple,
                       fragma_argument *argument)
{
    argument->as.items = tuple ? read_arguments(scratch, context, tuple, NULL) : NULL;
    argument->count = argument->as.items ? (int32_t)PyTuple_Size(tuple) : 0;
    return argument->as.items != NULL;
}

static bool read_slice(struct scratch *scratch, const struct context *context, PyObject *slice,
                       fragma_argument *argument)
{
    PyObject *parts =
        Py_BuildValue("NNN", PyObject_GetAttrString(slice, "start"),
                      PyObject_GetAttrString(slice, "stop"), PyObject_GetAttrString(slice, "step"));
    argument->kind = FRAGMA_ARGUMENT_SLICE;
    const bool fine = read_items(scratch, context, parts, argument);
    Py_XDECREF(parts);
    return fine;
}

static bool read_argument(struct scratch *scratch, const struct context *context, PyObject *value,
                          fragma_argument *argument)
{
    if (handle_is(value, KIND_NODE)) {
        *argument = (fragma_argument)FRAGMA_NODE(handle_pointer(context, value, KIND_NODE));
    } else if (PyBool_Check(value)) {
        *argument = (fragma_argument)FRAGMA_TRUTH(value == Py_True);
    } else if (PyLong_Check(value)) {
        return read_integer(value, argument);
    } else if (PyFloat_Check(value)) {
        *argument = (fragma_argument)FRAGMA_REAL(PyFloat_AsDouble(value));
    } else if (PyUnicode_Check(value)) {
        argument->kind = FRAGMA_ARGUMENT_STRING;
        return PyArg_Parse(value, "s", &argument->as.string);
    } else if (PyTuple_Check(value)) {
        argument->kind = FRAGMA_ARGUMENT_LIST;
        return read_items(scratch, context, value, argument);
    } else if (PySlice_Check(value)) {
        return read_slice(scratch, context, value, argument);
    } else if (value == Py_Ellipsis) {
        argument->kind = FRAGMA_ARGUMENT_ELLIPSIS;
    } else if (value != Py_None) {
        argument->kind = FRAGMA_ARGUMENT_KERNEL;
        argument->as.kernel = handle_pointer(context, value, KIND_KERNEL);
    }
    return !PyErr_Occurred();
}

fragma_argument *read_arguments(struct scratch *scratch, const struct context *context,
                                PyObject *values, PyObject *names)
{
    const Py_ssize_t count = PyTuple_Size(values), named = names ? PyTuple_Size(names) : 0;
    fragma_argument *arguments =
        count < 0 || named < 0 ? NULL : scratch_allocate(scratch, (size_t)count, sizeof *arguments);
    for (Py_ssize_t i = 0; arguments && i < count; i++)
        if (!read_argument(scratch, context, PyTuple_GetItem(values, i), &arguments[i]) ||
            (i >= count - named &&
             !PyArg_Parse(PyTuple_GetItem(names, i - count + named), "s", &arguments[i].name)))
            return NULL;
    return arguments;
}

bool read_form(PyObject *form, fragma_array_desc *desc, int64_t shape[FRAGMA_MAX_RANK])
{
    int type, alpha;
    PyObject *sides;
    if (!PyArg_ParseTuple(form, "iO!i", &type, &PyTuple_Type, &sides, &alpha))
        return false;
    *desc =
        (fragma_array_desc){sizeof *desc, .type = (fragma_type)type, .alpha = (fragma_alpha)alpha,
                            .shape = shape, .rank = (int32_t)PyTuple_Size(sides)};
    for (int i = 0; i < desc->rank && i < FRAGMA_MAX_RANK && !PyErr_Occurred(); i++)
        shape[i] = PyLong_AsLongLong(PyTuple_GetItem(sides, i));
    return !PyErr_Occurred();
}

void list_take(PyObject **list, PyObject *item)
{
    if (*list && (!item || PyList_Append(*list, item)))
        Py_CLEAR(*list);
    Py_XDECREF(item);
}
