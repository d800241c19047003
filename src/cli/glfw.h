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

#endif
