#include "effects/size_expression.h"

#include "base/numbers.h"
#include "base/status.h"
#include "glsl/lexer.h"
#include "glsl/literal.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

enum { MAX_NESTING = 64, MAX_NAME = 256 };

static const struct function {
    const char *name;
    double (*unary)(double);
    double (*binary)(double, double); /* Folded over two arguments or more. */
} functions[] = {{"floor", floor},    {"ceil", ceil},      {"round", round},  {"trunc", trunc},
                 {"abs", fabs},       {"sqrt", sqrt},      {"exp", exp},      {"ln", log},
                 {"log2", log2},      {"sin", sin},        {"cos", cos},      {"min", NULL, fmin},
                 {"max", NULL, fmax}, {"mod", NULL, fmod}, {"pow", NULL, pow}};

struct parser {
    const char *at;
    struct size_names names;
    int depth;
    fragma_status status;
};

static double parse_sum(struct parser *parser);

static bool accept(struct parser *parser, const char *sign)
{
    parser->at += strspn(parser->at, " \t\r\n");
    const bool found = !parser->status && strncmp(parser->at, sign, strlen(sign)) == 0;
    parser->at += found ? strlen(sign) : 0;
    return found;
}

static double fail_expected(struct parser *parser, const char *what)
{
    if (!parser->status && *parser->at)
        parser->status =
            FAIL(FRAGMA_ERROR_SHADER, "%s is missing before '%.20s'", what, parser->at);
    else if (!parser->status)
        parser->status = FAIL(FRAGMA_ERROR_SHADER, "%s is missing at the end", what);
    return 0;
}

static void expect(struct parser *parser, const char *sign, const char *what)
{
    if (!accept(parser, sign))
        (void)fail_expected(parser, what);
}

static void read_name(struct parser *parser, char name[MAX_NAME])
{
    const size_t length = lex_name_length(parser->at);
    (void)snprintf(name, MAX_NAME, "%.*s", (int)MIN(length, MAX_NAME), parser->at);
    parser->at += length;
}

static double parse_variable(struct parser *parser)
{
    char name[MAX_NAME];
    double value = 0;
    read_name(parser, name);
    if (!parser->names.find(parser->names.data, name, &value))
        parser->status =
            FAIL(FRAGMA_ERROR_SHADER, "$%s is not $WIDTH, $HEIGHT or an input of one number", name);
    return value;
}

static double parse_call(struct parser *parser)
{
    char name[MAX_NAME];
    read_name(parser, name);
    const struct function *function = functions;
    while (function < functions + COUNT_OF(functions) && strcmp(function->name, name) != 0)
        function++;
    if (function == functions + COUNT_OF(functions)) {
        parser->status = FAIL(FRAGMA_ERROR_SHADER,
                              "there is no function %s, and a variable starts with $", name);
        return 0;
    }
    expect(parser, "(", "'('");
    double value = parse_sum(parser);
    if (function->unary) {
        value = function->unary(value);
    } else {
        expect(parser, ",", "a second argument");
        do
            value = function->binary(value, parse_sum(parser));
        while (accept(parser, ","));
    }
    expect(parser, ")", "')'");
    return value;
}

static double parse_operand(struct parser *parser)
{
    if (accept(parser, "(")) {
        const double value = parse_sum(parser);
        expect(parser, ")", "')'");
        return value;
    }
    if (accept(parser, "$"))
        return parse_variable(parser);
    if (parser->status)
        return 0;
    if (isdigit((unsigned char)parser->at[*parser->at == '.']))
        return literal_read_decimal(parser->at, &parser->at);
    return lex_name_length(parser->at) ? parse_call(parser) : fail_expected(parser, "a value");
}

static double parse_factor(struct parser *parser)
{
    if (++parser->depth > MAX_NESTING && !parser->status)
        parser->status = FAIL(FRAGMA_ERROR_SHADER, "it nests more than %d deep", MAX_NESTING);
    double value = 0;
    if (accept(parser, "-"))
        value = -parse_factor(parser);
    else if (accept(parser, "+"))
        value = parse_factor(parser);
    else
        value = parse_operand(parser);
    if (accept(parser, "**"))
        value = pow(value, parse_factor(parser));
    parser->depth--;
    return value;
}

static double parse_product(struct parser *parser)
{
    for (double value = parse_factor(parser);;) {
        if (accept(parser, "*"))
            value *= parse_factor(parser);
        else if (accept(parser, "/"))
            value /= parse_factor(parser);
        else if (accept(parser, "%"))
            value = fmod(value, parse_factor(parser));
        else
            return value;
    }
}

static double parse_sum(struct parser *parser)
{
    for (double value = parse_product(parser);;) {
        if (accept(parser, "+"))
            value += parse_product(parser);
        else if (accept(parser, "-"))
            value -= parse_product(parser);
        else
            return value;
    }
}

fragma_status size_expression_evaluate(const char *text, struct size_names names, double *value)
{
    struct parser parser = {.at = text, .names = names};
    *value = parse_sum(&parser);
    if (*parser.at)
        (void)fail_expected(&parser, "an operator");
    return parser.status;
}
