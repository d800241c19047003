/* The module fragma._native. It turns Python's values into the C API's, and keeps that API's rule
 * of one thread at a time. fragma/_native.pyi lists its functions. */
#ifndef PYTHON_NATIVE_H
#define PYTHON_NATIVE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <fragma/eval.h>
#include <fragma/fragma.h>
#include <fragma/io.h>

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Contexts ---- */

/* What a handle stands for. It outlasts the handle while another thread has the context. */
struct owned {
    struct owned *next;
    void *pointer;
    void (*destroy)(void *pointer);
    fragma_array *array; /* The one that a node reads, or NULL. */
};

/* Python's memory, which an array uses in place. */
struct loan {
    struct loan *next;
    struct context *context;
    Py_buffer buffer;
};

struct context {
    PyObject base;
    fragma_context *fragma;
    PyThread_type_lock lock;
    /* These two need the GIL. */
    unsigned long holder;
    struct owned *abandoned;
    /* The rest needs the lock. */
    PyThreadState *thread;
    struct loan *returned;
    double signals_checked; /* In seconds. */
    int32_t culprit;        /* The argument that a failure is blamed on, or -1. */
    char notices[2048];     /* A line each. */
};

extern PyTypeObject *context_type, *handle_type;
extern PyType_Spec context_spec, handle_spec;

/* Takes the context for this thread, and lets go of the GIL. False with an exception. */
bool context_enter(struct context *context);

/* The reverse. Raises the failure, or else the notices as warnings. False with an exception. */
bool context_leave(struct context *context, fragma_status status);

/* Destroys what a handle stood for, now or when the context is next free. */
void context_abandon(struct context *context, struct owned *owned);

/* A fragma_log_callback whose `user` is a context that this thread has entered. */
void context_log(void *user, fragma_log_level level, const char *message);

/* ---- Handles ---- */

struct handle {
    PyObject base;
    struct context *context;
    struct owned *owned;
};

enum kind { KIND_NODE, KIND_KERNEL, KIND_EFFECT, KIND_METADATA, KIND_WRITER };
enum { MOST_NODES = 32 }; /* Of one call. */

/* An empty handle, whose `owned` a call of the C API fills in. NULL with an exception. */
struct handle *handle_create(struct context *context, enum kind kind);

/* A list of empty handles of nodes, which `handles` points to as well. */
PyObject *handles_create(struct context *context, Py_ssize_t count, struct handle **handles);

bool handle_is(PyObject *object, enum kind kind);

/* What a handle of this kind and context owns, or NULL with an exception. The second form takes the
 * handle of a node that reads an array. */
void *handle_pointer(const struct context *context, PyObject *object, enum kind kind);
fragma_array *handle_array(const struct context *context, PyObject *object);

/* Gives a handle the node that reads its array, unless `status` is a failure. */
fragma_status handle_add_node(struct handle *handle, fragma_status status);

/* context_leave(), which then gives the handle, or drops it and gives NULL. */
PyObject *handle_finish(struct handle *handle, fragma_status status);

/* ---- Values ---- */

/* Memory for the length of one call. Its functions give NULL or false with an exception. */
struct scratch {
    struct scratch *next;
};

void *scratch_allocate(struct scratch *scratch, size_t count, size_t size);
void scratch_free(struct scratch *scratch);

/* A tuple of bytes, as a list that ends with NULL. */
const char **read_strings(struct scratch *scratch, PyObject *tuple);

/* A tuple of values, of which the last have the names in the tuple `names`. */
fragma_argument *read_arguments(struct scratch *scratch, const struct context *context,
                                PyObject *values, PyObject *names);

/* Reads (type, shape, alpha) into a descriptor, with `shape` for its sides. */
bool read_form(PyObject *form, fragma_array_desc *desc, int64_t shape[FRAGMA_MAX_RANK]);

/* Adds an item to a list, and drops the reference to it. After a failure the list is NULL. */
void list_take(PyObject **list, PyObject *item);

/* ---- The module's functions ---- */

extern PyMethodDef context_methods[], graph_methods[], shader_methods[], effect_methods[],
    file_methods[], fingerprint_methods[];

#endif
