#include "cli/glfw.h"

#include "os/strings.h"

#include <stdlib.h>
#include <string.h>

/* GLFW is left to end with the process. Terminating it would unload the driver, and a leak checker
 * would then report all that the driver's globals point to. */
void glfw_close_window(void *window)
{
    glfwDestroyWindow(window);
}

static fragma_status fail_glfw(const char *what)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    return FAIL(FRAGMA_ERROR_NO_DEVICE, "GLFW cannot %s: %s", what,
                cause ? cause : "no reason given");
}

/* Some drivers give exactly the version asked for, and some refuse reset notification. */
static GLFWwindow *create_newest(bool es, struct extent extent)
{
    static const int gl_versions[] = {46, 45, 41, 33, 0}, es_versions[] = {32, 31, 30, 0};
    static const int resets[] = {GLFW_LOSE_CONTEXT_ON_RESET, GLFW_NO_ROBUSTNESS};
    glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHint(GLFW_CLIENT_API, es ? GLFW_OPENGL_ES_API : GLFW_OPENGL_API);
    glfwWindowHint(GLFW_OPENGL_PROFILE, es ? GLFW_OPENGL_ANY_PROFILE : GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, !es);
    GLFWwindow *window = NULL;
    for (size_t i = 0; i < COUNT_OF(resets); i++) {
        for (const int *version = es ? es_versions : gl_versions; *version && !window; version++) {
            glfwWindowHint(GLFW_CONTEXT_ROBUSTNESS, resets[i]);
            glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, *version / 10);
            glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, *version % 10);
            window = glfwCreateWindow(extent.width, extent.height, "fragma", NULL, NULL);
        }
    }
    return window;
}

fragma_status glfw_open_window(fragma_api api, struct extent extent, GLFWwindow **window)
{
    *window = NULL;
    glfwInitHint(GLFW_COCOA_CHDIR_RESOURCES, GLFW_FALSE);
    if (!glfwInit())
        return fail_glfw("open a display");
    *window = create_newest(api == FRAGMA_API_GLES, extent);
    if (!*window && api == FRAGMA_API_AUTO)
        *window = create_newest(true, extent);
    if (!*window)
        return fail_glfw("get OpenGL 3.3 or OpenGL ES 3.0");
    glfwMakeContextCurrent(*window);
    return FRAGMA_OK;
}

const char *glfw_named_device(const char *option)
{
    const char *name = option ? option : getenv("FRAGMA_DEVICE");
    return name && *name && strcmp(name, "auto") != 0 ? name : NULL;
}

static bool is_named(const fragma_device_info *device, const char *name)
{
    if (strcmp(name, "software") == 0)
        return device->kind == FRAGMA_DEVICE_SOFTWARE;
    if (name[strspn(name, "0123456789")] == '\0')
        return strcmp(name, "0") == 0;
    for (const char *rest = device->name; *rest; rest++)
        if (strncasecmp(rest, name, strlen(name)) == 0)
            return true;
    return false;
}

fragma_status glfw_check_device(const char *option, const fragma_context *context)
{
    const char *name = glfw_named_device(option);
    fragma_device_info device = {.size = sizeof device};
    TRY(fragma_context_get_info(context, &device));
    if (name && !is_named(&device, name))
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "there is no device '%s': a window has only 0, %s",
                    name, device.name);
    return FRAGMA_OK;
}
