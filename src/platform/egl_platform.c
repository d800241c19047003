/* Headless contexts through EGL. */
#include "platform/platform.h"

#include "base/numbers.h"
#include "base/status.h"
#include "os/files.h"
#include "platform/egl.h"
#include "platform/glx.h"
#include "platform/gpus.h"

#include <stdlib.h>

#define INSTALL_ADVICE                                                                             \
    "install your GPU's driver, or Mesa to run on the CPU (Debian and Ubuntu: apt install "        \
    "libegl1 libegl-mesa0 libgl1-mesa-dri; Fedora: dnf install mesa-libEGL mesa-dri-drivers)"

struct binding {
    void *display, *draw, *read, *context;
};

struct egl_context {
    struct headless base;
    const struct egl *egl;
    const struct egl_device *device;
    struct binding own, host;
    struct glx host_glx;
};

/* A driver that does not fit into memory fails just as one that is not installed. Mesa's maps over
 * 200 MB of libraries. */
static fragma_status check_room_for_driver(void)
{
    void *volatile room = malloc((size_t)256 << 20);
    const bool fits = room != NULL;
    free(room);
    return fits ? FRAGMA_OK
                : FAIL(FRAGMA_ERROR_MEMORY,
                       "the host is out of memory, so the GL driver cannot start; "
                       "a limit such as ulimit -v may be too low");
}

static fragma_status load_egl(const struct egl **egl)
{
    *egl = egl_get();
    if (*egl)
        return FRAGMA_OK;
    TRY(check_room_for_driver());
    return FAIL(FRAGMA_ERROR_NO_DEVICE, "EGL is missing: " INSTALL_ADVICE);
}

static fragma_status count_devices(int *count)
{
    const struct egl *egl;
    *count = 0;
    TRY(load_egl(&egl));
    /* EGL that lists nothing may be a loader with no driver behind it. */
    if (!egl->devices[0].handle && !egl_open_display(egl, &egl->devices[0])) {
        TRY(check_room_for_driver());
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "EGL has no driver: " INSTALL_ADVICE);
    }
    *count = egl->device_count;
    return FRAGMA_OK;
}

static fragma_status open_display(struct egl_context *context, int index)
{
    context->own.display = egl_open_display(context->egl, context->device);
    if (context->own.display)
        return FRAGMA_OK;
    const char *node = context->device->render_node;
    if (node && os_denies_access(node))
        return FAIL(FRAGMA_ERROR_NO_DEVICE, GPU_DENIED, node);
    TRY(check_room_for_driver());
    if (context->device->handle && !context->device->software)
        return FAIL(FRAGMA_ERROR_NO_DEVICE,
                    "EGL cannot open %s: its driver is missing or does not start",
                    node ? node : "this GPU");
    return FAIL(FRAGMA_ERROR_NO_DEVICE, "EGL cannot open device %d: " INSTALL_ADVICE, index);
}

static void *choose_config(const struct egl_context *context, bool es, int32_t surface_type)
{
    const int32_t attributes[] = {EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE,
                                  es ? EGL_OPENGL_ES3_BIT : EGL_OPENGL_BIT, EGL_NONE};
    void *config = NULL;
    int32_t count = 0;
    context->egl->ChooseConfig(context->own.display, attributes, &config, 1, &count);
    return count ? config : NULL;
}

/* NVIDIA gives exactly the version asked for, so the newest is asked for first. `reset` names the
 * attribute for reset notification; EGL_NONE ends the list before it. */
static void *create_newest(const struct egl_context *context, void *config, bool es, int32_t reset)
{
    static const int32_t gl_versions[] = {46, 45, 44, 43, 42, 41, 40, 33, 0};
    static const int32_t es_versions[] = {32, 31, 30, 0};
    void *created = NULL;
    for (const int32_t *version = es ? es_versions : gl_versions; *version && !created; version++) {
        /* GLES has no profiles, so its list starts at the second pair. */
        const int32_t attributes[][2] = {
            {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
            {EGL_CONTEXT_MAJOR_VERSION, *version / 10},
            {EGL_CONTEXT_MINOR_VERSION, *version % 10},
            {reset, EGL_LOSE_CONTEXT_ON_RESET},
            {EGL_NONE, EGL_NONE}};
        created = context->egl->CreateContext(context->own.display, config, NULL, attributes[es]);
    }
    return created;
}

/* Drivers differ in which spelling of reset notification they take, and some take neither. */
static void *create_robust(const struct egl_context *context, void *config, bool es)
{
    static const int32_t resets[] = {EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                                     EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_NONE};
    const struct egl *egl = context->egl;
    const unsigned host_api = egl->QueryAPI();
    if (!egl->BindAPI(es ? EGL_OPENGL_ES_API : EGL_OPENGL_API))
        return NULL;
    void *created = NULL;
    for (size_t i = 0; i < COUNT_OF(resets) && !created; i++)
        created = create_newest(context, config, es, resets[i]);
    egl->BindAPI(host_api);
    return created;
}

static bool create_binding(struct egl_context *context, bool es)
{
    const struct egl *egl = context->egl;
    struct binding *own = &context->own;
    const char *extensions = egl->QueryString(own->display, EGL_EXTENSIONS);
    const bool surfaceless = egl_has_extension(extensions, "EGL_KHR_surfaceless_context");
    void *config = NULL;
    if (!surfaceless || !egl_has_extension(extensions, "EGL_KHR_no_config_context")) {
        config = choose_config(context, es, surfaceless ? 0 : EGL_PBUFFER_BIT);
        if (!config)
            return false;
    }
    if (!surfaceless) {
        static const int32_t size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
        own->draw = own->read = egl->CreatePbufferSurface(own->display, config, size);
        if (!own->draw)
            return false;
    }
    own->context = create_robust(context, config, es);
    return own->context != NULL;
}

static fragma_status open_binding(struct egl_context *context, int index, bool es)
{
    if (create_binding(context, es))
        return FRAGMA_OK;
    TRY(check_room_for_driver());
    return FAIL(FRAGMA_ERROR_NO_DEVICE, "device %d does not offer %s or newer", index,
                es ? "OpenGL ES 3.0" : "OpenGL 3.3");
}

static void destroy(struct headless *base)
{
    struct egl_context *context = (struct egl_context *)base;
    if (context->own.context)
        context->egl->DestroyContext(context->own.display, context->own.context);
    if (context->own.draw)
        context->egl->DestroySurface(context->own.display, context->own.draw);
    glx_forget(&context->host_glx);
    free(context);
}

static fragma_status create(int device, int index, bool es, struct headless **made)
{
    const struct egl *egl;
    TRY(load_egl(&egl));
    struct egl_context *context = calloc(1, sizeof *context);
    if (!context)
        return FAIL_MEMORY();
    const struct egl_device *chosen = &egl->devices[device];
    context->base = (struct headless){&egl_platform,
                                      chosen->card_node ? chosen->card_node : chosen->render_node};
    context->egl = egl;
    context->device = chosen;
    fragma_status status = open_display(context, index);
    if (status == FRAGMA_OK)
        status = open_binding(context, index, es);
    if (status != FRAGMA_OK) {
        destroy(&context->base);
        return status;
    }
    glx_find(&context->host_glx);
    *made = &context->base;
    return FRAGMA_OK;
}

static bool make_current(const struct egl *egl, const struct binding *binding)
{
    return egl->MakeCurrent(binding->display, binding->draw, binding->read, binding->context);
}

static void leave(struct headless *base)
{
    struct egl_context *context = (struct egl_context *)base;
    /* A host context that was destroyed while current is gone now. Ours must still let go. */
    if (!make_current(context->egl, &context->host))
        make_current(context->egl, &(struct binding){.display = context->own.display});
    glx_resume(&context->host_glx);
}

/* GL and GLES share one current context, so the thread's bound API can stay as it is. */
static fragma_status enter(struct headless *base)
{
    struct egl_context *context = (struct egl_context *)base;
    const struct egl *egl = context->egl;
    struct binding *host = &context->host;
    *host = (struct binding){.display = context->own.display, .context = egl->GetCurrentContext()};
    if (host->context) {
        host->display = egl->GetCurrentDisplay();
        host->draw = egl->GetCurrentSurface(EGL_DRAW);
        host->read = egl->GetCurrentSurface(EGL_READ);
    } else {
        glx_suspend(&context->host_glx);
    }
    if (make_current(egl, &context->own))
        return FRAGMA_OK;

    /* libglvnd refuses while a GLX context is current: the host may have loaded GLX lately. */
    const int32_t error = egl->GetError();
    glx_find(&context->host_glx);
    if (glx_suspend(&context->host_glx) && make_current(egl, &context->own))
        return FRAGMA_OK;
    leave(base);
    return FAIL(FRAGMA_ERROR_DRIVER,
                "EGL cannot make the context current (error 0x%X): is another thread using it, or "
                "was its display terminated?",
                (unsigned)error);
}

static fragma_gl_function load_function(const char *name)
{
    const struct egl *egl = egl_get();
    return egl ? egl->GetProcAddress(name) : NULL;
}

const struct platform egl_platform = {count_devices, create, destroy, enter, leave, load_function};
