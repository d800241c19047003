/* Finding and loading a shader's files. Each function gives an index into `unit.files`, or -1 once
 * the unit has failed. */
#ifndef GLSL_FILES_H
#define GLSL_FILES_H

#include "glsl/description.h"
#include "glsl/unit.h"

/* The text of a file of shaders/, or NULL. */
const char *embedded_text(const char *name);

/* The shader's own file, which is always file 0. */
int file_open_root(struct unit *unit, const struct source_desc *desc);

/* The file that `#include name` means at `place`. `name` has its quotes or angle brackets. */
int file_open_included(struct unit *unit, const struct source_desc *desc, int includer,
                       struct token place, const char *name);

/* Text that is on no disk. With NULL, a name for #line alone. */
int file_add(struct unit *unit, const char *name, const char *text);

/* A path as it is opened, where it was written in `file`. */
const char *path_beside(struct unit *unit, const char *file, const char *path);

#endif
