/* The progress bar, shown on a terminal once work has taken a moment. Main thread only. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

#include "cli/common.h"

/* Says that the jobs that follow belong to part `done` + 1 of `total` files, frames or tests. A
 * total of 0 is unknown. `unit` is a static plural. Without this, the bar shows the running job. */
void progress_count(int64_t done, int64_t total, const char *unit);

/* Puts a word in place of a single job's bar, for work that follows it. */
void progress_follow(const char *activity);

/* A fragma_progress_callback. */
int progress_report(void *user, double fraction);

#endif
