/* Finds the command among the words, and runs it. */
#include "cli/command.h"
#include "cli/help.h"
#include "cli/interrupt.h"
#include "os/process.h"

#include <stdlib.h>
#include <string.h>

/* Prints a text and frees it. */
static fragma_status print_text(char *text)
{
    const fragma_status status = print_line("%s", text);
    free(text);
    return status;
}

static fragma_status find_command(const char *name, const struct command **found)
{
    for (const struct command *const *command = commands; *command; command++)
        if (strcmp((*command)->name, name) == 0) {
            *found = *command;
            return FRAGMA_OK;
        }
    if (strcmp(name, "view") == 0)
        return FAIL_USAGE("view needs GLFW, which this build of fragma does not have");
    struct words names = {0};
    for (const struct command *const *command = commands; *command; command++)
        words_add(&names, (*command)->name);
    (void)fail_unknown("command", name, &names);
    free(names.items);
    return FRAGMA_ERROR_ARGUMENT;
}

/* What the program takes without a command. */
struct settings {
    int generate;
};

enum { GENERATE_MANUAL = 1, GENERATE_COMPLETION };

static const struct choice documents[] = {
    {"man", GENERATE_MANUAL}, {"bash", GENERATE_COMPLETION}, {0}};

static const struct option options[] = {{"generate", 0, NULL, "Print the manual or completion",
                                         OPTION_CHOICE(struct settings, generate, documents)},
                                        {0}};

static const struct command no_command = {.name = "COMMAND",
                                          .usage = "[OPTION]... [OPERAND]...",
                                          .options = options,
                                          .settings_size = sizeof(struct settings)};

static fragma_status answer_without_command(const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    if (settings->generate)
        return print_text(settings->generate == GENERATE_MANUAL ? manual_page()
                                                                : bash_completion());
    char *help = program_help();
    if (arguments->shared.help)
        return print_text(help);
    fragma_fail(FRAGMA_ERROR_ARGUMENT, "a command is missing\n%s", help);
    free(help);
    return FRAGMA_ERROR_ARGUMENT;
}

static fragma_status dispatch(const struct arguments *arguments, enum exit_code *code)
{
    if (arguments->shared.version)
        return print_line("fragma %s", fragma_version());
    if (arguments->command == &no_command)
        return answer_without_command(arguments);
    if (arguments->shared.help)
        return print_text(command_help(arguments->command));
    interrupt_start();
    *code = session_run(arguments);
    return FRAGMA_OK;
}

/* `words` may be reordered. */
static fragma_status run_words(int count, const char **words, enum exit_code *code)
{
    if (count && strcmp(words[0], "help") == 0)
        words[0] = "--help";
    const bool generates = count && strcmp(words[0], "--generate") == 0;
    const int at = generates ? count : find_command_word(count, words);
    const struct command *command = &no_command;
    if (at < count) {
        TRY(find_command(words[at], &command));
        memmove(words + 1, words, (size_t)at * sizeof *words);
        words++;
        count--;
    }
    struct arguments arguments;
    fragma_status status = arguments_parse(command, count, words, &arguments);
    if (!status)
        status = dispatch(&arguments, code);
    arguments_free(&arguments);
    return status;
}

int main(int argc, char **argv)
{
    os_start_program(&argc, &argv);
    cJSON_InitHooks(&(cJSON_Hooks){allocate, free});
    enum exit_code code = EXIT_DONE;
    const fragma_status status = run_words(argc - 1, (const char **)argv + 1, &code);
    if (status)
        print_failure(status);
    return (int)(status ? exit_code_of(status) : code);
}
