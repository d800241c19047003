/* Drivers' compile logs, rewritten to the user's files, lines and names. */
#include "base/numbers.h"
#include "base/status.h"
#include "glsl/reading.h"
#include "glsl/source.h"

#include <stdlib.h>

/* What follows the first few errors is mostly their echo. */
enum { MAX_MESSAGES = 8 };

struct message {
    long line; /* Of the assembled text, or 0. */
    bool warning;
    const char *cause;
};

static bool skip(const char **text, const char *prefix)
{
    const bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    if (found)
        *text += strlen(prefix);
    return found;
}

/* Mesa:              0:12(5): error: cause
 * NVIDIA:            0(12) : error C1008: cause
 * AMD, ANGLE, Apple: ERROR: 0:12: cause */
static struct message parse_message(const char *text)
{
    struct message message = {.warning = skip(&text, "WARNING: ")};
    (void)skip(&text, "ERROR: ");
    if (skip(&text, "0:") || skip(&text, "0(")) {
        char *end = NULL;
        message.line = strtol(text, &end, 10);
        text = end + strcspn(end, ":");
        text += strspn(text, ": ");
    }
    (void)skip(&text, "preprocessor ");
    message.warning |= strncmp(text, "warning", strlen("warning")) == 0;
    if (!skip(&text, "error: "))
        (void)skip(&text, "error ");
    message.cause = text;
    return message;
}

/* Leaves out what fragma added to the user's text, and the heading of a list that is dropped. */
static void add_cause(struct text *report, const char *cause)
{
    while (*cause)
        if (!skip(&cause, "fg_own_") && !skip(&cause, "fg_toy_") && !skip(&cause, "fg_up_") &&
            !skip(&cause, "fg_vertex_") && !skip(&cause, "fg_unset_") &&
            !skip(&cause, ", fg_tolerance") && !skip(&cause, "; candidates are:"))
            text_append(report, cause++, 1);
}

static void add_message(struct text *report, const struct source_text *text, struct message message)
{
    text_add(report, report->length ? "\n" : "");
    if (message.line >= text->first_line && message.line - text->first_line < text->line_count) {
        const struct source_line *place = &text->lines[message.line - text->first_line];
        text_format(report, "%s:%d: ", text->names[place->file], place->line);
    } else {
        text_format(report, "%s: ", text->names[0]);
    }
    add_cause(report, message.cause);
}

/* Mesa follows a failed call with every overload that it knows, and with the type of the result. */
static bool is_echo(const char *cause)
{
    return cause[0] == ' ' || !cause[0] || strstr(cause, "compilation errors.");
}

fragma_status source_fail_with_log(const struct source *source, const char *log)
{
    char *lines = string_copy(log);
    if (!lines)
        return FAIL_MEMORY();
    struct text report = {0};
    int count = 0;
    long last_line = -1;
    for (char *line = lines; *line && count < MAX_MESSAGES;) {
        const size_t length = strcspn(line, "\r\n"), ending = strspn(line + length, "\r\n");
        line[length] = '\0';
        const struct message message = parse_message(line);
        if (!message.warning && !is_echo(message.cause) &&
            (message.line != last_line || !message.line)) {
            add_message(&report, source->text, message);
            last_line = message.line;
            count++;
        }
        line += length + ending;
    }
    if (!count)
        text_format(&report, "%s: the driver refused the shader: %s", source->text->names[0], log);
    const fragma_status status =
        report.failed ? FAIL_MEMORY() : FAIL(FRAGMA_ERROR_SHADER, "%s", report.data);
    free(report.data);
    free(lines);
    return status;
}
