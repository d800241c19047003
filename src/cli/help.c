#include "cli/help.h"

#include "cli/command.h"

#include <stdlib.h>
#include <string.h>

enum { COLUMNS = 80, HELP_COLUMN = 28, LONGEST_LISTED_VALUE = 20 };

const char program_summary[] = "compute on images, arrays and video with GLSL fragment shaders";

const char program_description[] =
    "fragma works at any size and for any duration, on any OpenGL driver, with or without a GPU "
    "or a display. Options may come before or after operands. The path '-' is standard input or "
    "output. An input's format is told from its content, and an output's from its extension. "
    "Output files appear whole or not at all.\n";

static char *join_choices(const struct choice *choices, const char *separator)
{
    char *text = allocate(1);
    for (const struct choice *choice = choices; choice->name; choice++)
        append_text(&text, "%s%s", choice == choices ? "" : separator, choice->name);
    return text;
}

char *option_value_name(const struct option *option)
{
    if (option->value || !option->choices)
        return format_text("%s", option->value ? option->value : "");
    char *name = join_choices(option->choices, option->kind == KIND_CHOICES ? "," : "|");
    if (strlen(name) <= LONGEST_LISTED_VALUE)
        return name;
    free(name);
    return format_text("%s", option->kind == KIND_CHOICES ? "NAME,..." : "NAME");
}

char *option_sentence(const struct option *option)
{
    char *sentence = format_text("%s", option->help), *value = option_value_name(option);
    if (option->choices && !strstr(value, option->choices->name)) {
        char *choices = join_choices(option->choices, ", ");
        append_text(&sentence, ": %s", choices);
        free(choices);
    }
    if (option_repeats(option))
        append_text(&sentence, " (may be repeated)");
    free(value);
    return sentence;
}

/* Goes on from column `indent`, and ends the line. A newline in `words` starts a paragraph. */
static void append_wrapped(char **text, const char *words, int indent)
{
    int column = indent;
    while (*words) {
        const int length = (int)strcspn(words, " \n");
        if (column > indent && column + 1 + length >= COLUMNS) {
            append_text(text, "\n%*s", indent, "");
            column = indent;
        }
        append_text(text, "%s%.*s", column > indent ? " " : "", length, words);
        column += length + (column > indent);
        words += length;
        const bool ends_paragraph = *words == '\n';
        words += strspn(words, " \n");
        if (ends_paragraph && *words) {
            append_text(text, "\n\n%*s", indent, "");
            column = indent;
        }
    }
    append_text(text, "\n");
}

static void append_option(char **text, const struct option *option)
{
    char *value = option_value_name(option), *sentence = option_sentence(option);
    char *spelling =
        option->letter ? format_text("  -%c, ", option->letter) : format_text("      ");
    append_text(&spelling, "--%s%s%s", option->name, *value ? " " : "", value);
    if (strlen(spelling) + 2 > HELP_COLUMN)
        append_text(text, "%s\n%*s", spelling, HELP_COLUMN, "");
    else
        append_text(text, "%-*s", HELP_COLUMN, spelling);
    append_wrapped(text, sentence, HELP_COLUMN);
    free(spelling);
    free(sentence);
    free(value);
}

static void append_options(char **text, const struct command *command)
{
    struct listed_option *options = command_options(command);
    for (const struct listed_option *listed = options; listed->option; listed++) {
        if (listed == options || listed->group != listed[-1].group)
            append_text(text, "\n%s:\n", listed->group ? listed->group->title : "Options");
        append_option(text, listed->option);
    }
    free(options);
}

char *command_help(const struct command *command)
{
    char *text = format_text("Usage: fragma %s ", command->name);
    append_wrapped(&text, command->usage, (int)strlen(text));
    append_text(&text, "\n");
    append_wrapped(&text, command->description, 0);
    append_options(&text, command);
    append_text(&text, "\nExamples:");
    for (const struct example *example = command->examples; example->line; example++)
        append_text(&text, "\n  # %s\n  %s", example->purpose, example->line);
    return text;
}

char *program_help(void)
{
    char *text = format_text("Usage: fragma COMMAND [OPTION]... [OPERAND]...\n\n");
    append_wrapped(&text, program_description, 0);
    append_text(&text, "\nCommands:\n");
    for (const struct command *const *command = commands; *command; command++)
        append_text(&text, "  %-11s%s\n", (*command)->name, (*command)->summary);
    append_text(&text, "\nExamples:\n");
    for (const struct command *const *command = commands; *command; command++)
        append_text(&text, "  %s\n", (*command)->examples->line);
    append_text(&text, "\n'fragma COMMAND --help' lists a command's options, and 'fragma "
                       "--version' shows\nthe version. 'fragma --generate man|bash' prints the "
                       "manual or bash completion.");
    return text;
}
