/* Drivers crash where they run out of memory. */
#ifndef CLI_CRASH_H
#define CLI_CRASH_H

/* From now on a crash leaves no temporary file, and is reported as a lack of memory where that is
 * so. Call it before any thread starts. */
void crash_guard_start(void);

#endif
