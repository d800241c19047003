/* run --describe: what shaders take and give, for people or as JSON. */
#ifndef CLI_RUN_DESCRIBE_H
#define CLI_RUN_DESCRIBE_H

#include "cli/run/program.h"

fragma_status run_describe(struct session *session, const struct run_settings *settings,
                           struct words shaders);

#endif
