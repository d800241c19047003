/* Patterns with * and ?, which the shells of Windows leave to each program. */
#ifndef CLI_WILDCARDS_H
#define CLI_WILDCARDS_H

#include "cli/common.h"

/* As fnmatch() without flags, so also with [a-z], [!a-z] and a backslash that quotes. */
bool wildcards_match(const char *pattern, const char *text);

/* Adds the paths that a pattern stands for, allocated and in order, or else a copy of the pattern.
 * As Windows has it, brackets are plain and the case of ASCII letters does not count. As in a POSIX
 * shell, any part of the path may have wildcards, and they pass over a leading dot. */
void wildcards_expand(const char *pattern, struct words *paths);

#endif
