/* Ending the program from anywhere, at once, and leaving no temporary file. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include "cli/common.h"

/* Makes SIGINT, SIGTERM and SIGHUP end the program with EXIT_INTERRUPTED, and turns SIGPIPE and
 * SIGXFSZ into write errors. Call it before any thread starts. */
void interrupt_start(void);

/* A fragma_temporary_callback. Any thread. */
void interrupt_track(void *user, const char *path, int exists);

/* Removes the temporary files and exits. `message` may be NULL. Any thread. */
_Noreturn void exit_now(enum exit_code code, const char *message);

#endif
