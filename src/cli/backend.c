#include "cli/backend.h"

#if FRAGMA_USE_GLFW

#include "cli/console.h"
#include "cli/glfw.h"

#include <fragma/gl.h>

#include <stdlib.h>

static fragma_status create_in_window(const fragma_context_desc *desc, fragma_context **context,
                                      void **window)
{
    GLFWwindow *opened;
    TRY(glfw_open_window(desc->api, (struct extent){16, 16}, &opened));
    *window = opened;
    /* Nothing else draws in this context. */
    TRY(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = glfwGetProcAddress, .skip_restore = 1),
                             desc, context));
    const fragma_status status = glfw_check_device(desc->device, *context);
    if (status != FRAGMA_OK) {
        fragma_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

/* A device that was named, and that EGL knows of, must not be swapped for the window's. */
static bool may_fall_back(const fragma_context_desc *desc)
{
    int32_t count;
    return !glfw_named_device(desc->device) || fragma_device_count(&count) != FRAGMA_OK;
}

fragma_status backend_create_context(enum backend_kind backend, const fragma_context_desc *desc,
                                     fragma_context **context, void **window)
{
    if (backend == BACKEND_GLFW)
        return create_in_window(desc, context, window);
    fragma_status status = fragma_context_create(desc, context);
    if (status != FRAGMA_ERROR_NO_DEVICE || backend == BACKEND_EGL)
        return status;

    /* If the window fails too, EGL's message is the one that says what to install. */
    char *egl_failure = format_text("%s", fragma_last_error());
    console_log(NULL, FRAGMA_LOG_DEBUG, egl_failure);
    if (may_fall_back(desc)) {
        status = create_in_window(desc, context, window);
        if (status != FRAGMA_OK)
            console_log(NULL, FRAGMA_LOG_DEBUG, fragma_last_error());
    }
    if (status == FRAGMA_ERROR_NO_DEVICE)
        fragma_fail(status, "%s", egl_failure);
    free(egl_failure);
    return status;
}

void backend_close_window(void *window)
{
    glfw_close_window(window);
}

#else

fragma_status backend_create_context(enum backend_kind backend, const fragma_context_desc *desc,
                                     fragma_context **context, void **window)
{
    (void)window;
    if (backend == BACKEND_GLFW)
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "this build of fragma has no GLFW");
    return fragma_context_create(desc, context);
}

void backend_close_window(void *window)
{
    (void)window;
}

#endif
