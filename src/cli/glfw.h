/* GLFW windows and their contexts. Main thread only. */
#ifndef CLI_GLFW_H
#define CLI_GLFW_H

#include "cli/values.h"

#include <fragma/context.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* Opens a hidden window with the newest context of that API, and makes the context current.
 * Errors: FRAGMA_ERROR_NO_DEVICE. */
fragma_status glfw_open_window(fragma_api api, struct extent extent, GLFWwindow **window);

void glfw_close_window(void *window);

/* The device that `option`, which is --device or NULL, or FRAGMA_DEVICE asks for; or NULL where any
 * will do. */
const char *glfw_named_device(const char *option);

/* A window gets the display's device and has no choice. This refuses it if another was named. */
fragma_status glfw_check_device(const char *option, const fragma_context *context);

#endif
