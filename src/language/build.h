#ifndef LANGUAGE_BUILD_H
#define LANGUAGE_BUILD_H

#include "language/program.h"

/* As fragma_expression_build(). After a failure the caller destroys the nodes that were made. */
fragma_status program_build(const struct program *program, fragma_context *context,
                            const fragma_eval_desc *desc, const char *const *names, int count,
                            fragma_node **nodes);

#endif
