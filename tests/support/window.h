#ifndef SUPPORT_WINDOW_H
#define SUPPORT_WINDOW_H

#include <stdbool.h>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

/* A hidden window with a GL 3.3+ core or GLES 3.0+ context, not yet current. Fails the test where
 * there is none. GLFW is terminated when the process ends. */
GLFWwindow *open_window(bool es);

#endif
