/* A way of making headless contexts. headless.h has the contract of each function. */
#ifndef PLATFORM_PLATFORM_H
#define PLATFORM_PLATFORM_H

#include <fragma/gl.h>

#include <stdbool.h>

/* The first member of each platform's own context. */
struct headless {
    const struct platform *platform;
    const char *drm_node;
};

struct platform {
    fragma_status (*count_devices)(int *count);
    /* `device` counts within the platform, and `index` is what messages call it. */
    fragma_status (*create)(int device, int index, bool es, struct headless **context);
    void (*destroy)(struct headless *context);
    fragma_status (*enter)(struct headless *context);
    void (*leave)(struct headless *context);
    fragma_gl_loader load_function;
};

extern const struct platform egl_platform, wgl_platform;

#endif
