#include "effects/scan.h"

#define QUALIFIERS                                                                                 \
    "const uniform in out varying attribute flat smooth noperspective centroid invariant precise " \
    "precision lowp mediump highp "

static bool ends_line(const char *from, const char *to)
{
    for (const char *at = from; at < to; at++) {
        if (at[0] == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 1 : to;
        else if (*at == '\\')
            at += 1 + (at[1] == '\r' && at[2] == '\n');
        else if (*at == '\n' || *at == '\r' || (at[0] == '/' && at[1] == '/'))
            return true;
    }
    return false;
}

static struct lexeme skip_directives(struct lexeme token)
{
    for (bool inside = lexeme_is(token, "#"); inside;) {
        const char *end = token.start + token.length;
        token = lexeme_at(end);
        inside = token.length && (!ends_line(end, token.start) || lexeme_is(token, "#"));
    }
    return token;
}

struct scan scan_start(const char *text)
{
    const struct lexeme first = skip_directives(lexeme_at(text));
    return (struct scan){.token = first, .previous = {"", 0}, .statement = first.start};
}

void scan_next(struct scan *scan)
{
    scan->depth += lexeme_in(scan->token, "( [ { ");
    scan->previous = scan->token;
    scan->token = skip_directives(lexeme_after(scan->token));
    if (!scan->depth && lexeme_in(scan->previous, "; } "))
        scan->statement = scan->token.start;
    scan->depth -= scan->depth && lexeme_in(scan->token, ") ] } ");
}

struct lexeme scan_peek(struct scan scan)
{
    scan_next(&scan);
    return scan.token;
}

bool scan_declares(const struct scan *scan)
{
    const bool follows_type =
        lex_name_length(scan->previous.start) && !lexeme_in(scan->previous, QUALIFIERS);
    return !scan->depth && lex_name_length(scan->token.start) &&
           (follows_type || lexeme_in(scan->previous, ", ] } ")) &&
           lexeme_in(scan_peek(*scan), "( ; , = [ { ");
}

bool lexeme_in(struct lexeme lexeme, const char *list)
{
    for (const char *at = list; lexeme.length && at && *at; at += strcspn(at, " ") + 1)
        if (strncmp(at, lexeme.start, lexeme.length) == 0 && at[lexeme.length] == ' ')
            return true;
    return false;
}

void lexeme_add(struct text *list, struct lexeme lexeme)
{
    if (lex_name_length(lexeme.start) && !lexeme_in(lexeme, list->data))
        text_format(list, "%.*s ", (int)lexeme.length, lexeme.start);
}

void text_start_file(struct text *text, const char *name)
{
    text_add(text, "\n#line 1 \"");
    for (const char *at = name; *at; at++) {
        if (*at == '"' || *at == '\\')
            text_add(text, "\\");
        text_append(text, *at == '\n' || *at == '\r' ? " " : at, 1);
    }
    text_add(text, "\"\n");
}
