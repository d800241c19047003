/* What a command declares, and turning words into its arguments. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/shared.h"

struct session;

/* The strings point into the words that were parsed. */
struct arguments {
    const struct command *command;
    void *settings; /* The command's own struct. */
    struct shared_options shared;
    const struct option *latest_universal; /* Of the options that every command takes, or NULL. */
    struct words operands;
    struct words expanded; /* Owned: the operands, where the program expands wildcards itself. */
    struct words notices;  /* Owned: what the user has to be told about the words. */
};

struct example {
    const char *purpose; /* A sentence without its full stop. */
    const char *line;    /* A whole command line. */
};

enum { ANY_NUMBER = -1 };

struct command {
    const char *name;
    const char *summary;            /* One short line without its full stop. */
    const char *usage;              /* What follows the name, such as "IN -o OUT [OPTION]...". */
    const char *description;        /* Paragraphs, each ending at a newline. Help wraps them. */
    const struct example *examples; /* Ends with {0}. */
    unsigned traits;                /* READS_FILES and the others of shared.h. */
    int least_operands, most_operands;
    /* Whether the first operand is a text rather than a file. NULL for never. */
    bool (*starts_with_text)(const void *settings);

    const struct option *options; /* Ends with {0}. May be NULL. */
    /* Another command's table. Its settings must be the first member of this command's. */
    const struct option *borrowed_options;
    size_t settings_size;
    const void *defaults; /* NULL for zeros. */

    /* The session prints the message of a failure, and frees whatever it handed out. */
    fragma_status (*run)(struct session *session, const struct arguments *arguments);
};

/* Parses the words that follow a command's name. It prints nothing and never exits. With --help it
 * does not ask for operands or required options. Call arguments_free() also after a failure. */
fragma_status arguments_parse(const struct command *command, int count, const char *const *words,
                              struct arguments *arguments);
void arguments_free(struct arguments *arguments);

void arguments_print_notices(const struct arguments *arguments);

/* An option that a command takes. */
struct listed_option {
    const struct option *option;
    const struct option_group *group; /* NULL for the command's own. */
};

/* A command's own options and then the shared ones; for NULL, all the shared ones. The list ends
 * with {0}, and the caller frees it. */
struct listed_option *command_options(const struct command *command);

/* Where the command's name stands among words that may start with shared options, or `count`. */
int find_command_word(int count, const char *const *words);

#endif
