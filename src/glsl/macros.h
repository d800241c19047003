/* Defining and expanding macros, and the integer expressions of #if. */
#ifndef GLSL_MACROS_H
#define GLSL_MACROS_H

#include "glsl/language.h"

/* Takes the tokens that follow #define, which must last as long as the unit. */
void macro_define(struct unit *unit, struct token place, struct span line);
void macro_predefine(struct unit *unit, const char *name, const char *value);
void language_define_macros(struct unit *unit, const struct language *language);
bool macro_is_defined(const struct word *name, const struct glsl_target *target);

struct expansion {
    struct unit *unit;
    const struct glsl_target *target;
    bool in_condition; /* `defined` is an operator, and extensions' names stand for 1. */
    /* Gives the tokens that follow the span, then the empty word for ever. May be NULL. */
    struct token (*read)(void *reader);
    void *reader;
    int depth;
};

/* Appends the span, and then all that `read` gives, with macros expanded. */
void macros_expand(struct expansion how, struct span span, struct tokens *result);

/* False where the span is no integer expression. Unless `strict`, unknown names count as 0. */
bool evaluate_integer(struct span span, bool strict, int64_t *value);

#endif
