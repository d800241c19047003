/* A libEGL that lists one GPU which cannot be opened, and is otherwise the real one at REAL_EGL. */
#include "platform/egl.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static struct egl real;
static int gpu; /* Its address is the device's handle. */

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define LOAD(result, name, parameters) *(void **)&real.name = dlsym(library, "egl" #name);
#define LOAD_EXTENSION(result, name, parameters)                                                   \
    real.name = (result(*) parameters)real.GetProcAddress("egl" #name);
/* NOLINTEND(bugprone-macro-parentheses) */

__attribute__((constructor)) static void load(void)
{
    void *library = dlopen(getenv("REAL_EGL"), RTLD_NOW);
    EGL_FUNCTIONS(LOAD)
    EGL_EXTENSION_FUNCTIONS(LOAD_EXTENSION)
}

static unsigned query_devices(int32_t most, void **devices, int32_t *count)
{
    const unsigned succeeded = real.QueryDevicesEXT(most - 1, devices + 1, count);
    devices[0] = &gpu;
    ++*count;
    return succeeded;
}

static const char *query_string(void *device, int32_t name)
{
    if (device != &gpu)
        return real.QueryDeviceStringEXT(device, name);
    return name == EGL_EXTENSIONS ? "EGL_EXT_device_drm_render_node" : "no/such/renderD128";
}

static void *get_display(unsigned platform, void *native, const int32_t *attributes)
{
    return native == &gpu ? NULL : real.GetPlatformDisplayEXT(platform, native, attributes);
}

static fragma_gl_function get_address(const char *name)
{
    if (strcmp(name, "eglQueryDevicesEXT") == 0)
        return (fragma_gl_function)query_devices;
    if (strcmp(name, "eglQueryDeviceStringEXT") == 0)
        return (fragma_gl_function)query_string;
    if (strcmp(name, "eglGetPlatformDisplayEXT") == 0)
        return (fragma_gl_function)get_display;
    return real.GetProcAddress(name);
}

/* Each export is resolved when dlsym() asks for it, which is after load(). */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EXPORT(result, name, parameters)                                                           \
    __attribute__((used)) static fragma_gl_function resolve_##name(void)                           \
    {                                                                                              \
        return strcmp(#name, "GetProcAddress") ? (fragma_gl_function)real.name                     \
                                               : (fragma_gl_function)get_address;                  \
    }                                                                                              \
    void egl##name(void) __attribute__((ifunc("resolve_" #name)));
/* NOLINTEND(bugprone-macro-parentheses) */
EGL_FUNCTIONS(EXPORT)
