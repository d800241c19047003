/* The manual page, in man(7) markup. */
#include "cli/command.h"
#include "cli/help.h"

#include <stdlib.h>

static const char closing_sections[] =
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nA comparison or a test failed.\n"
    ".TP\n.B 2\nBad usage, bad input, or output that cannot be written.\n"
    ".TP\n.B 3\nThe device failed, or cannot do the work.\n"
    ".TP\n.B 130\nInterrupted.\n"
    ".SH ENVIRONMENT\n"
    ".TP\n.B FRAGMA_DEVICE\nThe default of\n.BR \\-\\-device .";

/* Adds text that starts a line or goes on with one. A newline starts a paragraph. */
static void append_escaped(char **page, const char *text)
{
    append_text(page, "\\&");
    for (; *text; text++) {
        const char plain[] = {*text, '\0'};
        append_text(page, "%s",
                    *text == '\\'   ? "\\e"
                    : *text == '-'  ? "\\-"
                    : *text == '\'' ? "\\(aq"
                    : *text == '\n' ? (text[1] ? "\n.PP\n\\&" : "")
                                    : plain);
    }
}

static void append_line(char **page, const char *before, const char *text, const char *after)
{
    append_text(page, "%s", before);
    append_escaped(page, text);
    append_text(page, "%s", after);
}

static void append_option(char **page, const struct option *option)
{
    char *value = option_value_name(option), *sentence = option_sentence(option);
    append_text(page, ".TP\n");
    if (option->letter)
        append_text(page, "\\fB\\-%c\\fR, ", option->letter);
    append_line(page, "\\fB\\-\\-", option->name, "\\fR");
    if (*value)
        append_line(page, " \\fI", value, "\\fR");
    append_line(page, "\n", sentence, ".\n");
    free(sentence);
    free(value);
}

static void append_command(char **page, const struct command *command)
{
    append_text(page, ".SS fragma %s\n", command->name);
    append_text(page, "\\fBfragma %s\\fR ", command->name);
    append_line(page, "", command->usage, "\n");
    append_line(page, ".PP\n", command->description, "\n");
    struct listed_option *options = command_options(command);
    for (const struct listed_option *listed = options; listed->option && !listed->group; listed++)
        append_option(page, listed->option);
    free(options);
    for (const struct example *example = command->examples; example->line; example++) {
        append_line(page, ".PP\n", example->purpose, ":\n");
        append_line(page, ".RS 4\n\\fB", example->line, "\\fR\n.RE\n");
    }
}

static void append_group(char **page, const struct option_group *group)
{
    append_text(page, ".SS %s\n", group->title);
    if (group->trait) {
        const char *separator = "For ";
        for (const struct command *const *command = commands; *command; command++)
            if ((*command)->traits & group->trait) {
                append_text(page, "%s\\fB%s\\fR", separator, (*command)->name);
                separator = ", ";
            }
        append_text(page, "\\&.\n");
    }
    for (const struct option *option = group->options; option->name; option++)
        append_option(page, option);
}

char *manual_page(void)
{
    char *page = format_text(".TH FRAGMA 1 \"\" \"fragma %s\" \"User Commands\"\n.nh\n.ad l\n"
                             ".SH NAME\nfragma \\- %s\n"
                             ".SH SYNOPSIS\n.B fragma\n.I COMMAND\n"
                             "[\\fIOPTION\\fR]... [\\fIOPERAND\\fR]...\n",
                             fragma_version(), program_summary);
    append_line(&page, ".SH DESCRIPTION\n", program_description, "\n.SH COMMANDS\n");
    for (const struct command *const *command = commands; *command; command++)
        append_command(&page, *command);
    append_text(&page, ".SH SHARED OPTIONS\n");
    for (const struct option_group *group = shared_groups; group->title; group++)
        append_group(&page, group);
    append_text(&page, "%s", closing_sections);
    return page;
}
