/* GLSL text, token by token, for code that looks at a shader or edits it before it is preprocessed.
 * lex_file() in unit.h gives the same tokens to the preprocessor. */
#ifndef GLSL_LEXER_H
#define GLSL_LEXER_H

#include <stdbool.h>
#include <string.h>

/* A token where it lies in the text. */
struct lexeme {
    const char *start;
    size_t length; /* 0 at the end of the text. */
};

/* The first token from `text` on. Spaces, comments and line continuations are skipped. */
struct lexeme lexeme_at(const char *text);

/* The length of the identifier at the start of `text`, or 0. */
size_t lex_name_length(const char *text);

/* Whether a name holds `part`, which is in lower case, whatever its own case. */
bool name_mentions(const char *name, const char *part);

static inline struct lexeme lexeme_after(struct lexeme lexeme)
{
    return lexeme_at(lexeme.start + lexeme.length);
}

static inline bool lexeme_is(struct lexeme lexeme, const char *text)
{
    return strncmp(lexeme.start, text, lexeme.length) == 0 && !text[lexeme.length];
}

#endif
