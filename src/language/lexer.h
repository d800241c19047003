/* Python's tokens, one at a time. */
#ifndef LANGUAGE_LEXER_H
#define LANGUAGE_LEXER_H

#include "language/program.h"

enum lexeme_kind {
    LEXEME_END,
    LEXEME_BREAK, /* ";", or the end of a line outside brackets. */
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_SIGN
};

/* A copy can be advanced to look ahead. Starts as {text}, before the first token. */
struct lexer {
    const char *text;
    int brackets; /* That are open. */
    enum lexeme_kind kind;
    size_t start, end;
};

/* Moves to the next token. After a failure `start` is its place, and the text has ended. */
fragma_status lexer_advance(struct lexer *lexer);

/* Whether the token is this sign or name. */
bool lexer_is(const struct lexer *lexer, const char *spelling);

/* The value of a number or a string. */
fragma_status lexer_constant(const struct lexer *lexer, struct arena *arena,
                             fragma_argument *value);

#endif
