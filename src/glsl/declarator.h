/* The parts of a declaration of variables, be they global, local or members. */
#ifndef GLSL_DECLARATOR_H
#define GLSL_DECLARATOR_H

#include "glsl/unit.h"

struct declaration {
    struct span whole; /* Without its semicolon. */
    const char *storage;
    bool precise;
    struct span type; /* With an array size, if that follows the type. */
    struct span declarators;
};

/* name[size] = value */
struct declarator {
    struct token name;
    struct span named; /* The name and its size. */
    struct span size;  /* With the brackets, be they the name's or the type's. */
    struct span value;
};

struct declaration parse_declaration(struct span whole);

/* Reads the declarator at `*at`, and moves past it. False at the end, or at anything else. */
bool next_declarator(const struct declaration *declaration, size_t *at,
                     struct declarator *declarator);

/* Whether the type is followed by declarators, and by nothing else. */
bool declaration_is_well_formed(const struct declaration *declaration);

/* Whether a statement, without its semicolon, is a declaration rather than an expression. */
bool is_declaration(struct span whole);

/* The index of the semicolon or the function's closing brace that ends the statement at `start`. */
size_t global_statement_end(struct span all, size_t start);

#endif
