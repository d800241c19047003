/* A shader as a tree of statements. Expressions and declarations stay spans of its tokens.
 *
 * Any tokens give a tree: what is not understood counts as an expression, for the driver to judge.
 * The spans keep their place among the tokens even where they are empty. */
#ifndef GLSL_STATEMENTS_H
#define GLSL_STATEMENTS_H

#include "glsl/unit.h"

enum statement_kind {
    STATEMENT_EXPRESSION,  /* value, which may be empty */
    STATEMENT_DECLARATION, /* value: see glsl/declarator.h */
    STATEMENT_PROTOTYPE,   /* type name(value) */
    STATEMENT_FUNCTION,    /* type name(value), with its block as the child */
    STATEMENT_BLOCK,
    STATEMENT_IF,     /* Its children are the arms of a whole chain of `else if`. */
    STATEMENT_ARM,    /* if (value) child. A last `else` has no value. */
    STATEMENT_SWITCH, /* switch (value), with the labels among its children */
    STATEMENT_LABEL,  /* case value: or, without one, default: */
    STATEMENT_FOR,    /* for (start value; step) child */
    STATEMENT_WHILE,  /* while (value) child */
    STATEMENT_DO,     /* do child while (value); */
    STATEMENT_BREAK,
    STATEMENT_CONTINUE,
    STATEMENT_RETURN, /* value, which may be empty */
    STATEMENT_DISCARD
};

struct statement {
    enum statement_kind kind;
    size_t number;     /* From 0, in the order of the text. It can index a table of the caller's. */
    struct span whole; /* With its semicolon or closing brace. */
    struct span value, step, type;
    struct word *name;
    struct statement *start, *child;
    struct statement *next;      /* Its sibling. */
    struct statement *following; /* The one that starts next in the text, at any depth. */
};

/* Lasts as long as the unit, and holds as long as the tokens stay as they are. */
struct statements {
    struct statement *first; /* Its siblings are the other functions and global declarations. */
    size_t count;
};

/* Empty once the unit has failed. */
struct statements statements_parse(struct unit *unit, struct span all);

static inline bool is_assignment(const char *sign)
{
    return list_has("= += -= *= /= %= <<= >>= &= |= ^=", sign);
}

static inline bool statement_is_loop(const struct statement *statement)
{
    return statement->kind == STATEMENT_FOR || statement->kind == STATEMENT_WHILE ||
           statement->kind == STATEMENT_DO;
}

#endif
