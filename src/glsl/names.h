/* Names that fragma generates from the user's. */
#ifndef GLSL_NAMES_H
#define GLSL_NAMES_H

#include "glsl/unit.h"

/* What stands for `name` after a prefix such as "fg_at_": the name itself, or else `number`, which
 * the caller keeps apart for each name. GLSL reserves names that hold two underscores in a row,
 * NVIDIA and AMD reject them, and GLES limits a name's length. */
static inline const char *name_tag(struct unit *unit, const char *name, size_t number)
{
    enum { LONGEST_TAG = 200 };
    const bool plain = name[0] != '_' && !strstr(name, "__") && strlen(name) <= LONGEST_TAG;
    return plain ? name : word_format(unit, "%zu", number)->text;
}

#endif
