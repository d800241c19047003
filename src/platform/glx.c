#include "platform/glx.h"

#include "os/system.h"

void glx_find(struct glx *glx)
{
    if (glx->library)
        return;
    void *library = os_open_library("libGLX.so.0", true);
    if (!library)
        library = os_open_library("libGL.so.1", true);
    if (!library)
        return;
    *glx = (struct glx){
        .library = library,
        .get_context = (void *(*)(void))os_find_function(library, "glXGetCurrentContext"),
        .get_display = (void *(*)(void))os_find_function(library, "glXGetCurrentDisplay"),
        .get_draw = (unsigned long (*)(void))os_find_function(library, "glXGetCurrentDrawable"),
        .get_read = (unsigned long (*)(void))os_find_function(library, "glXGetCurrentReadDrawable"),
        .make_current = (int (*)(void *, unsigned long, unsigned long, void *))os_find_function(
            library, "glXMakeContextCurrent"),
    };
    if (!glx->get_context || !glx->get_display || !glx->get_draw || !glx->get_read ||
        !glx->make_current)
        glx_forget(glx);
}

void glx_forget(struct glx *glx)
{
    if (glx->library)
        os_close_library(glx->library);
    *glx = (struct glx){0};
}

bool glx_suspend(struct glx *glx)
{
    void *context = glx->library ? glx->get_context() : NULL;
    if (!context)
        return false;
    glx->display = glx->get_display();
    glx->draw = glx->get_draw();
    glx->read = glx->get_read();
    if (!glx->make_current(glx->display, 0, 0, NULL))
        return false;
    glx->context = context;
    return true;
}

void glx_resume(struct glx *glx)
{
    if (glx->context)
        glx->make_current(glx->display, glx->draw, glx->read, glx->context);
    glx->context = NULL;
}
