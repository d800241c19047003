/* Finding the name that someone meant. */
#ifndef CLI_SUGGEST_H
#define CLI_SUGGEST_H

#include "cli/common.h"

/* Fails with "unknown KIND 'WORD'", the nearest of `names` if any is near, and all of them if they
 * are few or none is. */
fragma_status fail_unknown(const char *kind, const char *word, const struct words *names);

#endif
