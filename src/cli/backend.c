#include "cli/backend.h"

fragma_status backend_create_context(struct session *session, const fragma_context_desc *desc,
                                     fragma_context **context)
{
    if (session_options(session)->backend == BACKEND_GLFW)
        return FAIL(FRAGMA_ERROR_NO_DEVICE, "this build of fragma has no GLFW");
    return fragma_context_create(desc, context);
}
