/* Loading and saving. */
#include "native.h"

static PyObject *load(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    const char *path;
    long long pixels, memory;
    if (!PyArg_ParseTuple(given, "O!yLL", context_type, &context, &path, &pixels, &memory))
        return NULL;
    struct handle *node = handle_create(context, KIND_NODE);
    struct handle *tags = node ? handle_create(context, KIND_METADATA) : NULL;
    PyObject *result = NULL;
    if (tags && context_enter(context)) {
        fragma_metadata *metadata = NULL;
        fragma_metadata_info info = {sizeof info};
        fragma_status status =
            fragma_load(context->fragma, path,
                        FRAGMA_DESC(load, .metadata = &metadata, .max_pixels = (uint64_t)pixels,
                                    .max_memory = (uint64_t)memory, .log = context_log,
                                    .user = context, .as_numpy = 1),
                        &node->owned->array);
        tags->owned->pointer = metadata;
        if (!status)
            status = fragma_metadata_get_info(metadata, &info);
        if (context_leave(context, handle_add_node(node, status)))
            result = PyTuple_Pack(2, node,
                                  info.content == FRAGMA_CONTENT_NUMBERS ? Py_None : &tags->base);
    }
    Py_XDECREF((PyObject *)node);
    Py_XDECREF((PyObject *)tags);
    return result;
}

static PyObject *open_writer(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    const char *path, *format;
    PyObject *tags;
    int type;
    fragma_save_desc desc = {sizeof desc, .log = context_log};
    if (!PyArg_ParseTuple(given, "O!yzOiiippp", context_type, &context, &path, &format, &tags,
                          &type, &desc.quality, &desc.compression, &desc.lossless,
                          &desc.progressive, &desc.keep_metadata))
        return NULL;
    desc.type = (fragma_type)type;
    desc.user = context;
    desc.format = format ? fragma_format_from_name(format) : FRAGMA_FORMAT_AUTO;
    if (format && !desc.format)
        return PyErr_Format(PyExc_ValueError, "there is no format %s", format);
    desc.metadata = tags == Py_None ? NULL : handle_pointer(context, tags, KIND_METADATA);
    struct handle *handle = PyErr_Occurred() ? NULL : handle_create(context, KIND_WRITER);
    if (!handle || !context_enter(context)) {
        Py_XDECREF((PyObject *)handle);
        return NULL;
    }
    fragma_writer *writer = NULL;
    const fragma_status status = fragma_writer_open(path, &desc, &writer);
    handle->owned->pointer = writer;
    return handle_finish(handle, status);
}

static PyObject *create_output(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *object, *form;
    fragma_array_desc desc;
    int64_t shape[FRAGMA_MAX_RANK];
    if (!PyArg_ParseTuple(given, "O!OO", context_type, &context, &object, &form) ||
        !read_form(form, &desc, shape))
        return NULL;
    fragma_writer *writer = handle_pointer(context, object, KIND_WRITER);
    struct handle *handle = writer ? handle_create(context, KIND_NODE) : NULL;
    if (!handle || !context_enter(context)) {
        Py_XDECREF((PyObject *)handle);
        return NULL;
    }
    const fragma_status status =
        fragma_writer_create_array(writer, context->fragma, &desc, &handle->owned->array);
    return handle_finish(handle, handle_add_node(handle, status));
}

/* The writer is destroyed here, so that no traceback can keep its temporary file in being. */
static PyObject *close_writer(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *object, *node;
    if (!PyArg_ParseTuple(given, "O!OO", context_type, &context, &object, &node))
        return NULL;
    fragma_writer *writer = handle_pointer(context, object, KIND_WRITER);
    fragma_array *array = writer && node != Py_None ? handle_array(context, node) : NULL;
    if (PyErr_Occurred() || !context_enter(context))
        return NULL;
    fragma_status status = array ? fragma_writer_put(writer, array) : FRAGMA_OK;
    if (array && !status)
        status = fragma_writer_commit(writer);
    fragma_writer_destroy(writer);
    ((struct handle *)object)->owned->pointer = NULL;
    return context_leave(context, status) ? Py_NewRef(Py_None) : NULL;
}

PyMethodDef file_methods[] = {{"load", load, METH_VARARGS},
                              {"open_writer", open_writer, METH_VARARGS},
                              {"create_output", create_output, METH_VARARGS},
                              {"close_writer", close_writer, METH_VARARGS},
                              {0}};
