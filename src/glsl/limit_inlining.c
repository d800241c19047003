/* Drivers replace every call by the function's body, so functions that each call the last twice
 * double the shader at each step. */
#include "base/numbers.h"
#include "glsl/limits.h"
#include "glsl/reading.h"

struct definition {
    struct definition *overload; /* Another of the same name. */
    struct token name;
    struct span body;
    int parameters;
    enum { UNMEASURED, MEASURING, MEASURED } state;
    int64_t size;
};

/* The items in the brackets that open at `open`. */
static int count_items(struct span all, size_t open)
{
    const struct span list = span_part(all, open + 1, span_closing(all, open));
    int count = list.count > (size_t)span_is(list, 0, "void");
    for (size_t at = 0; (at = span_find(list, at, ",")) < list.count; at++)
        count++;
    return count;
}

static int64_t measure_code(struct unit *unit, struct span code, const struct definition *caller,
                            int depth);

static int64_t measure_function(struct unit *unit, struct definition *function, int depth)
{
    if (depth > MAX_BRACKETS)
        unit_fail(unit, function->name, "calls nest more than %d deep", MAX_BRACKETS);
    if (function->state == UNMEASURED && !unit->status) {
        function->state = MEASURING;
        function->size = measure_code(unit, function->body, function, depth + 1);
        function->state = MEASURED;
    }
    return function->size;
}

/* Types are not known here, so among overloads with as many parameters the largest counts. A
 * function that calls its own name gets the smallest, or every family of overloads that build on
 * each other would seem to multiply. */
static int64_t measure_call(struct unit *unit, struct span code, size_t at,
                            const struct definition *caller, int depth)
{
    const struct word *name = code.items[at].word;
    const int arguments = name->definition->overload ? count_items(code, at + 1) : -1;
    const bool own_name = caller && caller->name.word == name;
    int64_t size = 0;
    for (struct definition *callee = name->definition; callee && unit_work(unit, code.items[at]);
         callee = callee->overload) {
        if (callee->state == MEASURING || (arguments >= 0 && callee->parameters != arguments))
            continue;
        const int64_t candidate = measure_function(unit, callee, depth);
        size = own_name && size ? MIN(size, candidate) : MAX(size, candidate);
    }
    return size;
}

static int64_t measure_code(struct unit *unit, struct span code, const struct definition *caller,
                            int depth)
{
    int64_t size = (int64_t)code.count;
    for (size_t at = 0; at < code.count && !unit->status; at++) {
        if (!code.items[at].word->definition || !span_is(code, at + 1, "("))
            continue;
        size += measure_call(unit, code, at, caller, depth);
        if (size > MAX_INLINED)
            unit_fail(unit, code.items[at],
                      "drivers copy a function into every call, and with this call of %s the "
                      "shader passes the limit of %d tokens; call it in a loop instead",
                      span_text(code, at), MAX_INLINED);
    }
    return size;
}

/* Outside functions, a name that follows a type and precedes a bracket. */
static bool is_header(struct span all, size_t at)
{
    return span_is_name(all, at) && span_is(all, at + 1, "(") &&
           (span_is_name(all, at - 1) || span_is(all, at - 1, "]"));
}

static void add_definition(struct unit *unit, struct span all, size_t at)
{
    const size_t body = span_closing(all, at + 1) + 1;
    struct definition *function =
        span_is(all, body, "{") ? unit_allocate(unit, sizeof *function) : NULL;
    if (!function)
        return;
    *function = (struct definition){.overload = all.items[at].word->definition,
                                    .name = all.items[at],
                                    .body = span_part(all, body, span_closing(all, body)),
                                    .parameters = count_items(all, at + 1)};
    all.items[at].word->definition = function;
}

static bool is_entry(const struct reading *reading, const char *name)
{
    return reading->desc->testing ? strncmp(name, "test_", strlen("test_")) == 0
                                  : list_has("main mainImage", name);
}

void limit_inlining(struct reading *reading)
{
    struct unit *unit = reading->unit;
    const struct span all = span_of(&reading->tokens);
    for (size_t at = 0; at < all.count; at = span_closing(all, at) + 1)
        if (is_header(all, at))
            add_definition(unit, all, at);
    /* Drivers drop what neither an entry nor a global's initializer reaches. */
    for (size_t at = 0; at < all.count && !unit->status; at = span_closing(all, at) + 1) {
        struct word *word = all.items[at].word;
        if (word->definition && is_entry(reading, word->text)) {
            reading->source->size += measure_function(unit, word->definition, 0);
        } else if (span_is(all, at, "=")) {
            const size_t end = span_find(all, at, ";");
            reading->source->size += measure_code(unit, span_part(all, at, end), NULL, 0);
            at = end;
        }
    }
}
