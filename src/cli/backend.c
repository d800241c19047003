#include "cli/backend.h"

#if FRAGMA_USE_GLFW

#include "cli/console.h"
#include "cli/glfw.h"

#include <stdlib.h>

static fragma_status create_in_window(struct session *session, const fragma_context_desc *desc,
                                      fragma_context **context)
{
    GLFWwindow *window;
    TRY(glfw_open_window(session, desc->api, (struct extent){16, 16}, &window));
    /* Nothing else draws in this context. */
    TRY(fragma_context_adopt(FRAGMA_DESC(adopt, .loader = glfwGetProcAddress, .skip_restore = 1),
                             desc, context));
    const fragma_status status = glfw_check_device(session, *context);
    if (status != FRAGMA_OK) {
        fragma_context_destroy(*context);
        *context = NULL;
    }
    return status;
}

/* A device that was named, and that EGL knows of, must not be swapped for the window's. */
static bool may_fall_back(const struct session *session)
{
    int32_t count;
    return !glfw_named_device(session) || fragma_device_count(&count) != FRAGMA_OK;
}

fragma_status backend_create_context(struct session *session, const fragma_context_desc *desc,
                                     fragma_context **context)
{
    const int backend = session_options(session)->backend;
    if (backend == BACKEND_GLFW)
        return create_in_window(session, desc, context);
    fragma_status status = fragma_context_create(desc, context);
    if (status != FRAGMA_ERROR_NO_DEVICE || backend == BACKEND_EGL)
        return status;

    /* If the window fails too, EGL's message is the one that says what to install. */
    char *egl_failure = format_text("%s", fragma_last_error());
    console_log(NULL, FRAGMA_LOG_DEBUG, egl_failure);
    if (may_fall_back(session)) {
        status = create_in_window(session, desc, context);
        if (status != FRAGMA_OK)
            console_log(NULL, FRAGMA_LOG_DEBUG, fragma_last_error());
    }
    if (status == FRAGMA_ERROR_NO_DEVICE)
        fragma_fail(status, "%s", egl_failure);
    free(egl_failure);
    return status;
}

#else

fragma_status backend_create_context(struct session *session, const fragma_context_desc *desc,
                                     fragma_context **context)
{
    if (session_options(session)->backend == BACKEND_GLFW)
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "this build of fragma has no GLFW");
    return fragma_context_create(desc, context);
}

#endif
