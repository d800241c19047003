/* The part of EGL that fragma uses, loaded at run time so that neither building nor embedding
 * needs it. */
#ifndef PLATFORM_EGL_H
#define PLATFORM_EGL_H

#include <fragma/gl.h>

#include <stdbool.h>

#ifdef _WIN32
#define EGL_CALL __stdcall
#else
#define EGL_CALL
#endif

enum {
    EGL_PBUFFER_BIT = 0x1,
    EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT = 0x1,
    EGL_OPENGL_BIT = 0x8,
    EGL_OPENGL_ES3_BIT = 0x40,
    EGL_SURFACE_TYPE = 0x3033,
    EGL_NONE = 0x3038,
    EGL_RENDERABLE_TYPE = 0x3040,
    EGL_EXTENSIONS = 0x3055,
    EGL_HEIGHT = 0x3056,
    EGL_WIDTH = 0x3057,
    EGL_DRAW = 0x3059,
    EGL_READ = 0x305A,
    EGL_CONTEXT_MAJOR_VERSION = 0x3098,
    EGL_OPENGL_ES_API = 0x30A0,
    EGL_OPENGL_API = 0x30A2,
    EGL_CONTEXT_MINOR_VERSION = 0x30FB,
    EGL_CONTEXT_OPENGL_PROFILE_MASK = 0x30FD,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT = 0x3138,
    EGL_PLATFORM_DEVICE_EXT = 0x313F,
    EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY = 0x31BD,
    EGL_LOSE_CONTEXT_ON_RESET = 0x31BF,
    EGL_PLATFORM_SURFACELESS_MESA = 0x31DD,
    EGL_DRM_DEVICE_FILE_EXT = 0x3233,
    EGL_DRM_RENDER_NODE_FILE_EXT = 0x3377
};

/* Result, name and parameters. Displays, configs, contexts and surfaces are all pointers. */
#define EGL_FUNCTIONS(X)                                                                           \
    X(unsigned, BindAPI, (unsigned api))                                                           \
    X(unsigned, ChooseConfig, (void *, const int32_t *, void **, int32_t, int32_t *))              \
    X(void *, CreateContext, (void *display, void *config, void *share, const int32_t *))          \
    X(void *, CreatePbufferSurface, (void *display, void *config, const int32_t *))                \
    X(unsigned, DestroyContext, (void *display, void *context))                                    \
    X(unsigned, DestroySurface, (void *display, void *surface))                                    \
    X(void *, GetCurrentContext, (void))                                                           \
    X(void *, GetCurrentDisplay, (void))                                                           \
    X(void *, GetCurrentSurface, (int32_t which))                                                  \
    X(void *, GetDisplay, (void *native))                                                          \
    X(int32_t, GetError, (void))                                                                   \
    X(fragma_gl_function, GetProcAddress, (const char *name))                                      \
    X(unsigned, Initialize, (void *display, int32_t *major, int32_t *minor))                       \
    X(unsigned, MakeCurrent, (void *display, void *draw, void *read, void *context))               \
    X(unsigned, QueryAPI, (void))                                                                  \
    X(const char *, QueryString, (void *display, int32_t name))

/* These may be NULL. */
#define EGL_EXTENSION_FUNCTIONS(X)                                                                 \
    X(void *, GetPlatformDisplayEXT, (unsigned platform, void *native, const int32_t *))           \
    X(unsigned, QueryDevicesEXT, (int32_t most, void **devices, int32_t *count))                   \
    X(const char *, QueryDeviceStringEXT, (void *device, int32_t name))

/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define EGL_MEMBER(result, name, parameters) result(EGL_CALL *name) parameters;

enum { EGL_MOST_DEVICES = 64 };

struct egl_device {
    void *handle; /* NULL stands for whatever EGL picks, where it cannot enumerate. */
    bool software;
    const char *card_node, *render_node; /* Or NULL. */
};

struct egl {
    EGL_FUNCTIONS(EGL_MEMBER)
    EGL_EXTENSION_FUNCTIONS(EGL_MEMBER)
    bool has_surfaceless_platform;
    int device_count;
    struct egl_device devices[EGL_MOST_DEVICES];
};

/* Loads the library and lists its devices on first use. The result never changes, and is NULL
 * where there is no EGL. */
const struct egl *egl_get(void);

/* The device's initialised display, or NULL. It is shared with the whole process. */
void *egl_open_display(const struct egl *egl, const struct egl_device *device);

/* `list` may be NULL. */
bool egl_has_extension(const char *list, const char *name);

#endif
