/* Python objects that own something of a context, and keep that context alive. */
#include "native.h"

static void destroy_node(void *pointer)
{
    fragma_node_destroy(pointer);
}

static void destroy_kernel(void *pointer)
{
    fragma_kernel_destroy(pointer);
}

static void destroy_metadata(void *pointer)
{
    fragma_metadata_destroy(pointer);
}

static void destroy_writer(void *pointer)
{
    fragma_writer_destroy(pointer);
}

static void destroy_effect(void *pointer)
{
    fragma_effect_destroy(pointer);
}

static void (*const destroyers[])(void *) = {[KIND_NODE] = destroy_node,
                                             [KIND_KERNEL] = destroy_kernel,
                                             [KIND_EFFECT] = destroy_effect,
                                             [KIND_METADATA] = destroy_metadata,
                                             [KIND_WRITER] = destroy_writer};

static void deallocate(PyObject *object)
{
    const struct handle handle = *(struct handle *)object;
    PyObject_Free(object);
    context_abandon(handle.context, handle.owned);
    Py_DECREF((PyObject *)handle.context);
    Py_DECREF((PyObject *)handle_type);
}

static PyType_Slot slots[] = {{Py_tp_dealloc, deallocate}, {0}};
PyType_Spec handle_spec = {"fragma._native.Handle", sizeof(struct handle), 0,
                           Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};

struct handle *handle_create(struct context *context, enum kind kind)
{
    struct owned *owned = calloc(1, sizeof *owned);
    struct handle *handle =
        (struct handle *)(owned ? PyType_GenericAlloc(handle_type, 0) : PyErr_NoMemory());
    if (!owned || !handle) {
        free(owned);
        return NULL;
    }
    owned->destroy = destroyers[kind];
    handle->owned = owned;
    handle->context = (struct context *)Py_NewRef(&context->base);
    return handle;
}

PyObject *handles_create(struct context *context, Py_ssize_t count, struct handle **handles)
{
    if (count < 1 || count > MOST_NODES)
        return PyErr_Format(PyExc_ValueError, "there must be 1 to %d results", MOST_NODES);
    PyObject *list = PyList_New(0);
    for (Py_ssize_t i = 0; list && i < count; i++) {
        handles[i] = handle_create(context, KIND_NODE);
        list_take(&list, (PyObject *)handles[i]);
    }
    return list;
}

bool handle_is(PyObject *object, enum kind kind)
{
    return Py_IS_TYPE(object, handle_type) &&
           ((struct handle *)object)->owned->destroy == destroyers[kind];
}

void *handle_pointer(const struct context *context, PyObject *object, enum kind kind)
{
    const struct handle *handle = (struct handle *)object;
    /* Metadata never changes, and belongs to no context. */
    if (handle_is(object, kind) && (handle->context == context || kind == KIND_METADATA) &&
        handle->owned->pointer)
        return handle->owned->pointer;
    PyErr_SetString(PyExc_TypeError, "a handle is of the wrong kind, or of another context");
    return NULL;
}

fragma_array *handle_array(const struct context *context, PyObject *object)
{
    if (!handle_pointer(context, object, KIND_NODE))
        return NULL;
    fragma_array *array = ((struct handle *)object)->owned->array;
    if (!array)
        PyErr_SetString(PyExc_TypeError, "the node has not been computed");
    return array;
}

fragma_status handle_add_node(struct handle *handle, fragma_status status)
{
    fragma_node *node = NULL;
    if (!status)
        status = fragma_node_from_array(handle->owned->array, &node);
    handle->owned->pointer = node;
    return status;
}

PyObject *handle_finish(struct handle *handle, fragma_status status)
{
    if (context_leave(handle->context, status))
        return &handle->base;
    Py_DECREF((PyObject *)handle);
    return NULL;
}
