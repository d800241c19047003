/* A bound on the loop iterations of one fragment. Short counted loops, as most stencils have, need
 * neither the guard against llvmpipe's cap nor probes for uneven cost. Whatever is in doubt counts
 * as unbounded. */
#include "base/numbers.h"
#include "glsl/macros.h"
#include "glsl/reading.h"

enum { MAX_NESTING = 8, LARGEST_CONSTANT = 1 << 20 };

struct code {
    struct span all;
    bool writes_arguments; /* Some function has an output parameter. */
};

/* Whether the name at `at` is declared there, or may be changed. */
static bool is_written(const struct code *code, size_t at)
{
    const struct span all = code->all;
    size_t before = at - 1, after = at + 1;
    if (at && all.items[before].word->is_type)
        return true;
    while (span_is(all, before, "(") && span_is(all, after, ")")) {
        if (code->writes_arguments)
            return true;
        before--;
        after++;
    }
    /* A swizzle of a scalar can be assigned to. */
    if (list_has("= += -= *= /= %= <<= >>= &= |= ^= ++ -- .", span_text(all, after)) ||
        list_has("++ --", span_text(all, before)))
        return true;
    return code->writes_arguments && list_has("( ,", span_text(all, before)) &&
           list_has(") ,", span_text(all, after));
}

/* Plain arithmetic on numbers, and on constants that nothing hides. */
static bool read_constant(struct span span, int64_t *value)
{
    for (size_t at = 0; at < span.count; at++) {
        const struct word *word = span.items[at].word;
        if (word->kind == WORD_NAME
                ? word->writes != 1
                : word->kind != WORD_NUMBER && !list_has("+ - * / ( )", word->text))
            return false;
    }
    return evaluate_integer(span, true, value) && *value > -LARGEST_CONSTANT &&
           *value < LARGEST_CONSTANT;
}

/* What `i++`, `--i` or `i += 2` adds, or 0. */
static int64_t read_stride(struct span step, const char *name)
{
    int64_t stride = 1;
    const bool prefix = step.count == 2 && span_is(step, 1, name);
    const char *sign = span_text(step, !prefix);
    if (!span_is(step, prefix, name) ||
        !(step.count == 2 ? list_has("++ --", sign)
                          : list_has("+= -=", sign) && read_constant(span_from(step, 2), &stride)))
        return 0;
    return sign[0] == '+' ? stride : -stride;
}

/* The rounds of `int i = A; i < B; i++` and its like, if the body leaves `i` alone. */
int64_t count_rounds(struct span header)
{
    const size_t first = span_find(header, 0, ";"), second = span_find(header, first + 1, ";");
    const struct span test = span_part(header, first + 1, second);
    const char *name = span_text(header, 1), *relation = span_text(test, 1);
    const int64_t stride = read_stride(span_from(header, second + 1), name);
    int64_t start, limit;
    if (!span_is(header, 2, "=") || !span_is(test, 0, name) ||
        !list_has(stride > 0 ? "< <=" : "> >=", relation) || !stride ||
        !read_constant(span_part(header, 3, first), &start) ||
        !read_constant(span_from(test, 2), &limit))
        return UNBOUNDED_ITERATIONS;
    /* Unsigned numbers wrap below zero. */
    const bool rising_from_zero = stride > 0 && start >= 0 && limit >= 0;
    if (!span_is(header, 0, "int") && !(span_is(header, 0, "uint") && rising_from_zero))
        return UNBOUNDED_ITERATIONS;
    for (size_t at = 0; at < header.count && !rising_from_zero; at++)
        if (header.items[at].word->is_unsigned)
            return UNBOUNDED_ITERATIONS;
    return MAX((limit - start) / stride + 1, 0);
}

/* Past the statement that starts at `at`, and any `else` that follows. */
static size_t statement_end(struct span all, size_t at)
{
    do {
        at += span_is(all, at, "else");
        while (list_has("for if switch while", span_text(all, at)))
            at = span_closing(all, at + 1) + 1;
        at = (span_is(all, at, "{") ? span_closing(all, at) : span_find(all, at, ";")) + 1;
    } while (span_is(all, at, "else"));
    return MIN(at, all.count);
}

static int64_t count_between(const struct code *code, size_t start, size_t end, int depth);

/* Of the `for` at `*at`, and moves to its last token. */
static int64_t count_loop(const struct code *code, size_t *at, int depth)
{
    const struct span all = code->all;
    const size_t body = span_closing(all, *at + 1) + 1, end = statement_end(all, body);
    const struct span header = span_part(all, *at + 2, body - 1);
    const int64_t rounds = depth < MAX_NESTING ? count_rounds(header) : UNBOUNDED_ITERATIONS;
    if (rounds >= UNBOUNDED_ITERATIONS)
        return UNBOUNDED_ITERATIONS;
    for (size_t i = body; i < end; i++)
        if (span_is(all, i, span_text(header, 1)) && is_written(code, i))
            return UNBOUNDED_ITERATIONS;
    *at = end - 1;
    return (rounds + 1) * (1 + count_between(code, body, end, depth + 1));
}

static int64_t count_between(const struct code *code, size_t start, size_t end, int depth)
{
    int64_t total = 0;
    for (size_t at = start; at < end && total < UNBOUNDED_ITERATIONS; at++) {
        const struct word *word = code->all.items[at].word;
        if (strcmp(word->text, "for") == 0)
            total += count_loop(code, &at, depth);
        else if (strcmp(word->text, "while") == 0)
            total = UNBOUNDED_ITERATIONS;
        else if (strcmp(word->text, "switch") == 0)
            total++; /* Mesa makes it a loop that runs once. */
        else if (span_is(code->all, at + 1, "("))
            total += word->iterations;
    }
    return MIN(total, UNBOUNDED_ITERATIONS);
}

static void survey_names(struct code *code)
{
    const struct span all = code->all;
    for (size_t at = 0; at < all.count; at++)
        code->writes_arguments |=
            list_has("out inout modf frexp uaddCarry usubBorrow umulExtended imulExtended",
                     span_text(all, at));
    for (size_t at = 0; at < all.count; at++) {
        struct word *word = all.items[at].word;
        word->is_unsigned |= word->kind == WORD_NUMBER ? strpbrk(word->text, "uU") != NULL
                                                       : span_is(all, at - 1, "uint");
        word->writes += word->kind == WORD_NAME && is_written(code, at);
    }
    for (size_t at = 2; at < all.count; at++) {
        struct word *word = all.items[at].word;
        if (span_is(all, at - 2, "const") && span_is(all, at - 1, "int") &&
            span_is(all, at + 1, "=") && word->writes == 1 && !word->has_value)
            word->has_value =
                read_constant(span_part(all, at + 2, span_find(all, at, ";")), &word->value);
    }
}

/* Outside functions, a name that follows a type and precedes a bracket. */
static bool is_function(struct span all, size_t at)
{
    return span_is_name(all, at) && span_is(all, at + 1, "(") &&
           (span_is_name(all, at - 1) || span_is(all, at - 1, "]"));
}

/* Generated code may call any function, but each only once. Sets `*raised` if a function turns out
 * longer than its callers have assumed. */
static int64_t count_functions(const struct code *code, bool *raised)
{
    const struct span all = code->all;
    int64_t total = 0;
    for (size_t at = 0; at < all.count; at++) {
        struct word *name = all.items[at].word;
        if (!is_function(all, at)) {
            total += span_is(all, at + 1, "(") ? name->iterations : 0;
            continue;
        }
        const size_t body = span_closing(all, at + 1) + 1;
        at = span_closing(all, body);
        const int count = (int)count_between(code, body, MIN(at, all.count), 0);
        *raised |= count > name->iterations;
        name->iterations = MAX(name->iterations, count);
        total += count;
    }
    return MIN(total, UNBOUNDED_ITERATIONS);
}

void bound_loops(struct reading *reading)
{
    struct code code = {.all = span_of(&reading->tokens)};
    bool unsettled = false;
    for (size_t at = 0; at < code.all.count; at++)
        unsettled |= list_has("for while switch", span_text(code.all, at));
    if (unsettled)
        survey_names(&code);
    /* After a prototype, calls come before the definition. */
    int64_t total = 0;
    for (int round = 0; unsettled && round < MAX_NESTING && total < UNBOUNDED_ITERATIONS; round++) {
        unsettled = false;
        total = count_functions(&code, &unsettled);
    }
    reading->source->iterations = unsettled ? UNBOUNDED_ITERATIONS : (int)total;
}
