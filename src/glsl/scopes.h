/* What a shader's names mean at each of its statements. */
#ifndef GLSL_SCOPES_H
#define GLSL_SCOPES_H

#include "glsl/statements.h"

enum { MAX_DIMENSIONS = 8 };

struct value_type {
    const struct word *name;      /* Of an element. A struct without a name has "fg_struct_N". */
    const struct symbol *members; /* Of a struct. */
    int dimensions;
    int sizes[MAX_DIMENSIONS]; /* The outermost first. 0 where one cannot be worked out. */
};

/* A variable, a member or a struct. */
struct symbol {
    const struct word *name;
    struct value_type type;
    const struct symbol *next; /* Of members. */
};

/* Visits each statement in the order of the text. Meanwhile a word's `symbol`, `has_value` and
 * `value` tell what it means there, after the statement's own declarations or parameters, and a
 * function's name has its `output_parameters`. */
void scopes_walk(struct unit *unit, struct statements tree,
                 void (*visit)(void *user, const struct statement *statement), void *user);

/* The type of an array's elements. */
struct value_type type_of_element(struct value_type array);

/* Such as "vec2[3]". */
const char *type_spelling(struct unit *unit, const struct value_type *type);

#endif
