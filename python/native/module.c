#include "native.h"

PyTypeObject *context_type, *handle_type;

static bool add_type(PyObject *module, PyType_Spec *spec, PyTypeObject **type)
{
    *type = (PyTypeObject *)PyType_FromSpec(spec);
    return *type && !PyModule_AddType(module, *type);
}

/* NOLINTNEXTLINE(readability-identifier-naming): Python chooses the name. */
PyMODINIT_FUNC PyInit__native(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "fragma._native", .m_size = -1};
    PyMethodDef *const tables[] = {
        context_methods,     graph_methods, shader_methods, effect_methods, file_methods,
        fingerprint_methods, NULL};
    PyObject *module = PyModule_Create(&definition);
    bool fine = module && add_type(module, &context_spec, &context_type) &&
                add_type(module, &handle_spec, &handle_type) &&
                !PyModule_AddStringConstant(module, "version", fragma_version());
    for (PyMethodDef *const *table = tables; fine && *table; table++)
        fine = !PyModule_AddFunctions(module, *table);
    if (!fine)
        Py_CLEAR(module);
    return module;
}
