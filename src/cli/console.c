#include "cli/console.h"

#include "cli/advice.h"
#include "cli/status_line.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
    pthread_mutex_t lock;
    fragma_log_level shown_level;
    bool is_terminal;
    char latest_log[512];
} console = {.lock = PTHREAD_MUTEX_INITIALIZER, .shown_level = FRAGMA_LOG_NOTICE};

void console_configure(bool quiet, bool verbose)
{
    const char *terminal = getenv("TERM");
    console.shown_level = quiet     ? FRAGMA_LOG_WARNING
                          : verbose ? FRAGMA_LOG_DEBUG
                                    : FRAGMA_LOG_NOTICE;
    console.is_terminal = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool console_shows_status(void)
{
    return console.is_terminal && console.shown_level >= FRAGMA_LOG_NOTICE;
}

/* Takes the lock, and leaves the cursor on an empty line. */
static void begin_output(void)
{
    pthread_mutex_lock(&console.lock);
    status_line_erase();
}

static void end_output(void)
{
    pthread_mutex_unlock(&console.lock);
}

void console_set_status(const char *line)
{
    pthread_mutex_lock(&console.lock);
    status_line_set(line);
    pthread_mutex_unlock(&console.lock);
}

fragma_status print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *line = format_text_list(format, arguments);
    va_end(arguments);
    begin_output();
    const int error = puts(line) == EOF || fflush(stdout) == EOF ? errno : 0;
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
    begin_output();
    (void)fprintf(stderr, "%s%s\n", opening, worded);
    end_output();
    free(worded);
}

void console_log(void *user, fragma_log_level level, const char *message)
{
    (void)user;
    if (level > console.shown_level)
        return;
    char *worded = advice_for_options(message);
    begin_output();
    /* A stream would say the same for every frame. */
    if (strcmp(message, console.latest_log) != 0)
        (void)fprintf(stderr, "fragma: %s%s\n", level == FRAGMA_LOG_WARNING ? "warning: " : "",
                      worded);
    (void)snprintf(console.latest_log, sizeof console.latest_log, "%s", message);
    end_output();
    free(worded);
}
