#include "platform/current.h"

#include "base/numbers.h"
#include "os/system.h"

void current_find(struct current *current)
{
    static const char *const getters[][2] = {
        {"libEGL.so.1", "eglGetCurrentContext"},
        {"libGLX.so.0", "glXGetCurrentContext"},
        {"libGL.so.1", "glXGetCurrentContext"},
        {"libEGL.so", "eglGetCurrentContext"},
        {"libEGL.dll", "eglGetCurrentContext"},
        {"opengl32.dll", "wglGetCurrentContext"},
        {"/System/Library/Frameworks/OpenGL.framework/OpenGL", "CGLGetCurrentContext"}};
    for (size_t i = 0; i < COUNT_OF(getters) && !current->context; i++) {
        current->library = os_open_library(getters[i][0], true);
        if (current->library)
            current->get = (void *(*)(void))os_find_function(current->library, getters[i][1]);
        current->context = current->get ? current->get() : NULL;
        if (!current->context)
            current_forget(current);
    }
}

void current_forget(struct current *current)
{
    if (current->library)
        os_close_library(current->library);
    *current = (struct current){0};
}

bool current_may_be_same(const struct current *current)
{
    return !current->context || current->get() == current->context;
}
