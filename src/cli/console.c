#include "cli/console.h"

#include "cli/advice.h"
#include "cli/status_line.h"
#include "os/process.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    os_lock lock;
    fragma_log_level shown_level;
    bool is_terminal;
    char latest_log[512];
} console = {.lock = OS_LOCK_INITIALIZER, .shown_level = FRAGMA_LOG_NOTICE};

void console_configure(bool quiet, bool verbose)
{
    const char *terminal = getenv("TERM");
    console.shown_level = quiet     ? FRAGMA_LOG_WARNING
                          : verbose ? FRAGMA_LOG_DEBUG
                                    : FRAGMA_LOG_NOTICE;
    console.is_terminal =
        os_errors_reach_terminal() && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool console_shows_status(void)
{
    return console.is_terminal && console.shown_level >= FRAGMA_LOG_NOTICE;
}

/* Takes the lock, and leaves the cursor on an empty line. */
static void begin_output(void)
{
    os_lock_take(&console.lock);
    status_line_erase();
}

static void end_output(void)
{
    os_lock_release(&console.lock);
}

void console_set_status(const char *line)
{
    os_lock_take(&console.lock);
    status_line_set(line);
    os_lock_release(&console.lock);
}

fragma_status print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = format_text_list(format, arguments);
    va_end(arguments);
    append_text(&line, "\n");
    begin_output();
    const int error = os_print(stdout, line) ? 0 : errno;
    end_output();
    free(line);
    return error ? FAIL(FRAGMA_ERROR_FILE, "standard output: %s", strerror(error)) : FRAGMA_OK;
}

void print_notice(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *message = format_text_list(format, arguments);
    va_end(arguments);
    console_log(NULL, FRAGMA_LOG_NOTICE, message);
    free(message);
}

void print_failure(fragma_status status)
{
    /* Editors jump to a line that starts with "file:line:". */
    const char *opening = status == FRAGMA_ERROR_SHADER ? "" : "fragma: ";
    char *worded = advice_for_options(fragma_last_error());
    char *line = format_text("%s%s\n", opening, worded);
    begin_output();
    (void)os_print(stderr, line);
    end_output();
    free(line);
    free(worded);
}

void console_log(void *user, fragma_log_level level, const char *message)
{
    (void)user;
    if (level > console.shown_level)
        return;
    char *worded = advice_for_options(message);
    char *line =
        format_text("fragma: %s%s\n", level == FRAGMA_LOG_WARNING ? "warning: " : "", worded);
    begin_output();
    /* A stream would say the same for every frame. */
    if (strcmp(message, console.latest_log) != 0)
        (void)os_print(stderr, line);
    (void)snprintf(console.latest_log, sizeof console.latest_log, "%s", message);
    end_output();
    free(line);
    free(worded);
}
