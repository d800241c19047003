/* The line at the foot of the terminal. Any thread may erase it or end it. */
#ifndef CLI_STATUS_LINE_H
#define CLI_STATUS_LINE_H

/* Replaces the line. "" removes it. One thread at a time. */
void status_line_set(const char *line);

/* Leaves the cursor on an empty line. */
void status_line_erase(void);

/* Removes the line for good and prints `message`, without waiting for a thread or a terminal that
 * is stuck. A signal handler may call it. */
void status_line_end(const char *message);

#endif
