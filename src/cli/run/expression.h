/* The kernel of -e. */
#ifndef CLI_RUN_EXPRESSION_H
#define CLI_RUN_EXPRESSION_H

#include "cli/run/inputs.h"

#include <fragma/kernel.h>

/* Its inputs are declared in the order of `files`. `desc` gives defines and include folders. */
fragma_status run_expression_compile(const struct run_settings *settings,
                                     const struct run_inputs *files, fragma_kernel_desc desc,
                                     fragma_kernel **kernel);

#endif
