#include "cli/status_line.h"

#include "os/descriptor.h"
#include "os/process.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static atomic_bool shown, ended;

static void write_error_stream(const char *text)
{
    (void)os_write(OS_ERRORS, CURRENT_OFFSET, text, strlen(text));
}

void status_line_set(const char *line)
{
    if (ended || !(atomic_exchange(&shown, *line != '\0') || *line))
        return;
    char text[1024];
    (void)snprintf(text, sizeof text, "\r%.1000s\033[K", line);
    (void)os_print(stderr, text);
}

void status_line_erase(void)
{
    if (atomic_exchange(&shown, false))
        write_error_stream("\r\033[K");
}

void status_line_end(const char *message)
{
    ended = true;
    if (!os_errors_have_room(100))
        return;
    status_line_erase();
    write_error_stream(message);
}
