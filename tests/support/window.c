#include "support/window.h"

#include "support/testing.h"

#include <stdlib.h>

static void print_glfw_error(int code, const char *description)
{
    print_error("GLFW error 0x%X: %s\n", (unsigned)code, description);
}

GLFWwindow *open_window(bool es)
{
    glfwSetErrorCallback(print_glfw_error);
    assert_true(glfwInit());
    assert_int_equal(atexit(glfwTerminate), 0);
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_CLIENT_API, es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, es ? 0 : 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, es ? GLFW_OPENGL_ANY_PROFILE : GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window = glfwCreateWindow(16, 16, "test", NULL, NULL);
    assert_non_null(window);
    return window;
}
