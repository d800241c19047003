/* Text to tokens. */
#include "glsl/lexer.h"

#include "glsl/unit.h"

#include <ctype.h>
#include <stdlib.h>

#define DIGITS "0123456789"
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_" DIGITS

/* Stands where a backslash joined two lines, at the next space, so that lines count as saved. */
enum { JOINED_LINE = '\r' };

static size_t newline_length(const char *text)
{
    return text[0] == '\r' ? 1U + (text[1] == '\n') : text[0] == '\n';
}

/* A copy with "\n" for every kind of line ending, and continued lines joined. */
static char *join_lines(const char *text)
{
    char *joined = calloc(strlen(text) + 1, 1);
    char *to = joined;
    size_t owed = 0;
    while (joined && *text) {
        if (*text == '\\' && newline_length(text + 1)) {
            text += 1 + newline_length(text + 1);
            owed++;
            continue;
        }
        for (; owed && strchr(" \t\r\n", *text); owed--)
            *to++ = JOINED_LINE;
        const size_t newline = newline_length(text);
        *to++ = (char)(newline ? '\n' : *text);
        text += newline ? newline : 1;
    }
    return joined;
}

/* Byte-order marks and no-break spaces, which come with code copied from a web page, are blank. */
static size_t blank_length(const char *text)
{
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        return 3;
    if (strncmp(text, "\xc2\xa0", 2) == 0)
        return 2;
    if (strncmp(text, "//", 2) == 0)
        return strcspn(text, "\n");
    if (strncmp(text, "/*", 2) == 0) {
        const char *end = text + 2;
        while (*end && strncmp(end, "*/", 2) != 0)
            end++;
        return *end ? (size_t)(end + 2 - text) : 0;
    }
    return strchr(" \t\v\f\r\n", *text) != NULL;
}

static size_t number_length(const char *text)
{
    const bool hexadecimal = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    size_t length = 0;
    for (;;) {
        length += strspn(text + length, NAME_LETTERS ".");
        const bool exponent = !hexadecimal && strchr("eE", text[length - 1]);
        if (!exponent || (text[length] != '+' && text[length] != '-'))
            return length;
        length++;
    }
}

/* 1 where the quote or bracket is not closed on its line. */
static size_t quoted_length(const char *text, bool has_escapes)
{
    const char closing = *text == '<' ? '>' : '"';
    for (size_t i = 1; text[i] && text[i] != '\n'; i++) {
        if (text[i] == closing)
            return i + 1;
        i += has_escapes && text[i] == '\\' && (text[i + 1] == '"' || text[i + 1] == '\\');
    }
    return 1;
}

static size_t token_length(const char *text, bool after_include)
{
    if (strspn(text + (*text == '.'), DIGITS))
        return number_length(text);
    if (strchr(NAME_LETTERS, *text))
        return strspn(text, NAME_LETTERS);
    if (*text == '"' || (*text == '<' && after_include))
        return quoted_length(text, !after_include);
    if (text[0] == text[1] && strchr("<>+-&|^#", *text))
        return 2U + (text[2] == '=' && strchr("<>", *text));
    if (text[1] == '=' && strchr("<>+-*/%&|^=!", *text))
        return 2;
    size_t length = 1;
    while ((text[length] & 0xc0) == 0x80) /* The rest of a UTF-8 character. */
        length++;
    return length;
}

size_t lex_name_length(const char *text)
{
    return *text >= '0' && *text <= '9' ? 0 : strspn(text, NAME_LETTERS);
}

struct lexeme lexeme_at(const char *text)
{
    while (*text) {
        const size_t blank = *text == '\\' && newline_length(text + 1) ? 1 : blank_length(text);
        if (!blank && strncmp(text, "/*", 2) != 0)
            return (struct lexeme){text, token_length(text, false)};
        text += blank ? blank : strlen(text);
    }
    return (struct lexeme){text, 0};
}

void lex_file(struct unit *unit, int file)
{
    char *joined = join_lines(unit->files[file].text);
    if (!joined) {
        unit_fail_memory(unit);
        return;
    }
    struct tokens *tokens = &unit->files[file].tokens;
    struct token token = {.line = 1, .file = (uint16_t)file, .starts_line = true};
    for (const char *at = joined; *at && !unit->status;) {
        size_t length = blank_length(at);
        if (length) {
            token.starts_line = token.starts_line || *at == '\n';
            token.follows_space = true;
            for (size_t i = 0; i < length; i++)
                token.line += at[i] == '\n' || at[i] == JOINED_LINE;
        } else if (strncmp(at, "/*", 2) == 0) {
            unit_fail(unit, token, "this comment is never closed");
        } else {
            const struct span seen = span_of(tokens);
            length = token_length(at, span_is(seen, seen.count - 1, "include") &&
                                          span_is(seen, seen.count - 2, "#"));
            token.word = word_of_bytes(unit, at, length);
            tokens_push(unit, tokens, token);
            token.starts_line = token.follows_space = false;
        }
        at += length;
    }
    free(joined);
}

bool name_mentions(const char *name, const char *part)
{
    for (; *name; name++) {
        size_t i = 0;
        while (part[i] && tolower((unsigned char)name[i]) == part[i])
            i++;
        if (!part[i])
            return true;
    }
    return false;
}
