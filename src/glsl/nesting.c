#include "glsl/nesting.h"

#include "base/numbers.h"
#include "glsl/declarator.h"

enum {
    LIBRARY_LEVELS = 4,    /* In a function of the prelude's, or of GLSL's own. */
    SUBSCRIPT_LEVELS = 10, /* A variable index may become a binary search. */
    UNROLLED_ROUNDS = 32,  /* The most that Mesa unrolls. */
    /* Unrolling also stops at some size, which leaves few rounds to a loop around another. */
    OUTER_UNROLLED_ROUNDS = 8,
    MOST_LEVELS = 1 << 24
};

/* One of the functions of a name. Calls are not told apart by their arguments. */
struct overload {
    const struct statement *function;
    bool calls_its_name;
    struct overload *other;
};

struct measurer {
    const struct reading *reading;
    struct nesting *items;
    const struct statement *function;
};

static struct nesting measure(struct measurer *measurer, const struct statement *statement);

/* Puts `inner` that many levels deep. */
static void include(struct nesting *outer, int level, struct nesting inner)
{
    if (level + inner.levels > outer->levels) {
        outer->levels = MIN(level + inner.levels, MOST_LEVELS);
        outer->deepest = inner.deepest.word ? inner.deepest : outer->deepest;
    }
    outer->jumps |= inner.jumps;
    outer->has_unknown_loop |= inner.has_unknown_loop;
    outer->has_unsound_switch |= inner.has_unsound_switch;
}

bool has_effects(struct span expression)
{
    for (size_t at = 0; at < expression.count; at++) {
        const struct word *word = expression.items[at].word;
        if (is_assignment(word->text) || list_has("++ --", word->text) ||
            (word->overloads && span_is(expression, at + 1, "(")))
            return true;
    }
    return false;
}

static struct nesting measure_call(const struct measurer *measurer, struct token name)
{
    const struct statement *caller = measurer->function;
    struct nesting result = {.levels = name.word->is_type ? 0 : LIBRARY_LEVELS, .deepest = name};
    for (const struct overload *at = name.word->overloads; at; at = at->other) {
        const bool is_later = caller && at->function->number >= caller->number;
        /* Nothing recurses, so overloads that call each other must not count as a circle. */
        if (!is_later ||
            (name.word->has_prototype && !(at->calls_its_name && caller->name == name.word)))
            include(&result, 0, measurer->items[at->function->number]);
    }
    result.jumps = 0;
    result.has_unsound_switch = false;
    return result;
}

/* From `*at` to the bracket that closes, and moves past that. */
static struct nesting measure_brackets(const struct measurer *measurer, struct span span,
                                       size_t *at)
{
    struct nesting result = {0};
    int choices = 0, colons = 0;
    bool in_or = false, in_and = false;
    while (*at < span.count) {
        const struct token token = span.items[(*at)++];
        const char *text = token.word->text;
        if (*text && strchr(")]}", *text))
            break;
        if (*text == ',' && colons == choices)
            colons = choices = 0;
        choices += *text == '?';
        colons += *text == ':';
        in_or = !strcmp(text, "||") || (in_or && !strchr("?:,", *text));
        in_and = !strcmp(text, "&&") || (in_and && !strchr("?:,", *text));
        const int level = choices + in_or + in_and;
        const bool is_variable_index = *text == '[' && !span_is(span, *at, "]") &&
                                       (span_is_name(span, *at) || !span_is(span, *at + 1, "]"));
        include(
            &result, level,
            (struct nesting){.levels = is_variable_index ? SUBSCRIPT_LEVELS : 0, .deepest = token});
        if (token.word->kind == WORD_NAME && span_is(span, *at, "("))
            include(&result, level, measure_call(measurer, token));
        else if (*text && strchr("([{", *text))
            include(&result, level, measure_brackets(measurer, span, at));
    }
    return result;
}

static struct nesting measure_expression(const struct measurer *measurer, struct span span)
{
    size_t at = 0;
    return measure_brackets(measurer, span, &at);
}

/* Since GLSL 4.20, a local `const` may be computed like any variable. */
static bool is_constant(const struct measurer *measurer, const struct declaration *declaration)
{
    const struct language *language = &measurer->reading->language;
    if (!list_has("const uniform", declaration->storage))
        return false;
    const bool may_vary = measurer->function && !language->es && language->version >= 420;
    struct declarator declarator;
    for (size_t next = 0; next_declarator(declaration, &next, &declarator);) {
        const struct span value = declarator.value;
        for (size_t at = 0; may_vary && at < value.count; at++) {
            const struct word *word = value.items[at].word;
            const bool varies = span_is(value, at + 1, "(")
                                    ? word->overloads || !strncmp(word->text, "fg_", 3)
                                    : !word->is_constant && !word->is_type &&
                                          !span_is(value, at + 2, "length") &&
                                          !list_has("true false", word->text) &&
                                          strncmp(word->text, "gl_M", 4) != 0;
            if (word->kind == WORD_NAME && !span_is(value, at - 1, ".") && varies)
                return false;
        }
        declarator.name.word->is_constant |= *declaration->storage == 'c';
    }
    return true;
}

static struct nesting measure_declaration(const struct measurer *measurer, struct span whole)
{
    const struct declaration declaration = parse_declaration(whole);
    struct nesting result = {.is_constant = is_constant(measurer, &declaration)};
    struct declarator declarator;
    for (size_t at = 0; !result.is_constant && next_declarator(&declaration, &at, &declarator);)
        include(&result, 0, measure_expression(measurer, declarator.value));
    return result;
}

/* Whether a later case than that of this declaration names one of its variables. */
static bool is_skipped(const struct statement *choice, const struct statement *declared)
{
    const struct statement *label = declared->next;
    while (label && label->kind != STATEMENT_LABEL)
        label = label->next;
    const struct token *end = choice->whole.items + choice->whole.count;
    const struct declaration declaration = parse_declaration(declared->value);
    struct declarator declarator;
    for (size_t at = 0; label && next_declarator(&declaration, &at, &declarator);)
        for (const struct token *token = label->whole.items; token < end; token++)
            if (token->word == declarator.name.word)
                return true;
    return false;
}

/* Of a block or a switch. */
static struct nesting measure_children(struct measurer *measurer, const struct statement *parent)
{
    struct nesting result = {0};
    for (const struct statement *child = parent->child; child; child = child->next) {
        const struct nesting inner = measure(measurer, child);
        const bool in_switch = parent->kind == STATEMENT_SWITCH;
        include(&result, result.tail, inner);
        result.tail += MAX(inner.tail, in_switch && inner.jumps);
        result.has_unsound_switch =
            result.has_unsound_switch || (in_switch && child->kind == STATEMENT_DECLARATION &&
                                          !inner.is_constant && is_skipped(parent, child));
    }
    return result;
}

static struct nesting measure_arms(struct measurer *measurer, const struct statement *arm)
{
    struct nesting result = {0};
    for (int level = 0; arm; arm = arm->next) {
        include(&result, level, measure_expression(measurer, arm->value));
        level += arm->value.count > 0;
        const struct nesting inner = measure(measurer, arm->child);
        include(&result, level, inner);
        if (inner.jumps)
            result.tail = MAX(result.tail, level + inner.tail);
    }
    return result;
}

static struct nesting measure_switch(struct measurer *measurer, const struct statement *choice)
{
    struct nesting result = measure_expression(measurer, choice->value);
    include(&result, 2, measure_children(measurer, choice));
    result.jumps &= ~(unsigned)JUMP_BREAK;
    result.has_unsound_switch |= !!(result.jumps & JUMP_CONTINUE_FROM_SWITCH);
    result.jumps |= result.jumps & JUMP_CONTINUE ? JUMP_CONTINUE_FROM_SWITCH : 0;
    result.tail = !!(result.jumps & JUMP_CONTINUE) + !!(result.jumps & JUMP_RETURN);
    return result;
}

/* The levels that unrolling may add. */
static int count_unrolled(const struct statement *loop, struct nesting *round)
{
    if (span_is(loop->value, 0, "fg_repeats"))
        return 0;
    const bool ends_early = round->jumps & (JUMP_BREAK | JUMP_RETURN);
    const int64_t rounds =
        loop->kind == STATEMENT_FOR
            ? count_rounds(span_part(loop->whole, 2, span_closing(loop->whole, 1)))
            : UNBOUNDED_ITERATIONS;
    if (rounds < UNBOUNDED_ITERATIONS && !ends_early)
        return 0;
    if (rounds <= UNROLLED_ROUNDS + 1)
        return (int)rounds;
    const bool is_outer = round->has_unknown_loop;
    round->has_unknown_loop = true;
    return is_outer ? OUTER_UNROLLED_ROUNDS : UNROLLED_ROUNDS;
}

static struct nesting measure_loop(struct measurer *measurer, const struct statement *loop)
{
    struct nesting result = loop->start ? measure(measurer, loop->start) : (struct nesting){0};
    struct nesting round = measure(measurer, loop->child);
    include(&round, round.tail, measure_expression(measurer, loop->value));
    include(&round, round.tail, measure_expression(measurer, loop->step));
    const int unrolled = count_unrolled(loop, &round);
    include(&result, 1 + unrolled, round);
    result.is_constant = false;
    result.jumps &= JUMP_RETURN;
    result.tail = result.jumps != 0;
    return result;
}

static struct nesting measure_by_kind(struct measurer *measurer, const struct statement *statement)
{
    struct nesting result = {0};
    switch (statement->kind) {
    case STATEMENT_DECLARATION:
        return measure_declaration(measurer, statement->value);
    case STATEMENT_FUNCTION:
        return measure(measurer, statement->child);
    case STATEMENT_BLOCK:
        return measure_children(measurer, statement);
    case STATEMENT_IF:
        return measure_arms(measurer, statement->child);
    case STATEMENT_SWITCH:
        return measure_switch(measurer, statement);
    case STATEMENT_FOR:
    case STATEMENT_WHILE:
    case STATEMENT_DO:
        return measure_loop(measurer, statement);
    case STATEMENT_BREAK:
        return (struct nesting){.jumps = JUMP_BREAK};
    case STATEMENT_CONTINUE:
        return (struct nesting){.jumps = JUMP_CONTINUE};
    case STATEMENT_RETURN:
    case STATEMENT_EXPRESSION:
        result = measure_expression(measurer, statement->value);
        result.jumps = statement->kind == STATEMENT_RETURN ? JUMP_RETURN : 0;
        return result;
    default:
        return result;
    }
}

static struct nesting measure(struct measurer *measurer, const struct statement *statement)
{
    struct nesting result = measure_by_kind(measurer, statement);
    if (!result.deepest.word && statement->whole.count)
        result.deepest = statement->whole.items[0];
    measurer->items[statement->number] = result;
    return result;
}

/* Gives the number of prototypes. */
static int list_overloads(struct unit *unit, const struct statement *first)
{
    int prototypes = 0;
    for (const struct statement *at = first; at; at = at->next) {
        if (!at->name)
            continue;
        at->name->overloads = NULL;
        at->name->has_prototype |= at->kind == STATEMENT_PROTOTYPE;
        prototypes += at->kind == STATEMENT_PROTOTYPE;
    }
    for (const struct statement *at = first; at; at = at->next) {
        struct overload *overload =
            at->name && at->child ? unit_allocate(unit, sizeof *overload) : NULL;
        if (!overload)
            continue;
        *overload = (struct overload){at, false, at->name->overloads};
        at->name->overloads = overload;
        for (size_t i = 0; i < at->child->whole.count; i++)
            overload->calls_its_name |= at->child->whole.items[i].word == at->name;
    }
    return prototypes;
}

struct nestings nestings_measure(const struct reading *reading, struct span all)
{
    struct nestings result = {.tree = statements_parse(reading->unit, all)};
    result.items = unit_allocate(reading->unit, result.tree.count * sizeof *result.items);
    if (!result.items)
        return (struct nestings){0};
    struct measurer measurer = {reading, result.items, NULL};
    /* After a prototype, calls come before the definition. */
    bool raised = true;
    for (int left = list_overloads(reading->unit, result.tree.first); raised && left >= 0; left--) {
        raised = false;
        for (const struct statement *at = result.tree.first; at; at = at->next) {
            const int before = result.items[at->number].levels;
            measurer.function = at->kind == STATEMENT_FUNCTION ? at : NULL;
            include(&result.whole, 0, measure(&measurer, at));
            raised |= result.items[at->number].levels > before;
        }
    }
    return result;
}
