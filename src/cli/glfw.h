/* GLFW windows and their contexts. Main thread only. */
#ifndef CLI_GLFW_H
#define CLI_GLFW_H

#include "cli/session.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* Opens a hidden window with the newest context of that API, and makes the context current. The
 * session closes it. Errors: FRAGMA_ERROR_NO_DEVICE. */
fragma_status glfw_open_window(struct session *session, fragma_api api, struct extent extent,
                               GLFWwindow **window);

/* The device that --device or FRAGMA_DEVICE asks for, or NULL where any will do. */
const char *glfw_named_device(const struct session *session);

/* A window gets the display's device and has no choice. This refuses it if another was named. */
fragma_status glfw_check_device(const struct session *session, const fragma_context *context);

#endif
