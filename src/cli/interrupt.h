/* Ending the program from anywhere, at once, and leaving no temporary file. */
#ifndef CLI_INTERRUPT_H
#define CLI_INTERRUPT_H

#include "cli/exit_code.h"

#include <stdbool.h>

/* Makes Ctrl-C and its like end the program with EXIT_INTERRUPTED. A crash then leaves no temporary
 * file either, and is reported as a lack of memory where that is so. Call it before any thread
 * starts. */
void interrupt_start(void);

/* Between these two such a signal waits, so that a few quick steps are all taken or none. */
void interrupt_hold(void);
void interrupt_allow(void);

/* Removes a file, or a folder of files. Returns whether it did, and sets errno otherwise. */
bool remove_temporary(const char *path);

/* A fragma_temporary_callback, which also takes a folder of files. Any thread. */
void interrupt_track(void *user, const char *path, int exists);

/* Removes the temporary files, and lets no further one begin. The program has to end next. */
void remove_temporaries(void);

/* Remove the temporary files, say why, and exit with EXIT_DEVICE. Any thread. */
_Noreturn void exit_out_of_memory(void);
_Noreturn void exit_out_of_threads(void);

#endif
