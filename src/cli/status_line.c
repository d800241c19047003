#include "cli/status_line.h"

#include <poll.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static atomic_bool shown, ended;

static void write_error_stream(const char *text)
{
    (void)!write(STDERR_FILENO, text, strlen(text));
}

void status_line_set(const char *line)
{
    if (!ended && (atomic_exchange(&shown, *line != '\0') || *line))
        (void)fprintf(stderr, "\r%s\033[K", line);
}

void status_line_erase(void)
{
    if (atomic_exchange(&shown, false))
        write_error_stream("\r\033[K");
}

void status_line_end(const char *message)
{
    ended = true;
    struct pollfd stream = {.fd = STDERR_FILENO, .events = POLLOUT};
    if (poll(&stream, 1, 100) != 1)
        return;
    status_line_erase();
    write_error_stream(message);
}
