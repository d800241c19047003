/* Headless contexts on Windows. WGL has one device: the GPU that Windows gives this program. */
#include "platform/windows/wgl_platform.h"

#include "base/status.h"
#include "os/system.h"
#include "platform/platform.h"

#include <stdlib.h>

#define INSTALL_ADVICE                                                                             \
    "install your GPU's driver, or put Mesa's opengl32.dll beside the program to run on the CPU"

enum {
    WGL_CONTEXT_MAJOR_VERSION = 0x2091,
    WGL_CONTEXT_MINOR_VERSION = 0x2092,
    WGL_CONTEXT_PROFILE_MASK = 0x9126,
    WGL_CONTEXT_CORE_PROFILE_BIT = 1,
    WGL_CONTEXT_ES_PROFILE_BIT = 4,
    WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY = 0x8256,
    WGL_LOSE_CONTEXT_ON_RESET = 0x8252
};

#define WGL_FUNCTIONS(EACH)                                                                        \
    EACH(HGLRC, CreateContext, (HDC))                                                              \
    EACH(BOOL, DeleteContext, (HGLRC))                                                             \
    EACH(BOOL, MakeCurrent, (HDC, HGLRC))                                                          \
    EACH(HGLRC, GetCurrentContext, (void))                                                         \
    EACH(HDC, GetCurrentDC, (void))                                                                \
    EACH(PROC, GetProcAddress, (const char *))

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define DECLARE(result, name, parameters) result(WINAPI *name) parameters;
#define LOAD(result, name, parameters)                                                             \
    wgl.name = (result(WINAPI *) parameters)os_find_function(library, "wgl" #name);                \
    complete = complete && wgl.name;
/* NOLINTEND(bugprone-macro-parentheses) */

typedef HDC(WINAPI *get_surface_function)(void);
typedef BOOL(WINAPI *bind_function)(HDC, HDC, HGLRC);

/* Written once, under `once`. The library stays loaded, as drivers expect. */
static os_once_flag once = OS_ONCE_INITIALIZER;
static struct {
    void *library;
    WGL_FUNCTIONS(DECLARE)
} wgl;

/* What the host had current. `bind` is set only where it reads from a second surface. */
struct binding {
    HDC draw, read;
    HGLRC context;
    bind_function bind;
};

struct wgl_context {
    struct headless base;
    struct hidden_window window;
    HGLRC own;
    struct binding host;
};

static void load(void)
{
    void *library = os_open_library("opengl32.dll", false);
    bool complete = true;
    if (!library)
        return;
    WGL_FUNCTIONS(LOAD)
    wgl.library = complete ? library : NULL;
}

static fragma_status count_devices(int *count)
{
    os_once(&once, load);
    *count = wgl.library != NULL;
    return *count ? FRAGMA_OK : FAIL(FRAGMA_ERROR_NO_DEVICE, "OpenGL is missing: " INSTALL_ADVICE);
}

/* The driver has the newer functions and the library those of GL 1.1. Some drivers say that they
 * lack one with a small number or -1. */
static fragma_gl_function load_function(const char *name)
{
    const PROC function = wgl.GetProcAddress(name);
    return (uintptr_t)function + 1 > 4 ? (fragma_gl_function)function
                                       : os_find_function(wgl.library, name);
}

static struct binding current_binding(void)
{
    struct binding binding = {.draw = wgl.GetCurrentDC(), .context = wgl.GetCurrentContext()};
    const get_surface_function get_read =
        binding.context ? (get_surface_function)load_function("wglGetCurrentReadDCARB") : NULL;
    binding.read = get_read ? get_read() : binding.draw;
    if (binding.read != binding.draw)
        binding.bind = (bind_function)load_function("wglMakeContextCurrentARB");
    return binding;
}

/* If the host's context is gone by now, ours must still let go. */
static void restore(const struct binding *host)
{
    if (!wgl.MakeCurrent(host->draw, host->context))
        wgl.MakeCurrent(NULL, NULL);
    else if (host->bind)
        host->bind(host->draw, host->read, host->context);
}

/* NVIDIA gives exactly the version asked for, so the newest is asked for first. */
HGLRC wgl_create_newest(wgl_create_function create, HDC surface, bool es)
{
    static const int gl_versions[] = {46, 45, 44, 43, 42, 41, 40, 33, 0},
                     es_versions[] = {32, 31, 30, 0};
    HGLRC created = NULL;
    for (int robust = 1; robust >= 0; robust--)
        for (const int *version = es ? es_versions : gl_versions; *version && !created; version++) {
            const int attributes[][2] = {
                {WGL_CONTEXT_PROFILE_MASK,
                 es ? WGL_CONTEXT_ES_PROFILE_BIT : WGL_CONTEXT_CORE_PROFILE_BIT},
                {WGL_CONTEXT_MAJOR_VERSION, *version / 10},
                {WGL_CONTEXT_MINOR_VERSION, *version % 10},
                {robust ? WGL_CONTEXT_RESET_NOTIFICATION_STRATEGY : 0, WGL_LOSE_CONTEXT_ON_RESET},
                {0, 0}};
            created = create(surface, NULL, attributes[0]);
        }
    return created;
}

/* Only a context of the old kind can tell where the function for the new kind is. */
static HGLRC create_on(HDC surface, bool es)
{
    const PIXELFORMATDESCRIPTOR wanted = {.nSize = sizeof wanted,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL |
                                                     PFD_DOUBLEBUFFER,
                                          .iPixelType = PFD_TYPE_RGBA,
                                          .cColorBits = 24};
    const struct binding host = current_binding();
    const int format = ChoosePixelFormat(surface, &wanted);
    HGLRC old =
        format && SetPixelFormat(surface, format, &wanted) ? wgl.CreateContext(surface) : NULL;
    if (!old)
        return NULL;
    const wgl_create_function create =
        wgl.MakeCurrent(surface, old)
            ? (wgl_create_function)load_function("wglCreateContextAttribsARB")
            : NULL;
    HGLRC created = create ? wgl_create_newest(create, surface, es) : NULL;
    restore(&host);
    wgl.DeleteContext(old);
    return created;
}

static void destroy(struct headless *base)
{
    struct wgl_context *context = (struct wgl_context *)base;
    if (context->own)
        wgl.DeleteContext(context->own);
    hidden_window_close(&context->window);
    free(context);
}

static fragma_status create(int device, int index, bool es, struct headless **made)
{
    (void)device;
    struct wgl_context *context = calloc(1, sizeof *context);
    if (!context)
        return FAIL_MEMORY();
    context->base.platform = &wgl_platform;
    const bool has_window = hidden_window_open(&context->window);
    context->own = has_window ? create_on(context->window.surface, es) : NULL;
    if (context->own) {
        *made = &context->base;
        return FRAGMA_OK;
    }
    destroy(&context->base);
    if (!has_window)
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "OpenGL needs a desktop, and this process has none");
    return FAIL(FRAGMA_ERROR_NO_DEVICE, "device %d does not offer %s or newer: " INSTALL_ADVICE,
                index, es ? "OpenGL ES 3.0" : "OpenGL 3.3");
}

static fragma_status enter(struct headless *base)
{
    struct wgl_context *context = (struct wgl_context *)base;
    context->host = current_binding();
    if (wgl.MakeCurrent(context->window.surface, context->own))
        return FRAGMA_OK;
    const DWORD error = GetLastError();
    restore(&context->host);
    return FAIL(FRAGMA_ERROR_DRIVER,
                "WGL cannot make the context current (error 0x%lX): is another thread using it?",
                error);
}

static void leave(struct headless *base)
{
    restore(&((struct wgl_context *)base)->host);
}

const struct platform wgl_platform = {count_devices, create, destroy, enter, leave, load_function};
