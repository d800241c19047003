/* Standard output and standard error. Any thread may call these: lines stay whole, and keep clear
 * of the progress bar. */
#ifndef CLI_CONSOLE_H
#define CLI_CONSOLE_H

#include "cli/common.h"

/* Chooses the least important messages that are shown. --quiet also hides progress. */
void console_configure(bool quiet, bool verbose);

/* Prints a result and a newline on standard output, at once. Errors: FRAGMA_ERROR_FILE. */
fragma_status print_line(const char *format, ...) FRAGMA_PRINTF(1, 2);

/* Tells the user something on standard error, unless --quiet. */
void print_notice(const char *format, ...) FRAGMA_PRINTF(1, 2);

/* Prints this thread's latest failure, which had this status. */
void print_failure(fragma_status status);

/* A fragma_log_callback. */
void console_log(void *user, fragma_log_level level, const char *message);

/* Whether standard error is a terminal that should show progress. */
bool console_shows_status(void);

/* Replaces the line at the foot of the terminal. "" removes it. */
void console_set_status(const char *line);

#endif
