/* Text made from the tables of commands and options. The caller frees each result. */
#ifndef CLI_HELP_H
#define CLI_HELP_H

#include "cli/arguments.h"

char *program_help(void);
char *command_help(const struct command *command);
char *manual_page(void);
char *bash_completion(void);

/* What an option's value is called, such as "WxH" or "gl|gles"; "" for a flag. */
char *option_value_name(const struct option *option);

/* An option's help, with its choices where the value's name does not show them. */
char *option_sentence(const struct option *option);

extern const char program_summary[], program_description[];

#endif
