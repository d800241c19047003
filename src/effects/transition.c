/* gl-transitions: a function transition(), and uniforms with their defaults in comments. */
#include "base/status.h"
#include "effects/dialects.h"
#include "effects/scan.h"

bool transition_is(const char *source)
{
    bool defines = false, reads = false;
    for (struct scan scan = scan_start(source); scan.token.length; scan_next(&scan)) {
        const bool is_reader = lexeme_in(scan.token, "getFromColor getToColor ");
        const bool is_main =
            lexeme_in(scan.token, "main mainImage ") && lexeme_is(scan.previous, "void");
        if ((is_reader || is_main) && scan_declares(&scan))
            return false;
        reads |= is_reader;
        defines |= lexeme_is(scan.token, "transition") && lexeme_is(scan.previous, "vec4") &&
                   lexeme_is(scan_peek(scan), "(");
    }
    /* An included file may have the main() of a plain kernel. */
    return defines && (reads || !strstr(source, "#include"));
}

/* What follows the "=" of a comment that starts on the line of `text`, or NULL. */
static const char *find_default(const char *text)
{
    text += strspn(text, " \t");
    if (strncmp(text, "//", 2) != 0 && strncmp(text, "/*", 2) != 0)
        return NULL;
    text += 2 + strspn(text + 2, " \t");
    return text[0] == '=' && text[1] != '=' ? text + 1 : NULL;
}

/* The length of a number, truth value or constructor at the start of a comment's rest, or 0. */
static size_t value_length(const char *text)
{
    const char *line_end = text + strcspn(text, "\r\n");
    struct lexeme token = lexeme_at(text);
    if (lexeme_in(token, "- + "))
        token = lexeme_after(token);
    if (lex_name_length(token.start) && !lexeme_in(token, "true false ")) {
        token = lexeme_after(token);
        int depth = lexeme_is(token, "(");
        while (depth && token.length && token.start < line_end && !lexeme_in(token, "* / ")) {
            token = lexeme_after(token);
            depth += lexeme_is(token, "(") - lexeme_is(token, ")");
        }
        if (depth || !lexeme_is(token, ")"))
            return 0;
    } else if (!token.length || !strchr("0123456789.tf", *token.start)) {
        return 0;
    }
    return token.start < line_end ? (size_t)(token.start + token.length - text) : 0;
}

static int line_of(const char *source, const char *place)
{
    int line = 1;
    for (const char *at = source; at < place; at++)
        line += *at == '\n';
    return line;
}

struct editor {
    struct adapted_code *code;
    const char *path, *source;
    const char *copied; /* Up to here the source has gone into the code. */
};

/* Moves the scan from "uniform" to the end of its declaration. */
static fragma_status add_initializers(struct editor *editor, struct scan *scan)
{
    struct scan end = *scan;
    while (end.token.length && !lexeme_is(end.token, ";"))
        scan_next(&end);
    const char *shared = find_default(end.token.start + end.token.length);
    struct lexeme type = {0};
    for (; scan->token.start < end.token.start; scan_next(scan)) {
        if (!scan_declares(scan))
            continue;
        type = type.length ? type : scan->previous;
        const char *after = scan->token.start + scan->token.length;
        const char *value = find_default(after) ? find_default(after) : shared;
        if (!value || !lexeme_in(scan_peek(*scan), "; , ") || lexeme_is(type, "sampler2D"))
            continue;
        const size_t length = value_length(value);
        if (!length)
            return FAIL(FRAGMA_ERROR_SHADER,
                        "%s:%d: the default of %.*s must be a number, true, false, or a "
                        "constructor such as vec2(0.5, 1.0)",
                        editor->path, line_of(editor->source, value), (int)scan->token.length,
                        scan->token.start);
        text_append(&editor->code->source, editor->copied, (size_t)(after - editor->copied));
        text_format(&editor->code->source, " = %.*s(%.*s)", (int)type.length, type.start,
                    (int)length, value);
        lexeme_add(&editor->code->defaulted, scan->token);
        editor->copied = after;
    }
    return FRAGMA_OK;
}

fragma_status transition_adapt(struct adapted_code *code, const char *path, const char *source)
{
    struct editor editor = {code, path, source, source};
    text_add(&code->preamble, "#include <fragma/effects/transition.glsl>\n");
    for (struct scan scan = scan_start(source); scan.token.length; scan_next(&scan))
        if (!scan.depth && lexeme_is(scan.token, "uniform"))
            TRY(add_initializers(&editor, &scan));
    text_add(&code->source, editor.copied);
    return FRAGMA_OK;
}
