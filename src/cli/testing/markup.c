#include "cli/testing/markup.h"

#include "cli/json.h"

#include <stdlib.h>
#include <string.h>

void markup(fragma_sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = format_text_list(format, arguments);
    va_end(arguments);
    (void)fragma_sink_write(sink, text, strlen(text));
    free(text);
}

/* The length of a character that XML forbids even as a reference, or 0. */
static size_t forbidden_length(const char *text)
{
    if (strncmp(text, "\xef\xbf\xbe", 3) == 0 || strncmp(text, "\xef\xbf\xbf", 3) == 0)
        return 3;
    return (unsigned char)*text < ' ' && !strchr("\t\n\r", *text);
}

static void write_escaped(fragma_sink *sink, const char *bytes, const char *special)
{
    char *text = valid_text(bytes);
    for (const char *at = text; *at; at += forbidden_length(at) ? forbidden_length(at) : 1) {
        if (forbidden_length(at))
            markup(sink, "&#xFFFD;");
        else if (strchr(special, *at))
            markup(sink, "&#%d;", *at);
        else
            (void)fragma_sink_write(sink, at, 1);
    }
    free(text);
}

void markup_text(fragma_sink *sink, const char *text)
{
    write_escaped(sink, text, "<>&\r");
}

void markup_attribute(fragma_sink *sink, const char *name, const char *text)
{
    markup(sink, " %s=\"", name);
    write_escaped(sink, text, "<>&\"\t\n\r");
    markup(sink, "\"");
}
