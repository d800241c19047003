/* A shader's text with includes expanded, and what it declares. No GL is called here. */
#ifndef GLSL_SOURCE_H
#define GLSL_SOURCE_H

#include "glsl/description.h"

/* Errors read "file:line: cause". */
fragma_status source_create(const struct source_desc *desc, const struct glsl_target *target,
                            struct source **source);
void source_destroy(struct source *source);

/* Fails with FRAGMA_ERROR_SHADER and the driver's compile or link log, rewritten to the user's
 * files and lines. */
fragma_status source_fail_with_log(const struct source *source, const char *log);

#endif
