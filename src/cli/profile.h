/* --profile: a trace in Chrome's JSON format, which Perfetto opens. Events go out as they come, so
 * a long run takes no more memory than a short one. */
#ifndef CLI_PROFILE_H
#define CLI_PROFILE_H

#include <fragma/context.h>
#include <fragma/io.h>

void profile_begin(fragma_sink *sink);
void profile_add(fragma_sink *sink, const fragma_event *event);

/* Adds the context's totals, and commits the sink. `context` is NULL where none was made.
 * Errors: FRAGMA_ERROR_FILE. */
fragma_status profile_end(fragma_sink *sink, const fragma_context *context);

#endif
