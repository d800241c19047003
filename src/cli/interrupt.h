/* Ending the program from anywhere, at once, and leaving no temporary file. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include "cli/common.h"

/* Makes SIGINT, SIGTERM and SIGHUP end the program with EXIT_INTERRUPTED, and turns SIGPIPE and
 * SIGXFSZ into write errors. Call it before any thread starts. */
void interrupt_start(void);

/* Removes a file, or a folder of files. Returns whether it did, and sets errno otherwise. */
bool remove_temporary(const char *path);

/* A fragma_temporary_callback, which also takes a folder of files. Any thread. */
void interrupt_track(void *user, const char *path, int exists);

/* Removes the temporary files and exits. `message` may be NULL. Any thread. */
_Noreturn void exit_now(enum exit_code code, const char *message);

#endif
