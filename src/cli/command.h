/* Everything that a command needs. A command is one file of commands/ that defines
 * `const struct command NAME_command`, and one line in commands.def. */
#ifndef CLI_COMMAND_H
#define CLI_COMMAND_H

#include "cli/console.h"
#include "cli/json.h"
#include "cli/output.h"
#include "cli/progress.h"

#include <fragma/fragma.h>

/* Ends with NULL. */
extern const struct command *const commands[];

#endif
