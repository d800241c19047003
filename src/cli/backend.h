/* Where the program's GL context comes from. */
#ifndef CLI_BACKEND_H
#define CLI_BACKEND_H

#include "cli/shared.h"

#include <fragma/context.h>

/* Creates a context as --backend says, on the main thread. `*window` receives a hidden window that
 * has to outlive the context, also after a failure, or else stays as it is. */
fragma_status backend_create_context(enum backend_kind backend, const fragma_context_desc *desc,
                                     fragma_context **context, void **window);

void backend_close_window(void *window);

#endif
