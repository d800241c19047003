/* Kernels and mpv shaders. */
#include "native.h"

#include <fragma/mpv.h>

static PyObject *create_kernel(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *defines, *folders, *result = NULL;
    fragma_kernel_desc desc = {sizeof desc};
    if (!PyArg_ParseTuple(given, "O!yyOO", context_type, &context, &desc.path, &desc.source,
                          &defines, &folders))
        return NULL;
    struct scratch scratch = {0};
    desc.defines = read_strings(&scratch, defines);
    desc.include_dirs = desc.defines ? read_strings(&scratch, folders) : NULL;
    struct handle *handle = desc.include_dirs ? handle_create(context, KIND_KERNEL) : NULL;
    if (handle && context_enter(context)) {
        fragma_kernel *kernel = NULL;
        const fragma_status status = fragma_kernel_create(context->fragma, &desc, &kernel);
        handle->owned->pointer = kernel;
        result = handle_finish(handle, status);
    } else {
        Py_XDECREF((PyObject *)handle);
    }
    scratch_free(&scratch);
    return result;
}

static PyObject *set_sampling(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *object;
    const char *input;
    int filtering, border;
    if (!PyArg_ParseTuple(given, "O!Osii", context_type, &context, &object, &input, &filtering,
                          &border))
        return NULL;
    fragma_kernel *kernel = handle_pointer(context, object, KIND_KERNEL);
    const fragma_sampling_desc *desc = FRAGMA_DESC(
        sampling, .filtering = (fragma_filtering)filtering, .border = (fragma_border)border);
    return kernel && context_enter(context) &&
                   context_leave(context, fragma_kernel_set_sampling(kernel, input, desc))
               ? Py_NewRef(Py_None)
               : NULL;
}

static PyObject *list_variables(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *object;
    int role;
    if (!PyArg_ParseTuple(given, "O!Oi", context_type, &context, &object, &role))
        return NULL;
    /* No other thread knows the kernel yet, and this reads nothing else. */
    const fragma_kernel *kernel = handle_pointer(context, object, KIND_KERNEL);
    PyObject *list = kernel ? PyList_New(0) : NULL;
    fragma_variable found = {sizeof found};
    for (int32_t i = 0; list && i < fragma_kernel_variable_count(kernel, (fragma_role)role) &&
                        !fragma_kernel_get_variable(kernel, (fragma_role)role, i, &found);
         i++)
        list_take(&list, Py_BuildValue("ysiiii", found.name, found.glsl_type, found.type,
                                       found.components, found.reach, found.border));
    return list;
}

static bool read_filter(const char *name, fragma_filter *filter)
{
    for (*filter = FRAGMA_FILTER_NEAREST; fragma_filter_name(*filter); (*filter)++)
        if (!strcmp(fragma_filter_name(*filter), name))
            return true;
    PyErr_Format(PyExc_ValueError, "there is no filter %s", name);
    return false;
}

static fragma_mpv_shader *read_shaders(struct scratch *scratch, PyObject *tuple)
{
    const char **paths = read_strings(scratch, tuple);
    fragma_mpv_shader *shaders =
        paths ? scratch_allocate(scratch, (size_t)PyTuple_Size(tuple) + 1, sizeof *shaders) : NULL;
    for (size_t i = 0; shaders && paths[i]; i++)
        shaders[i].path = paths[i];
    return shaders;
}

static PyObject *resize_with_mpv(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    PyObject *node, *paths, *parameters, *result = NULL;
    const char *filter;
    fragma_mpv_desc desc = {sizeof desc};
    fragma_resize_desc resize = {sizeof resize};
    fragma_mpv_frame_desc frame = {sizeof frame};
    if (!PyArg_ParseTuple(given, "O!OOO(iidpsp)i", context_type, &context, &node, &paths,
                          &parameters, &resize.width, &resize.height, &resize.scale, &resize.fit,
                          &filter, &resize.linear, &frame.reach) ||
        !read_filter(filter, &resize.filter))
        return NULL;
    struct scratch scratch = {0};
    fragma_array *array = handle_array(context, node);
    desc.shaders = array ? read_shaders(&scratch, paths) : NULL;
    desc.params = desc.shaders ? read_strings(&scratch, parameters) : NULL;
    struct handle *handle = desc.params ? handle_create(context, KIND_NODE) : NULL;
    if (handle && context_enter(context)) {
        fragma_mpv *mpv;
        fragma_status status = fragma_mpv_create(&desc, &mpv);
        if (!status)
            status = fragma_mpv_resize(mpv, array, &resize, &frame, &handle->owned->array);
        fragma_mpv_destroy(mpv);
        result = handle_finish(handle, handle_add_node(handle, status));
    } else {
        Py_XDECREF((PyObject *)handle);
    }
    scratch_free(&scratch);
    return result;
}

PyMethodDef shader_methods[] = {{"create_kernel", create_kernel, METH_VARARGS},
                                {"set_sampling", set_sampling, METH_VARARGS},
                                {"list_variables", list_variables, METH_VARARGS},
                                {"resize_with_mpv", resize_with_mpv, METH_VARARGS},
                                {0}};
