/* Devices and contexts, and who may use them: threads, signal handlers and forked children. */
#include "native.h"

#include <time.h>

enum { SIGNAL_INTERVAL_MS = 50 };

/* A driver's threads and locks do not survive a fork, and it cannot be started a second time. */
static bool driver_started, driver_is_dead;

/* The thread that is ending the process, or 0. A driver must be idle when it is unloaded. */
static unsigned long exiting_thread;

/* Calls a function of fragma._errors, and drops the reference to its arguments. */
static bool report(const char *function, PyObject *arguments)
{
    PyObject *module = arguments ? PyImport_ImportModule("fragma._errors") : NULL;
    PyObject *callable = module ? PyObject_GetAttrString(module, function) : NULL;
    PyObject *result = callable ? PyObject_CallObject(callable, arguments) : NULL;
    const bool returned = result != NULL;
    Py_XDECREF(result);
    Py_XDECREF(callable);
    Py_XDECREF(module);
    Py_XDECREF(arguments);
    return returned;
}

static bool check(fragma_status status)
{
    return !status || report("fail", Py_BuildValue("iyi", status, fragma_last_error(), -1));
}

static bool thread_may_go_on(void)
{
    if (!exiting_thread || exiting_thread == PyThread_get_thread_ident())
        return true;
    PyErr_SetNone(PyExc_SystemExit);
    return false;
}

static bool use_driver(void)
{
    if (driver_is_dead)
        return check(fragma_fail(
            FRAGMA_ERROR_NO_DEVICE,
            "this process was forked after its parent had started the GL driver, which does not "
            "survive that; use multiprocessing.get_context(\"spawn\"), or fork before the first "
            "use of a device"));
    driver_started = true;
    return thread_may_go_on();
}

static void destroy_abandoned(struct context *context)
{
    while (context->abandoned) {
        struct owned *owned = context->abandoned;
        context->abandoned = owned->next;
        if (owned->pointer)
            owned->destroy(owned->pointer);
        fragma_array_destroy(owned->array);
        free(owned);
    }
}

static void give_back(struct loan *loans)
{
    while (loans) {
        struct loan *loan = loans;
        loans = loan->next;
        PyBuffer_Release(&loan->buffer);
        free(loan);
    }
}

/* Giving memory back can run any Python code, so that comes last. */
static void unlock(struct context *context)
{
    destroy_abandoned(context);
    struct loan *loans = context->returned;
    context->returned = NULL;
    context->holder = 0;
    PyThread_release_lock(context->lock);
    give_back(loans);
}

void context_abandon(struct context *context, struct owned *owned)
{
    owned->next = context->abandoned;
    context->abandoned = owned;
    if (!driver_is_dead && PyThread_acquire_lock(context->lock, NOWAIT_LOCK))
        unlock(context);
}

static double seconds_now(void)
{
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool wait_for_lock(struct context *context)
{
    for (bool locked = PyThread_acquire_lock(context->lock, NOWAIT_LOCK); !locked;) {
        if (PyErr_CheckSignals())
            return false;
        PyThreadState *thread = PyEval_SaveThread();
        locked = PyThread_acquire_lock_timed(context->lock, SIGNAL_INTERVAL_MS * 1000LL, 1) ==
                 PY_LOCK_ACQUIRED;
        PyEval_RestoreThread(thread);
    }
    return true;
}

bool context_enter(struct context *context)
{
    if (!use_driver())
        return false;
    if (context->holder == PyThread_get_thread_ident()) {
        PyErr_SetString(PyExc_RuntimeError,
                        "a signal handler cannot use the device whose work it has interrupted");
        return false;
    }
    if (!wait_for_lock(context))
        return false;
    if (!thread_may_go_on()) {
        unlock(context);
        return false;
    }
    context->holder = PyThread_get_thread_ident();
    context->signals_checked = seconds_now();
    context->culprit = -1;
    context->notices[0] = '\0';
    context->thread = PyEval_SaveThread();
    return true;
}

bool context_leave(struct context *context, fragma_status status)
{
    PyEval_RestoreThread(context->thread);
    const bool interrupted = PyErr_Occurred() != NULL;
    const bool speaks = !interrupted && (status || context->notices[0]);
    PyObject *arguments = !speaks ? NULL
                          : status
                              ? Py_BuildValue("iyi", status, fragma_last_error(), context->culprit)
                              : Py_BuildValue("(y)", context->notices);
    unlock(context);
    return speaks ? report(status ? "fail" : "warn", arguments) : !interrupted;
}

void context_log(void *user, fragma_log_level level, const char *message)
{
    struct context *context = user;
    const size_t used = strlen(context->notices);
    if (level != FRAGMA_LOG_DEBUG)
        (void)snprintf(context->notices + used, sizeof context->notices - used, "%s\n", message);
}

/* Runs Python's signal handlers between tiles. The exception of one cancels the work. */
static int check_signals(void *user, double fraction)
{
    (void)fraction;
    struct context *context = user;
    const double now = seconds_now();
    if (!context->holder || fabs(now - context->signals_checked) < SIGNAL_INTERVAL_MS * 1e-3)
        return 0;
    context->signals_checked = now;
    PyEval_RestoreThread(context->thread);
    const bool cancels = PyErr_Occurred() || PyErr_CheckSignals() || !thread_may_go_on();
    context->thread = PyEval_SaveThread();
    return cancels;
}

static void deallocate(PyObject *object)
{
    struct context *context = (struct context *)object;
    if (!driver_is_dead) {
        destroy_abandoned(context);
        fragma_context_destroy(context->fragma);
        give_back(context->returned);
    }
    if (context->lock && !driver_is_dead)
        PyThread_free_lock(context->lock);
    PyObject_Free(object);
    Py_DECREF((PyObject *)context_type);
}

static PyType_Slot slots[] = {{Py_tp_dealloc, deallocate}, {0}};
PyType_Spec context_spec = {"fragma._native.Context", sizeof(struct context), 0,
                            Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};

static PyObject *open_context(PyObject *module, PyObject *given)
{
    (void)module;
    fragma_context_desc desc = {sizeof desc, .log = context_log, .progress = check_signals};
    int api, style;
    long long memory;
    if (!PyArg_ParseTuple(given, "ziiLdi", &desc.device, &api, &desc.max_texture, &memory,
                          &desc.tile_ms, &style))
        return NULL;
    struct context *context = (struct context *)PyType_GenericAlloc(context_type, 0);
    if (!context)
        return NULL;
    desc.api = (fragma_api)api;
    desc.pass_style = (fragma_pass_style)style;
    desc.max_memory = (uint64_t)memory;
    desc.user = context;
    context->lock = PyThread_allocate_lock();
    if (context->lock && context_enter(context) &&
        context_leave(context, fragma_context_create(&desc, &context->fragma)))
        return &context->base;
    Py_DECREF((PyObject *)context);
    return PyErr_Occurred() ? NULL : PyErr_NoMemory();
}

static PyObject *count_devices(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    int32_t count = 0;
    return use_driver() && check(fragma_device_count(&count)) ? PyLong_FromLong(count) : NULL;
}

static PyObject *describe_device(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    fragma_device_info info = {sizeof info};
    if (!PyArg_ParseTuple(given, "O!", context_type, &context) || !context_enter(context) ||
        !context_leave(context, fragma_context_get_info(context->fragma, &info)))
        return NULL;
    return Py_BuildValue("isssiKs", info.index, info.name,
                         info.kind == FRAGMA_DEVICE_GPU ? "gpu" : "software",
                         info.api == FRAGMA_API_GLES ? "gles" : "gl", info.max_texture,
                         (unsigned long long)info.memory_bytes, info.gl_version);
}

static PyObject *get_counters(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    fragma_counters counters = {sizeof counters};
    if (!PyArg_ParseTuple(given, "O!", context_type, &context) || !context_enter(context) ||
        !context_leave(context, fragma_context_get_counters(context->fragma, &counters)))
        return NULL;
#define FIELD(name) #name, (unsigned long long)counters.name
    return Py_BuildValue("{sKsKsKsKsKsKsKsKsKsKsK}", FIELD(tiles), FIELD(pages), FIELD(resets),
                         FIELD(programs_compiled), FIELD(device_bytes), FIELD(peak_device_bytes),
                         FIELD(uploaded_bytes), FIELD(downloaded_bytes), FIELD(passes_drawn),
                         FIELD(passes_in_place), FIELD(passes_dispatched));
#undef FIELD
}

static PyObject *note_fork(PyObject *module, PyObject *unused)
{
    (void)module, (void)unused;
    driver_is_dead = driver_started;
    return Py_NewRef(Py_None);
}

static PyObject *note_exit(PyObject *module, PyObject *given)
{
    (void)module;
    struct context *context;
    if (!PyArg_ParseTuple(given, "O!", context_type, &context))
        return NULL;
    exiting_thread = PyThread_get_thread_ident();
    if (!driver_is_dead && !(context_enter(context) && context_leave(context, FRAGMA_OK)))
        return NULL;
    return Py_NewRef(Py_None);
}

PyMethodDef context_methods[] = {{"open_context", open_context, METH_VARARGS},
                                 {"count_devices", count_devices, METH_NOARGS},
                                 {"describe_device", describe_device, METH_VARARGS},
                                 {"get_counters", get_counters, METH_VARARGS},
                                 {"note_fork", note_fork, METH_NOARGS},
                                 {"note_exit", note_exit, METH_VARARGS},
                                 {0}};
