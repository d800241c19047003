/* Integer expressions, for #if and for the sizes of arrays. */
#include "glsl/macros.h"

#include "base/numbers.h"

#include <stdlib.h>

enum { MAX_NESTING = 200 };

struct parser {
    struct span span;
    size_t at;
    int depth;
    int skipped; /* Inside operands whose value does not count, and which may divide by zero. */
    bool strict, failed;
};

static int64_t parse_choice(struct parser *parser);

static bool accept(struct parser *parser, const char *text)
{
    const bool found = !parser->failed && span_is(parser->span, parser->at, text);
    parser->at += found;
    return found;
}

static int64_t parse_word(struct parser *parser)
{
    if (parser->at >= parser->span.count) {
        parser->failed = true;
        return 0;
    }
    const struct word *word = parser->span.items[parser->at++].word;
    if (word->kind == WORD_NAME) {
        parser->failed |= parser->strict && !word->has_value;
        return word->value;
    }
    char *end = NULL;
    const unsigned long long value = strtoull(word->text, &end, 0);
    parser->failed |= word->kind != WORD_NUMBER || (*end && !list_has("u U", end));
    return (int64_t)value;
}

static int64_t parse_operand(struct parser *parser)
{
    int64_t value = 0;
    parser->failed |= ++parser->depth > MAX_NESTING;
    if (accept(parser, "(")) {
        value = parse_choice(parser);
        parser->failed |= !accept(parser, ")");
    } else if (accept(parser, "-")) {
        value = (int64_t)(0 - (uint64_t)parse_operand(parser));
    } else if (accept(parser, "!")) {
        value = !parse_operand(parser);
    } else if (accept(parser, "~")) {
        value = ~parse_operand(parser);
    } else if (accept(parser, "+")) {
        value = parse_operand(parser);
    } else {
        value = parse_word(parser);
    }
    parser->depth--;
    return value;
}

static int64_t divide(struct parser *parser, bool remainder, int64_t a, int64_t b)
{
    if (b == 0 || (b == -1 && a == INT64_MIN)) {
        parser->failed |= !parser->skipped;
        return 0;
    }
    return remainder ? a % b : a / b;
}

static int64_t apply(struct parser *parser, const char *sign, int64_t a, int64_t b)
{
    const bool doubled = sign[1] == sign[0], or_equal = sign[1] == '=';
    switch (sign[0]) {
    case '|':
        return doubled ? a || b : a | b;
    case '&':
        return doubled ? a && b : a & b;
    case '^':
        return a ^ b;
    case '=':
        return a == b;
    case '!':
        return a != b;
    case '<':
        return doubled ? (int64_t)((uint64_t)a << (b & 63)) : a < b || (or_equal && a == b);
    case '>':
        return doubled ? a >> (b & 63) : a > b || (or_equal && a == b);
    case '+':
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case '-':
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case '*':
        return (int64_t)((uint64_t)a * (uint64_t)b);
    default:
        return divide(parser, sign[0] == '%', a, b);
    }
}

/* From 1 for the loosest binary operator up. 0 for anything else. */
static size_t precedence(const char *sign)
{
    static const char *const levels[] = {"||",    "&&",        "|",     "^",   "&",
                                         "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (list_has(levels[i], sign))
            return i + 1;
    return 0;
}

static int64_t parse_binary(struct parser *parser, size_t loosest)
{
    int64_t value = parse_operand(parser);
    while (!parser->failed && precedence(span_text(parser->span, parser->at)) >= loosest) {
        const char *sign = span_text(parser->span, parser->at++);
        const bool decided = strcmp(sign, value ? "||" : "&&") == 0;
        parser->skipped += decided;
        const int64_t right = parse_binary(parser, precedence(sign) + 1);
        parser->skipped -= decided;
        value = apply(parser, sign, value, right);
    }
    return value;
}

static int64_t parse_choice(struct parser *parser)
{
    const int64_t condition = parse_binary(parser, 1);
    if (!accept(parser, "?"))
        return condition;
    parser->depth++;
    const int64_t first = parse_choice(parser);
    parser->failed |= !accept(parser, ":");
    const int64_t second = parse_choice(parser);
    parser->depth--;
    return condition ? first : second;
}

bool evaluate_integer(struct span span, bool strict, int64_t *value)
{
    struct parser parser = {.span = span, .strict = strict};
    *value = parse_choice(&parser);
    return !parser.failed && parser.at == span.count;
}
