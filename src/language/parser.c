/* Recursive descent, with Python's precedences. The first failure sticks and ends the text, so the
 * rules need no checks of their own. */
#include "language/parser.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "language/lexer.h"

#define FAIL_AT(parser, place, ...)                                                                \
    ((parser)->status ? (void)0 : check(parser, place, FAIL(FRAGMA_ERROR_ARGUMENT, __VA_ARGS__)))

enum level { ANY, OR, AND, NOT, COMPARISON, BIT_OR, BIT_XOR, BIT_AND, SHIFT, SUM, PRODUCT, SIGN };

static const struct operator_sign {
    const char *spelling, *assigning, *function;
    enum level level;
} infixes[] = {{"or", NULL, "or", OR},
               {"and", NULL, "and", AND},
               {"<", NULL, "less", COMPARISON},
               {"<=", NULL, "less_equal", COMPARISON},
               {">", NULL, "greater", COMPARISON},
               {">=", NULL, "greater_equal", COMPARISON},
               {"==", NULL, "equal", COMPARISON},
               {"!=", NULL, "not_equal", COMPARISON},
               {"|", "|=", "bitwise_or", BIT_OR},
               {"^", "^=", "bitwise_xor", BIT_XOR},
               {"&", "&=", "bitwise_and", BIT_AND},
               {"<<", "<<=", "left_shift", SHIFT},
               {">>", ">>=", "right_shift", SHIFT},
               {"+", "+=", "add", SUM},
               {"-", "-=", "subtract", SUM},
               {"*", "*=", "multiply", PRODUCT},
               {"/", "/=", "divide", PRODUCT},
               {"//", "//=", "floor_divide", PRODUCT},
               {"%", "%=", "remainder", PRODUCT},
               {"@", "@=", "matmul", PRODUCT},
               {"**", "**=", "power", SIGN},
               {0}},
  prefixes[] = {{"not", NULL, "not", NOT},
                {"-", NULL, "negative", SIGN},
                {"+", NULL, "positive", SIGN},
                {"~", NULL, "invert", SIGN},
                {0}};

static const struct {
    const char *spelling;
    fragma_argument value;
} literals[] = {{"None", FRAGMA_NONE},
                {"True", FRAGMA_TRUTH(1)},
                {"False", FRAGMA_TRUTH(0)},
                {"...", {.kind = FRAGMA_ARGUMENT_ELLIPSIS}}};

static const char *const keywords[] = {"None", "True", "False", "and",    "or",     "not",
                                       "if",   "else", "for",   "while",  "in",     "is",
                                       "def",  "from", "as",    "import", "lambda", "return"};

/* What may stand before a function's name, and changes nothing. */
static const char *const modules[] = {"np", "numpy", "scipy", "ndimage", "ndi", "xp", "fg"};

struct parser {
    struct program *program;
    struct lexer lexer;
    fragma_status status;
    int nesting;
};

static enum level parse_operators(struct parser *parser, enum level least);
static void parse_expression(struct parser *parser);

static void check(struct parser *parser, size_t place, fragma_status status)
{
    if (!parser->status)
        parser->status = program_blame(parser->program, place, status);
    if (parser->status)
        parser->lexer = (struct lexer){.text = ""};
}

/* Returns the place of the token that it leaves. */
static size_t advance(struct parser *parser)
{
    const size_t place = parser->lexer.start;
    const fragma_status status = lexer_advance(&parser->lexer);
    check(parser, parser->lexer.start, status);
    return place;
}

static struct lexer following(struct lexer lexer)
{
    (void)lexer_advance(&lexer); /* A failure comes again when the parser gets there. */
    return lexer;
}

static bool is(const struct parser *parser, const char *spelling)
{
    return lexer_is(&parser->lexer, spelling);
}

static bool next_is(const struct parser *parser, const char *spelling)
{
    const struct lexer next = following(parser->lexer);
    return lexer_is(&next, spelling);
}

static bool is_among(const struct lexer *lexer, const char *const *words, size_t count)
{
    while (count && !lexer_is(lexer, words[count - 1]))
        count--;
    return count;
}

static bool is_name(const struct lexer *lexer)
{
    return lexer->kind == LEXEME_NAME && !is_among(lexer, keywords, COUNT_OF(keywords));
}

static bool accept(struct parser *parser, const char *spelling)
{
    const bool found = is(parser, spelling);
    if (found)
        advance(parser);
    return found;
}

static void fail_expected(struct parser *parser, const char *wanted)
{
    const struct lexer at = parser->lexer;
    if (at.kind == LEXEME_END || at.kind == LEXEME_BREAK)
        FAIL_AT(parser, at.start, "%s is missing here", wanted);
    else
        FAIL_AT(parser, at.start, "expected %s, not '%.*s'", wanted,
                (int)MIN(at.end - at.start, 40), at.text + at.start);
}

static void close_bracket(struct parser *parser, size_t opening)
{
    const bool round = parser->program->text[opening] == '(';
    if (parser->lexer.kind == LEXEME_END || parser->lexer.kind == LEXEME_BREAK)
        FAIL_AT(parser, opening, "this '%c' is never closed", round ? '(' : '[');
    else if (!accept(parser, round ? ")" : "]"))
        fail_expected(parser, round ? "an operator, ',' or ')'" : "an operator, ',' or ']'");
}

static void emit(struct parser *parser, struct instruction instruction)
{
    struct program *program = parser->program;
    if (!parser->status)
        check(parser, 0, RESERVE(program->instructions, program->capacity, program->count + 1));
    if (!parser->status)
        program->instructions[program->count++] = instruction;
}

#define EMIT(parser, ...) emit(parser, (struct instruction){__VA_ARGS__})

static const char *copy_name(struct parser *parser, const struct lexer *at)
{
    const char *name =
        arena_string(&parser->program->arena, at->text + at->start, at->end - at->start);
    if (!name)
        check(parser, 0, FAIL_MEMORY());
    return name ? name : "";
}

static void emit_variable(struct parser *parser, enum opcode opcode, const struct lexer *at)
{
    struct program *program = parser->program;
    int number = program_find(program, at->text + at->start, at->end - at->start);
    if (number < 0 && program->variable_count == MAX_NAMES) {
        FAIL_AT(parser, at->start, "the text has more than %d names", MAX_NAMES);
        return;
    }
    if (number < 0) {
        number = program->variable_count++;
        program->variables[number] = (struct variable){copy_name(parser, at), opcode == DO_LOAD};
    }
    program->variables[number].is_assigned |= opcode == DO_STORE;
    EMIT(parser, opcode, number, at->start);
}

static bool ends_items(const struct parser *parser)
{
    return parser->lexer.kind == LEXEME_END || parser->lexer.kind == LEXEME_BREAK ||
           is(parser, ")") || is(parser, "]");
}

/* Items with commas between them, as one list or tuple. A lone item is no tuple. */
static void parse_items(struct parser *parser, enum opcode opcode, size_t place,
                        void (*parse_item)(struct parser *))
{
    int count = 0;
    bool has_comma = false;
    while (!ends_items(parser)) {
        parse_item(parser);
        count++;
        if (!accept(parser, ","))
            break;
        has_comma = true;
    }
    if (opcode == DO_LIST || has_comma || count != 1)
        EMIT(parser, opcode, count, place);
}

/* Returns the number of arguments. */
static int parse_arguments(struct parser *parser)
{
    const size_t opening = advance(parser);
    int count = 0;
    for (bool has_keyword = false, more = true; more && !ends_items(parser); count++) {
        const struct lexer name = parser->lexer;
        const bool is_keyword = is_name(&name) && next_is(parser, "=");
        if (has_keyword && !is_keyword)
            FAIL_AT(parser, name.start, "an argument without a name follows one with a name");
        for (int i = 0; is_keyword && i < 2; i++)
            advance(parser);
        parse_expression(parser);
        if (is_keyword)
            EMIT(parser, DO_KEYWORD, 0, name.start, copy_name(parser, &name));
        has_keyword = is_keyword;
        more = accept(parser, ",");
    }
    close_bracket(parser, opening);
    return count;
}

static void parse_subscript(struct parser *parser)
{
    const size_t place = parser->lexer.start;
    if (is(parser, ":"))
        EMIT(parser, DO_CONSTANT, 0, place);
    else
        parse_expression(parser);
    if (!is(parser, ":"))
        return;
    for (int i = 0; i < 2; i++)
        if (accept(parser, ":") && !is(parser, ":") && !is(parser, ",") && !ends_items(parser))
            parse_expression(parser);
        else
            EMIT(parser, DO_CONSTANT, 0, place);
    EMIT(parser, DO_SLICE, 3, place);
}

static void parse_name(struct parser *parser)
{
    while (is_among(&parser->lexer, modules, COUNT_OF(modules)) && next_is(parser, ".")) {
        advance(parser);
        advance(parser);
    }
    const struct lexer name = parser->lexer;
    if (!is_name(&name))
        fail_expected(parser, "a name");
    advance(parser);
    if (!is(parser, "(")) {
        emit_variable(parser, DO_LOAD, &name);
        return;
    }
    const int count = parse_arguments(parser);
    EMIT(parser, DO_CALL, count, name.start, copy_name(parser, &name));
}

static void parse_atom(struct parser *parser)
{
    const struct lexer first = parser->lexer;
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        if (accept(parser, literals[i].spelling)) {
            EMIT(parser, DO_CONSTANT, 0, first.start, .constant = literals[i].value);
            return;
        }
    if (first.kind == LEXEME_NUMBER || first.kind == LEXEME_STRING) {
        fragma_argument value = {0};
        check(parser, first.start, lexer_constant(&first, &parser->program->arena, &value));
        EMIT(parser, DO_CONSTANT, 0, advance(parser), .constant = value);
    } else if (is_name(&first)) {
        parse_name(parser);
    } else if (accept(parser, "(") || accept(parser, "[")) {
        const enum opcode opcode = lexer_is(&first, "(") ? DO_TUPLE : DO_LIST;
        parse_items(parser, opcode, first.start, parse_expression);
        close_bracket(parser, first.start);
    } else {
        fail_expected(parser, "a value");
    }
}

static void parse_postfixes(struct parser *parser)
{
    parse_atom(parser);
    for (;;) {
        const size_t place = parser->lexer.start;
        if (accept(parser, "[")) {
            if (is(parser, "]"))
                fail_expected(parser, "an index");
            parse_items(parser, DO_TUPLE, place + 1, parse_subscript);
            close_bracket(parser, place);
            EMIT(parser, DO_INDEX, 2, place);
        } else if (accept(parser, ".")) {
            const struct lexer name = parser->lexer;
            if (!is_name(&name))
                fail_expected(parser, "a name");
            advance(parser);
            const enum opcode opcode = is(parser, "(") ? DO_METHOD : DO_ATTRIBUTE;
            const int count = opcode == DO_METHOD ? parse_arguments(parser) : 0;
            EMIT(parser, opcode, count + 1, name.start, copy_name(parser, &name));
        } else {
            return;
        }
    }
}

static const struct operator_sign *find_sign(const struct parser *parser,
                                             const struct operator_sign *sign, enum level least)
{
    while (sign->spelling && !is(parser, sign->spelling))
        sign++;
    return sign->spelling && sign->level >= least ? sign : NULL;
}

/* x < y < z is (x < y) & (y < z), with y computed once. */
static void parse_comparisons(struct parser *parser, const struct operator_sign *sign)
{
    const size_t first = parser->lexer.start;
    int links = 0;
    for (const struct operator_sign *next; sign; sign = next, links++) {
        const size_t place = advance(parser);
        const enum level between = parse_operators(parser, BIT_OR);
        next = find_sign(parser, infixes, COMPARISON);
        if (next && between <= BIT_AND)
            FAIL_AT(parser, parser->lexer.start,
                    "&, | and ^ bind more tightly than comparisons: write (x > 0) & (y > 0)");
        EMIT(parser, next ? DO_CHAIN : DO_OPERATOR, 2, place, sign->function);
    }
    while (--links)
        EMIT(parser, DO_OPERATOR, 2, first, "bitwise_and");
}

static bool enter(struct parser *parser)
{
    if (++parser->nesting > MAX_NESTING)
        FAIL_AT(parser, parser->lexer.start, "the text nests more than %d deep", MAX_NESTING);
    return !parser->status;
}

/* Takes the operators of this level and above, and returns the level of the outermost. */
static enum level parse_operators(struct parser *parser, enum level least)
{
    enum level outermost = SIGN;
    const struct operator_sign *sign = find_sign(parser, prefixes, least);
    if (enter(parser) && sign) {
        const size_t place = advance(parser);
        parse_operators(parser, sign->level);
        EMIT(parser, DO_OPERATOR, 1, place, sign->function);
    } else {
        parse_postfixes(parser);
    }
    while ((sign = find_sign(parser, infixes, least)) != NULL) {
        outermost = sign->level;
        if (sign->level == COMPARISON) {
            parse_comparisons(parser, sign);
            continue;
        }
        const size_t place = advance(parser);
        parse_operators(parser, sign->level == SIGN ? SIGN : sign->level + 1);
        EMIT(parser, DO_OPERATOR, 2, place, sign->function);
    }
    parser->nesting--;
    return outermost;
}

static void parse_expression(struct parser *parser)
{
    parse_operators(parser, ANY);
    const size_t place = parser->lexer.start;
    if (!accept(parser, "if"))
        return;
    parse_operators(parser, ANY);
    if (!accept(parser, "else"))
        fail_expected(parser, "'else'");
    if (enter(parser))
        parse_expression(parser);
    parser->nesting--;
    EMIT(parser, DO_OPERATOR, 3, place, "if");
}

/* Passes "x =" or "x, y =" if that comes next, and returns the number of names. */
static int skip_targets(struct parser *parser)
{
    struct lexer at = parser->lexer;
    for (int count = 1; is_name(&at); count++) {
        at = following(at);
        if (lexer_is(&at, "=")) {
            parser->lexer = at;
            advance(parser);
            return count;
        }
        if (!lexer_is(&at, ","))
            break;
        at = following(at);
    }
    return 0;
}

static void parse_value(struct parser *parser)
{
    if (ends_items(parser))
        fail_expected(parser, "a value");
    parse_items(parser, DO_TUPLE, parser->lexer.start, parse_expression);
}

static void parse_statement(struct parser *parser)
{
    struct lexer target = parser->lexer;
    for (const struct operator_sign *sign = infixes; sign->spelling && is_name(&target); sign++)
        if (sign->assigning && next_is(parser, sign->assigning)) {
            emit_variable(parser, DO_LOAD, &target);
            advance(parser);
            const size_t place = advance(parser);
            parse_value(parser);
            EMIT(parser, DO_OPERATOR, 2, place, sign->function);
            emit_variable(parser, DO_STORE, &target);
            return;
        }
    const int count = skip_targets(parser);
    parse_value(parser);
    if (count > 1)
        EMIT(parser, DO_UNPACK, count, target.start);
    for (int i = 0; i < count && !parser->status; i++, target = following(following(target))) {
        emit_variable(parser, DO_STORE, &target);
        if (count > 1)
            EMIT(parser, DO_DROP);
    }
}

fragma_status program_parse(struct program *program)
{
    struct parser parser = {.program = program, .lexer = {program->text}};
    for (advance(&parser); parser.lexer.kind != LEXEME_END; advance(&parser)) {
        if (parser.lexer.kind == LEXEME_BREAK)
            continue;
        if (program->count)
            EMIT(&parser, DO_DROP);
        parse_statement(&parser);
        if (is(&parser, "="))
            FAIL_AT(&parser, parser.lexer.start,
                    "only a name can be assigned to; use == to compare, and where() to replace "
                    "elements");
        else if (is(&parser, ")") || is(&parser, "]"))
            FAIL_AT(&parser, parser.lexer.start, "this bracket closes nothing");
        else if (!ends_items(&parser))
            fail_expected(&parser, "an operator");
    }
    if (!program->count)
        fail_expected(&parser, "an expression");
    return parser.status;
}
