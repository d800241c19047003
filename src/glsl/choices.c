/* a ? x : b ? y : z first finds the number of the operand, in a variable of its own, and then
 * halves its way to that operand:
 *
 *   (n = -1, n = n < 0 && a ? 0 : n, n = n < 0 && b ? 1 : n, n < 0 ? z : n < 1 ? x : y) */
#include "glsl/choices.h"

#include "base/grow.h"
#include "glsl/statements.h"

enum { SHORTEST_CHAIN = 4, DEEPEST = 256 };

struct writer {
    struct reading *reading;
    struct rewriter *rewriter;
    int depth;
};

struct chain {
    struct link {
        struct span condition, value;
    } * links;
    size_t count, capacity;
    struct span otherwise;
    const char *variable;
};

static void add_expression(struct writer *writer, struct span span);

/* The first `?`, comma or assignment outside brackets. Expectations in tests have made tokens that
 * only start with a comma. */
static size_t operand_end(struct span span)
{
    size_t at = 0;
    while (at < span.count && !span_is(span, at, "?") && *span_text(span, at) != ',' &&
           !is_assignment(span_text(span, at)))
        at = span_closing(span, at) + 1;
    return at < span.count ? at : span.count;
}

static size_t find_colon(struct span span, size_t question)
{
    size_t at = question;
    for (int owed = 0; at < span.count; at = span_closing(span, at) + 1) {
        owed += span_is(span, at, "?") - span_is(span, at, ":");
        if (!owed)
            return at;
    }
    return span.count;
}

/* The first comma that lies in no bracket and in no `?:`. */
static size_t choice_end(struct span span)
{
    size_t at = 0;
    while (at < span.count && *span_text(span, at) != ',')
        at = (span_is(span, at, "?") ? find_colon(span, at) : span_closing(span, at)) + 1;
    return at < span.count ? at : span.count;
}

/* Without the brackets that macros put around each link. */
static struct span unwrap(struct span span)
{
    while (span_is(span, 0, "(") && span_is(span, span.count - 1, ")") &&
           span_closing(span, 0) == span.count - 1) {
        const struct span inner = span_part(span, 1, span.count - 1);
        if (choice_end(inner) < inner.count)
            break;
        span = inner;
    }
    return span;
}

static struct chain read_chain(struct unit *unit, struct span span)
{
    struct chain chain = {.otherwise = span};
    for (;; span = unwrap(chain.otherwise)) {
        const size_t question = operand_end(span);
        const size_t colon = span_is(span, question, "?") ? find_colon(span, question) : span.count;
        if (colon == span.count)
            return chain;
        if (RESERVE(chain.links, chain.capacity, chain.count + 1)) {
            unit_fail_memory(unit);
            return chain;
        }
        chain.links[chain.count++] =
            (struct link){span_part(span, 0, question), span_part(span, question + 1, colon)};
        chain.otherwise = span_from(span, colon + 1);
    }
}

#define SAY(...)                                                                                   \
    rewriter_say(writer->rewriter, word_format(writer->reading->unit, __VA_ARGS__)->text)

static void add_operand(struct writer *writer, struct span span)
{
    rewriter_say(writer->rewriter, "(");
    add_expression(writer, span);
    rewriter_say(writer->rewriter, ")");
}

static void add_halves(struct writer *writer, const struct chain *chain, size_t first, size_t end)
{
    if (end - first == 1) {
        add_operand(writer, chain->links[first].value);
        return;
    }
    const size_t middle = first + (end - first) / 2;
    SAY("( %s < %zu ?", chain->variable, middle);
    add_halves(writer, chain, first, middle);
    rewriter_say(writer->rewriter, ":");
    add_halves(writer, chain, middle, end);
    rewriter_say(writer->rewriter, ")");
}

static void add_long_chain(struct writer *writer, struct chain *chain)
{
    struct reading *reading = writer->reading;
    const char *n = word_format(reading->unit, "fg_choice_%d", reading->choice_count++)->text;
    chain->variable = n;
    text_format(&reading->globals, "int %s = 0;\n", n);
    SAY("( %s = - 1 ,", n);
    for (size_t i = 0; i < chain->count; i++) {
        SAY("%s = %s < 0 &&", n, n);
        add_operand(writer, chain->links[i].condition);
        SAY("? %zu : %s ,", i, n);
    }
    SAY("%s < 0 ?", n);
    add_operand(writer, chain->otherwise);
    rewriter_say(writer->rewriter, ":");
    add_halves(writer, chain, 0, chain->count);
    rewriter_say(writer->rewriter, ")");
}

static void add_choice(struct writer *writer, struct span span)
{
    struct chain chain = read_chain(writer->reading->unit, span);
    if (chain.count >= SHORTEST_CHAIN) {
        add_long_chain(writer, &chain);
    } else if (!chain.count) {
        rewriter_add(writer->rewriter, span);
    } else {
        for (size_t i = 0; i < chain.count; i++) {
            add_expression(writer, chain.links[i].condition);
            rewriter_say(writer->rewriter, "?");
            add_expression(writer, chain.links[i].value);
            rewriter_say(writer->rewriter, ":");
        }
        add_expression(writer, chain.otherwise);
    }
    free(chain.links);
}

/* Any chains that it has are in brackets. */
static void add_plain(struct writer *writer, struct span span)
{
    for (size_t at = 0; at < span.count;) {
        const size_t close = span_closing(span, at);
        rewriter_add(writer->rewriter, span_part(span, at, at + 1));
        add_expression(writer, span_part(span, at + 1, close));
        at = close > at ? close : at + 1;
    }
}

static void add_expression(struct writer *writer, struct span span)
{
    if (writer->depth == DEEPEST) {
        rewriter_add(writer->rewriter, span);
        return;
    }
    writer->depth++;
    while (span.count) {
        size_t end = operand_end(span);
        if (span_is(span, end, "?")) {
            end = choice_end(span);
            add_choice(writer, span_part(span, 0, end));
        } else {
            add_plain(writer, span_part(span, 0, ++end));
        }
        span = span_from(span, end);
    }
    writer->depth--;
}

void add_with_shallow_choices(struct reading *reading, struct rewriter *rewriter, struct span span)
{
    add_expression(&(struct writer){reading, rewriter, 0}, span);
}
