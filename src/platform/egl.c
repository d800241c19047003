#include "platform/egl.h"

#include "os/system.h"
#include "os/threads.h"

#include <string.h>

#if defined(_WIN32)
#define LIBRARY_NAME "libEGL.dll"
#elif defined(__APPLE__)
#define LIBRARY_NAME "libEGL.dylib"
#elif defined(__ANDROID__)
#define LIBRARY_NAME "libEGL.so"
#else
#define LIBRARY_NAME "libEGL.so.1"
#endif

/* Written once, under `once`. The library stays loaded because its displays are never closed. */
static os_once_flag once = OS_ONCE_INITIALIZER;
static struct egl loaded;

bool egl_has_extension(const char *list, const char *name)
{
    const size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at += length)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    return false;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOAD(result, name, parameters)                                                             \
    egl->name = (result(EGL_CALL *) parameters)os_find_function(library, "egl" #name);             \
    complete = complete && egl->name;
#define LOAD_EXTENSION(result, name, parameters)                                                   \
    egl->name = (result(EGL_CALL *) parameters)egl->GetProcAddress("egl" #name);
/* NOLINTEND(bugprone-macro-parentheses) */

static bool load_functions(struct egl *egl, void *library)
{
    bool complete = true;
    EGL_FUNCTIONS(LOAD)
    if (complete) {
        EGL_EXTENSION_FUNCTIONS(LOAD_EXTENSION)
    }
    return complete;
}

static struct egl_device describe_device(const struct egl *egl, void *handle)
{
    const char *extensions = egl->QueryDeviceStringEXT(handle, EGL_EXTENSIONS);
    struct egl_device device = {
        .handle = handle, .software = egl_has_extension(extensions, "EGL_MESA_device_software")};
    if (egl_has_extension(extensions, "EGL_EXT_device_drm"))
        device.card_node = egl->QueryDeviceStringEXT(handle, EGL_DRM_DEVICE_FILE_EXT);
    if (egl_has_extension(extensions, "EGL_EXT_device_drm_render_node"))
        device.render_node = egl->QueryDeviceStringEXT(handle, EGL_DRM_RENDER_NODE_FILE_EXT);
    return device;
}

static void list_devices(struct egl *egl)
{
    void *handles[EGL_MOST_DEVICES];
    int32_t count = 0;
    if (!egl->QueryDevicesEXT || !egl->QueryDeviceStringEXT ||
        !egl->QueryDevicesEXT(EGL_MOST_DEVICES, handles, &count))
        return;
    for (int32_t i = 0; i < count; i++) {
        const struct egl_device device = describe_device(egl, handles[i]);
        int at = egl->device_count++;
        for (; at > 0 && !device.software && egl->devices[at - 1].software; at--)
            egl->devices[at] = egl->devices[at - 1];
        egl->devices[at] = device;
    }
}

static void load(void)
{
    struct egl *egl = &loaded;
    void *library = os_open_library(LIBRARY_NAME, false);
    if (!library || !load_functions(egl, library))
        return;
    if (egl->GetPlatformDisplayEXT) {
        const char *extensions = egl->QueryString(NULL, EGL_EXTENSIONS);
        egl->has_surfaceless_platform =
            egl_has_extension(extensions, "EGL_MESA_platform_surfaceless");
        if (egl_has_extension(extensions, "EGL_EXT_platform_device"))
            list_devices(egl);
    }
    if (egl->device_count == 0)
        egl->device_count = 1;
}

const struct egl *egl_get(void)
{
    os_once(&once, load);
    return loaded.device_count ? &loaded : NULL;
}

static void *initialised(const struct egl *egl, void *display)
{
    int32_t major, minor;
    return display && egl->Initialize(display, &major, &minor) ? display : NULL;
}

void *egl_open_display(const struct egl *egl, const struct egl_device *device)
{
    void *display = NULL;
    if (device->handle)
        display = initialised(
            egl, egl->GetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, device->handle, NULL));
    /* The fallbacks choose their own device, so they must not stand in for a named GPU. */
    if (device->handle && !device->software)
        return display;
    if (!display && egl->has_surfaceless_platform)
        display =
            initialised(egl, egl->GetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL));
    return display ? display : initialised(egl, egl->GetDisplay(NULL));
}
