/* A test of a compute shader runs in phases: see shaders/prelude_test_compute.glsl. */
#include "base/grow.h"
#include "glsl/compute.h"
#include "glsl/rewriter.h"
#include "glsl/statements.h"
#include "glsl/tests.h"

static void open_phase(struct rewriter *rewriter, int phase)
{
    rewriter_say(rewriter,
                 word_format(rewriter->unit, "if ( fg_test_phase == %d ) {", phase)->text);
}

/* A local `const` may also be a value that was read from a buffer, which a dispatch can change. */
static bool is_constant(struct span all, struct span statement)
{
    bool constant = span_is(statement, 0, "const");
    for (size_t at = span_find(statement, 0, "="); constant && at < statement.count; at++) {
        const struct word *word = statement.items[at].word;
        constant = word->kind != WORD_NAME || word->is_type;
        for (size_t i = 2; !constant && all.items + i < statement.items; i++)
            constant = all.items[i].word == word && span_is(all, i - 2, "const");
    }
    return constant;
}

/* Gives the number of dispatches. The constants that a test starts with serve all of its phases. */
static int split_test(struct rewriter *rewriter, const struct statement *body)
{
    const struct statement *at = body->child;
    while (at && is_constant(span_of(rewriter->tokens), at->whole))
        at = at->next;
    if (!at)
        return 0;
    int phase = 0;
    rewriter_insert_before(rewriter, at->whole);
    open_phase(rewriter, phase);
    for (; at; at = at->next)
        if (span_is(at->whole, 0, "fg_dispatch")) {
            rewriter_insert_after(rewriter, at->whole);
            rewriter_say(rewriter, "}");
            open_phase(rewriter, ++phase);
        }
    rewriter_insert_before(rewriter, span_from(body->whole, body->whole.count - 1));
    rewriter_say(rewriter, "}");
    return phase;
}

static void check_calls(struct unit *unit, const struct statement *function, int dispatches)
{
    const struct span body = function->child->whole;
    for (size_t i = 0; i < body.count; i++)
        if (span_is(body, i, "main") && span_is(body, i + 1, "("))
            unit_fail(unit, body.items[i], "a test runs a compute shader with fg_dispatch(GROUPS)");
        else if (span_is(body, i, "fg_dispatch") && dispatches-- == 0)
            unit_fail(unit, function->whole.items[0],
                      "%s: fg_dispatch must be a statement of a test itself, outside loops and "
                      "branches",
                      function->name->text);
}

void compute_split_tests(struct reading *reading)
{
    struct unit *unit = reading->unit;
    struct rewriter rewriter = {.unit = unit, .tokens = &reading->tokens};
    const struct statements tree = statements_parse(unit, span_of(&reading->tokens));
    for (const struct statement *at = tree.first; at; at = at->next)
        if (at->kind == STATEMENT_FUNCTION && at->child) {
            const bool is_test = !strncmp(at->name->text, "test_", 5) && at->name->uses == 1;
            check_calls(unit, at, is_test ? split_test(&rewriter, at->child) : 0);
        }
    rewriter_finish(&rewriter, &reading->tokens);
}

void compute_add_golden(struct reading *reading, const struct pragma *pragma)
{
    struct unit *unit = reading->unit;
    struct source_tests *tests = reading->source->tests;
    const struct source_mark *marks = tests->tests.items;
    size_t test = 0;
    while (test < tests->tests.count &&
           (marks[test].line < pragma->place.line ||
            strcmp(marks[test].file, unit->files[pragma->place.file].name) != 0))
        test++;
    if (test == tests->tests.count)
        unit_fail(unit, pragma->place, "test_output goes before the test that it belongs to");
    else if (RESERVE(tests->goldens, tests->golden_capacity, tests->golden_count + 1))
        unit_fail_memory(unit);
    else
        tests->goldens[tests->golden_count++] =
            (struct source_golden){(int)test, reading->source->storage_count - 1,
                                   copy_name(unit, pragma->value), pragma->tolerance};
}
