/* How the program can end. */
#ifndef CLI_EXIT_CODE_H
#define CLI_EXIT_CODE_H

enum exit_code {
    EXIT_DONE = 0,
    EXIT_MISMATCH = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_DEVICE = 3,
    EXIT_INTERRUPTED = 130
};

#endif
