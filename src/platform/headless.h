/* Headless devices and contexts, through EGL or WGL. No GL is called here. */
#ifndef PLATFORM_HEADLESS_H
#define PLATFORM_HEADLESS_H

#include <fragma/gl.h>

#include <stdbool.h>

struct headless;

/* Loads the driver on first use. Devices that are probably GPUs come first, in a stable order.
 * Fails with FRAGMA_ERROR_NO_DEVICE and says what to install. */
fragma_status headless_device_count(int *count);

/* A GL 3.3+ core or GLES 3.0+ context, as new as the driver has and with reset notification where
 * it can be had. It is not left current. */
fragma_status headless_create(int device, bool es, struct headless **context);

/* The context must not be entered. Accepts NULL. Never terminates the display. */
void headless_destroy(struct headless *context);

/* Makes the context current on this thread, remembering the host's EGL, GLX or WGL binding, which
 * headless_leave() puts back. Not nested. */
fragma_status headless_enter(struct headless *context);
void headless_leave(struct headless *context);

/* It serves while the context is entered. */
fragma_gl_loader headless_loader(const struct headless *context);

/* The device's DRM node, such as "/dev/dri/card0", or NULL. */
const char *headless_drm_node(const struct headless *context);

#endif
