/* Bash completion. Where it offers nothing, bash falls back to file names. */
#include "cli/command.h"
#include "cli/help.h"

#include <stdlib.h>

/* Bash splits "--filter=box" into three words. */
static const char opening[] =
    "# shellcheck shell=bash\n"
    "_fragma() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
    "    local command='' words='' word\n"
    "    if [[ $current == = ]]; then\n"
    "        current=''\n"
    "    elif [[ $previous == = ]]; then\n"
    "        previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    fi\n"
    "    for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n"
    "        case $word in\n";

static const char closing[] =
    "    esac\n"
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
    "}\n"
    "complete -o default -o bashdefault -F _fragma fragma";

/* The branch for the word after an option that takes a value. */
static void append_value(char **script, const struct option *option)
{
    const bool is_path = option->kind == KIND_PATH || option->kind == KIND_PATHS;
    append_text(script, "        --%s", option->name);
    if (option->letter)
        append_text(script, " | -%c", option->letter);
    append_text(script, ") ");
    if (option->choices) {
        append_text(script, "words='");
        for (const struct choice *choice = option->choices; choice->name; choice++)
            append_text(script, "%s%s", choice->name, choice[1].name ? " " : "' ");
    } else if (!is_path) {
        append_text(script, "compopt +o default +o bashdefault 2>/dev/null ");
    }
    append_text(script, ";;\n");
}

static void append_command(char **script, const struct command *command)
{
    struct listed_option *options = command_options(command);
    append_text(script, "    %s)\n        case $previous in\n", command->name);
    for (const struct listed_option *listed = options; listed->option; listed++)
        if (listed->option->kind != KIND_FLAG)
            append_value(script, listed->option);
    append_text(script, "        *) [[ $current == -* ]] && words='");
    for (const struct listed_option *listed = options; listed->option; listed++)
        append_text(script, "--%s%s", listed->option->name, listed[1].option ? " " : "' ;;\n");
    append_text(script, "        esac\n        ;;\n");
    free(options);
}

char *bash_completion(void)
{
    char *script = format_text("%s        ", opening);
    for (const struct command *const *command = commands; *command; command++)
        append_text(&script, "%s%s", (*command)->name, command[1] ? " | " : ")");
    append_text(&script, " command=${command:-$word} ;;\n        esac\n    done\n"
                         "    case $command in\n");
    for (const struct command *const *command = commands; *command; command++)
        append_command(&script, *command);
    append_text(&script, "    *) words='");
    for (const struct command *const *command = commands; *command; command++)
        append_text(&script, "%s ", (*command)->name);
    append_text(&script, "--help --version' ;;\n%s", closing);
    return script;
}
