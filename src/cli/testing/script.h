/* The commands of a *.test.run file. Words are split and quoted as in a POSIX shell, and nothing is
 * expanded. Whatever else a shell gives a meaning to is refused unless it is quoted, which leaves
 * later releases free to do so too. */
#ifndef CLI_TESTING_SCRIPT_H
#define CLI_TESTING_SCRIPT_H

#include "cli/common.h"

/* `at` starts at the text, and `line` at 1. */
struct script {
    const char *at;
    int line;
};

/* Reads the next command as owned strings; `words` stays empty at the end. `*line` is the command's
 * first line. A failure is FRAGMA_ERROR_ARGUMENT, after which the next command can be read. */
fragma_status script_next(struct script *script, struct words *words, int *line);

#endif
