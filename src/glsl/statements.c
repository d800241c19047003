#include "glsl/statements.h"

#include "base/numbers.h"
#include "glsl/declarator.h"

/* Bounds the recursion of all that walk the tree. A branch and its braces count as two. */
enum { DEEPEST = 1024 };

struct parser {
    struct unit *unit;
    struct span all; /* Ends with the block that is being read. */
    size_t at, count;
    int depth;
    struct statement **last;
    struct statement spare; /* Stands in where memory runs out. */
};

static struct statement *parse_statement(struct parser *parser);

static struct span slice(const struct parser *parser, size_t start, size_t end)
{
    end = MIN(end, parser->all.count);
    start = MIN(start, end);
    return (struct span){parser->all.items + start, end - start};
}

static bool is_at(const struct parser *parser, const char *text)
{
    return span_is(parser->all, parser->at, text);
}

static bool has_more(const struct parser *parser)
{
    return parser->at < parser->all.count && !parser->unit->status;
}

static struct statement *begin(struct parser *parser, enum statement_kind kind)
{
    struct statement *statement = unit_allocate(parser->unit, sizeof *statement);
    statement = statement ? statement : &parser->spare;
    const struct span here = slice(parser, parser->at, parser->at);
    *statement = (struct statement){
        .kind = kind, .number = parser->count++, .whole = here, .value = here, .step = here};
    *parser->last = statement;
    parser->last = &statement->following;
    return statement;
}

static struct statement *finish(const struct parser *parser, struct statement *statement)
{
    statement->whole =
        slice(parser, (size_t)(statement->whole.items - parser->all.items), parser->at);
    return statement;
}

/* These two move past the token that ends what they give. */
static struct span take_until(struct parser *parser, const char *end)
{
    const size_t start = parser->at;
    parser->at = span_find(parser->all, start, end) + 1;
    return slice(parser, start, parser->at - 1);
}

static struct span take_bracketed(struct parser *parser)
{
    const size_t open = parser->at;
    parser->at = span_closing(parser->all, open) + 1;
    return slice(parser, open + 1, parser->at - 1);
}

static struct statement *parse_simple(struct parser *parser)
{
    struct statement *statement = begin(parser, STATEMENT_EXPRESSION);
    statement->value = take_until(parser, ";");
    if (is_declaration(statement->value))
        statement->kind = STATEMENT_DECLARATION;
    return finish(parser, statement);
}

static struct statement *parse_braces(struct parser *parser)
{
    const struct span outer = parser->all;
    const size_t close = span_closing(outer, parser->at++);
    struct statement *first = NULL;
    parser->all.count = close;
    for (struct statement **end = &first; has_more(parser); end = &(*end)->next)
        *end = parse_statement(parser);
    parser->all = outer;
    parser->at = close + 1;
    return first;
}

static struct statement *parse_arms(struct parser *parser)
{
    struct statement *first = NULL;
    for (struct statement **end = &first; !parser->unit->status; end = &(*end)->next) {
        const bool tests = is_at(parser, "if") && span_is(parser->all, parser->at + 1, "(");
        struct statement *arm = *end = begin(parser, STATEMENT_ARM);
        parser->at += tests;
        if (tests)
            arm->value = take_bracketed(parser);
        arm->child = parse_statement(parser);
        finish(parser, arm);
        if (!tests || !is_at(parser, "else"))
            break;
        parser->at++;
    }
    return first;
}

static void parse_for(struct parser *parser, struct statement *loop)
{
    const struct span outer = parser->all;
    const size_t close = span_closing(outer, parser->at++);
    parser->all.count = close;
    loop->start = parse_simple(parser);
    loop->value = take_until(parser, ";");
    loop->step = slice(parser, parser->at, close);
    parser->all = outer;
    parser->at = close + 1;
    loop->child = parse_statement(parser);
}

static void parse_do(struct parser *parser, struct statement *loop)
{
    loop->child = parse_statement(parser);
    if (!is_at(parser, "while") || !span_is(parser->all, parser->at + 1, "(")) {
        loop->kind = STATEMENT_BLOCK;
        return;
    }
    parser->at++;
    loop->value = take_bracketed(parser);
    parser->at += is_at(parser, ";");
}

/* The colon of a label is the first that no `?` has asked for. */
static struct span take_label(struct parser *parser)
{
    const size_t start = parser->at;
    for (int owed = 1; owed && has_more(parser); parser->at++)
        owed += is_at(parser, "?") - is_at(parser, ":");
    return slice(parser, start, parser->at - 1);
}

static enum statement_kind kind_at(const struct parser *parser)
{
    static const struct {
        const char *word, *then;
        enum statement_kind kind;
    } openings[] = {
        {"{", NULL, STATEMENT_BLOCK},       {"if", "(", STATEMENT_IF},
        {"switch", "(", STATEMENT_SWITCH},  {"case", NULL, STATEMENT_LABEL},
        {"default", ":", STATEMENT_LABEL},  {"for", "(", STATEMENT_FOR},
        {"while", "(", STATEMENT_WHILE},    {"do", NULL, STATEMENT_DO},
        {"break", ";", STATEMENT_BREAK},    {"continue", ";", STATEMENT_CONTINUE},
        {"return", NULL, STATEMENT_RETURN}, {"discard", ";", STATEMENT_DISCARD},
    };
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (is_at(parser, openings[i].word) &&
            (!openings[i].then || span_is(parser->all, parser->at + 1, openings[i].then)))
            return openings[i].kind;
    return STATEMENT_EXPRESSION;
}

static void parse_after_keyword(struct parser *parser, struct statement *statement)
{
    switch (statement->kind) {
    case STATEMENT_SWITCH:
        statement->value = take_bracketed(parser);
        statement->child = is_at(parser, "{") ? parse_braces(parser) : NULL;
        break;
    case STATEMENT_LABEL:
        statement->value = take_label(parser);
        break;
    case STATEMENT_FOR:
        parse_for(parser, statement);
        break;
    case STATEMENT_WHILE:
        statement->value = take_bracketed(parser);
        statement->child = parse_statement(parser);
        break;
    case STATEMENT_DO:
        parse_do(parser, statement);
        break;
    default:
        statement->value = take_until(parser, ";");
    }
}

static struct statement *parse_statement(struct parser *parser)
{
    const enum statement_kind kind = kind_at(parser);
    if (kind != STATEMENT_EXPRESSION && parser->depth == DEEPEST)
        unit_refuse(parser->unit, parser->all.items[parser->at],
                    "statements nest more than %d deep; write a chain of `else if`, or a switch",
                    DEEPEST);
    if (kind == STATEMENT_EXPRESSION || parser->unit->status)
        return parse_simple(parser);
    struct statement *statement = begin(parser, kind);
    parser->depth++;
    if (kind == STATEMENT_BLOCK) {
        statement->child = parse_braces(parser);
    } else if (kind == STATEMENT_IF) {
        statement->child = parse_arms(parser);
    } else {
        parser->at++;
        parse_after_keyword(parser, statement);
    }
    parser->depth--;
    return finish(parser, statement);
}

static struct statement *parse_global(struct parser *parser)
{
    const struct declaration head = parse_declaration(span_from(parser->all, parser->at));
    if (!span_is_name(head.declarators, 0) || !span_is(head.declarators, 1, "("))
        return parse_simple(parser);
    struct statement *function = begin(parser, STATEMENT_PROTOTYPE);
    function->type = head.type;
    function->name = head.declarators.items[0].word;
    parser->at = (size_t)(head.declarators.items + 1 - parser->all.items);
    function->value = take_bracketed(parser);
    if (is_at(parser, "{")) {
        function->kind = STATEMENT_FUNCTION;
        function->child = parse_statement(parser);
    } else {
        take_until(parser, ";");
    }
    return finish(parser, function);
}

struct statements statements_parse(struct unit *unit, struct span all)
{
    struct statement *first = NULL;
    struct parser parser = {.unit = unit, .all = all, .last = &first};
    for (struct statement **end = &first; has_more(&parser); end = &(*end)->next)
        *end = parse_global(&parser);
    return unit->status ? (struct statements){0} : (struct statements){first, parser.count};
}
