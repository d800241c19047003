/* A walk over GLSL that has not been preprocessed, for the dialects that edit it as text. */
#ifndef EFFECTS_SCAN_H
#define EFFECTS_SCAN_H

#include "base/text.h"
#include "glsl/lexer.h"

/* Start with scan_start(). Directives are passed over, so both sides of an #if are seen. */
struct scan {
    struct lexeme token, previous; /* `token` has a length of 0 at the end. */
    const char *statement;         /* Where the global declaration that holds it starts. */
    int depth;                     /* Of the brackets of any kind around it. */
};

struct scan scan_start(const char *text);
void scan_next(struct scan *scan);

/* The token after the present one. */
struct lexeme scan_peek(struct scan scan);

/* Whether the token is a name that is being declared globally: a variable, function or struct. */
bool scan_declares(const struct scan *scan);

/* Whether the token is one of the words of a list, each of which has a space after it. The list may
 * be NULL. */
bool lexeme_in(struct lexeme lexeme, const char *list);

/* Adds a token to such a list, unless it is there. */
void lexeme_add(struct text *list, struct lexeme lexeme);

/* Adds a #line directive, so that messages give the next line as the first of this file. */
void text_start_file(struct text *text, const char *name);

#endif
