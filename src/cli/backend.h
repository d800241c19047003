/* Where the program's GL context comes from. */
#ifndef CLI_BACKEND_H
#define CLI_BACKEND_H

#include "cli/session.h"

/* Creates a context as --backend says, on the main thread. What has to outlive the context goes to
 * session_defer(). */
fragma_status backend_create_context(struct session *session, const fragma_context_desc *desc,
                                     fragma_context **context);

#endif
