#include "cli/testing/script.h"

#include <stdlib.h>
#include <string.h>

#define RESERVED "$`|&;<>()*?"
#define RESERVED_IN_QUOTES "$`"

static size_t newline_length(const char *text)
{
    return text[0] == '\r' ? 1U + (text[1] == '\n') : text[0] == '\n';
}

static bool ends_line(const char *text)
{
    return !*text || newline_length(text);
}

/* Byte-order marks and no-break spaces, which come with text copied from a web page, are blank. */
static size_t blank_length(const char *text)
{
    if (strncmp(text, "\xef\xbb\xbf", 3) == 0)
        return 3;
    if (strncmp(text, "\xc2\xa0", 2) == 0)
        return 2;
    return *text == ' ' || *text == '\t';
}

/* Moves past a backslash that ends its line, if there is one. Nobody sees the blanks after it. */
static bool skip_continuation(struct script *script)
{
    if (*script->at != '\\')
        return false;
    const char *end = script->at + 1;
    while (blank_length(end))
        end += blank_length(end);
    if (!ends_line(end))
        return false;
    script->at = end + newline_length(end);
    script->line++;
    return true;
}

/* Stops at a word or at the end of the command. */
static void skip_blanks(struct script *script)
{
    while (blank_length(script->at) || skip_continuation(script))
        script->at += blank_length(script->at);
    if (*script->at == '#')
        script->at += strcspn(script->at, "\r\n");
}

/* `*quote` is the quote that is open, or 0. */
static fragma_status read_character(struct script *script, char *quote, char **word)
{
    const char letter = *script->at++;
    if (*quote ? letter == *quote : letter == '"' || letter == '\'') {
        *quote = (char)(*quote ? 0 : letter);
        return FRAGMA_OK;
    }
    const bool escapes = letter == '\\' && *quote != '\'';
    if (escapes && strchr(*quote ? RESERVED_IN_QUOTES "\"\\" : RESERVED "\"'\\ #", *script->at)) {
        append_text(word, "%c", *script->at++);
        return FRAGMA_OK;
    }
    if (escapes && !*quote)
        return FAIL_USAGE("a backslash stands before '%c'; write paths with /", *script->at);
    if (*quote != '\'' && strchr(*quote ? RESERVED_IN_QUOTES : RESERVED, letter))
        return FAIL_USAGE("'%c' is not expanded or run as in a shell; put it in single quotes",
                          letter);
    append_text(word, "%c", letter);
    return FRAGMA_OK;
}

static fragma_status read_word(struct script *script, struct words *words)
{
    fragma_status status = FRAGMA_OK;
    char *word = allocate(1), quote = 0;
    while (!ends_line(script->at) && (quote || !blank_length(script->at))) {
        if (quote != '\'' && skip_continuation(script))
            continue;
        const fragma_status latest = read_character(script, &quote, &word);
        status = latest ? latest : status;
    }
    words_add(words, word);
    if (quote)
        return FAIL_USAGE("a %c is not closed on its line", quote);
    return status;
}

fragma_status script_next(struct script *script, struct words *words, int *line)
{
    fragma_status status = FRAGMA_OK;
    for (skip_blanks(script); *script->at; skip_blanks(script)) {
        if (!words->count)
            *line = script->line;
        if (!ends_line(script->at)) {
            const fragma_status latest = read_word(script, words);
            status = latest ? latest : status;
            continue;
        }
        script->at += newline_length(script->at);
        script->line++;
        if (words->count)
            break;
    }
    return status;
}
