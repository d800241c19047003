/* What only a program may touch: its arguments, its terminal, and the ways in which it ends. */
#ifndef OS_PROCESS_H
#define OS_PROCESS_H

#include <stdbool.h>
#include <stdio.h>

/* The first call of main(). Makes the arguments UTF-8 and the standard streams binary. Those that
 * are closed are occupied, as a file that took their number would get the messages too. */
void os_start_program(int *count, char ***arguments);

/* Writes and flushes a text, which a terminal shows in any script. Sets errno on failure. */
bool os_print(FILE *stream, const char *text);

/* Whether standard error is a terminal that takes escape sequences, and its width or else 0. */
bool os_errors_reach_terminal(void);
int os_terminal_columns(void);

/* Whether standard error can take a short text, now or within this time. */
bool os_errors_have_room(int ms);

/* Calls `end` on a thread of its own at Ctrl-C, a request to terminate or a hang-up. A closed pipe
 * and the limit on a file's size become write errors. Call it before any thread starts. False
 * where no thread can be had. */
bool os_catch_interrupts(void (*end)(void));

/* Calls `clean_up` when the program crashes, and says whether memory has run out. Once that returns
 * the crash goes its usual way. Call it before any thread starts. */
void os_catch_crashes(void (*clean_up)(bool out_of_memory));

/* Runs no handlers, which may wait for other threads. */
_Noreturn void os_exit_now(int code);

#endif
