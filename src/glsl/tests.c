/* Finding tests, and turning their expectations into calls of prelude_test.glsl. */
#include "glsl/tests.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "glsl/reading.h"

#include <stdlib.h>

#define TEST_PREFIX "test_"
#define EXACTLY ", fg_within(0))"

/* The operators that bind no tighter than a comparison. */
#define LOOSE_OPERATORS "== != < <= > >= & ^ | && ^^ || ? = += -= *= /= %= <<= >>= &= ^= |="

enum { LONGEST_SPELLING = 200, REPORT_ELEMENTS = 2 };

/* fg_expect(a SIGN b) becomes OPENING(a, b CLOSING. */
static const struct comparison {
    const char *sign, *relation, *opening, *first, *closing;
} comparisons[] = {
    {"==", "", "fg_expect", "(", EXACTLY},
    {"!=", "anything but ", "fg_unequal(fg_expect", "(", EXACTLY ")"},
    {"<", "less than ", "fg_order", "(false, false,", ")"},
    {"<=", "at most ", "fg_order", "(false, true,", ")"},
    {">", "more than ", "fg_order", "(true, false,", ")"},
    {">=", "at least ", "fg_order", "(true, true,", ")"},
};

static void add_mark(struct unit *unit, struct source_marks *marks, struct token place,
                     const char *text, const char *relation)
{
    if (RESERVE(marks->items, marks->capacity, marks->count + 1)) {
        unit_fail_memory(unit);
        return;
    }
    marks->items[marks->count++] = (struct source_mark){
        copy_name(unit, text), copy_name(unit, unit->files[place.file].name), place.line, relation};
}

static void free_marks(struct source_marks *marks)
{
    for (size_t i = 0; i < marks->count; i++) {
        free(marks->items[i].text);
        free(marks->items[i].file);
    }
    free(marks->items);
}

void tests_destroy(struct source_tests *tests)
{
    if (!tests)
        return;
    free_marks(&tests->tests);
    free_marks(&tests->expectations);
    for (size_t i = 0; i < tests->golden_count; i++)
        free(tests->goldens[i].file);
    free(tests->goldens);
    free(tests);
}

/* `at` is the name of a function that is being defined. The code under test may have functions of
 * such names too, so one that an included file defines and that something calls is no test. */
static void note_function(struct reading *reading, struct span all, size_t at, struct text *calls)
{
    struct source_marks *tests = &reading->source->tests->tests;
    const struct token name = all.items[at];
    const bool is_called = name.word->uses > 1;
    const bool is_plain =
        span_is(all, at - 1, "void") && span_is(all, at + 2 + span_is(all, at + 2, "void"), ")");
    if (is_plain && (!name.file || !is_called)) {
        if (tests->count / TESTS_IN_A_BATCH == (size_t)reading->desc->test_batch)
            text_format(calls, "if (fg_test.x == %zu) %s();\n", tests->count, name.word->text);
        add_mark(reading->unit, tests, name, name.word->text, "");
    } else if (!name.file && !is_called) {
        unit_fail(reading->unit, name, "%s would never run; a test is written void %s()",
                  name.word->text, name.word->text);
    }
}

static void find_tests(struct reading *reading, struct span all)
{
    struct text calls = {0};
    for (size_t at = 0; at < all.count; at = span_closing(all, at) + 1)
        if (strncmp(span_text(all, at), TEST_PREFIX, strlen(TEST_PREFIX)) == 0 &&
            span_is(all, at + 1, "(") && span_is(all, span_closing(all, at + 1) + 1, "{"))
            note_function(reading, all, at, &calls);
    text_add(&calls, "fg_end_test();\n");
    if (calls.failed)
        unit_fail_memory(reading->unit);
    else
        reading->entry = word_of(reading->unit, calls.data)->text;
    free(calls.data);
}

/* The comparison that a condition consists of, or NULL. */
static const struct comparison *find_comparison(struct span condition, size_t *sign)
{
    int count = 0;
    for (size_t at = 0; at < condition.count; at = span_closing(condition, at) + 1)
        if (list_has(LOOSE_OPERATORS, span_text(condition, at))) {
            *sign = at;
            count++;
        }
    for (size_t i = 0; count == 1 && i < COUNT_OF(comparisons); i++)
        if (span_is(condition, *sign, comparisons[i].sign))
            return &comparisons[i];
    return NULL;
}

/* `*last` is the index of the last comma. */
static int count_arguments(struct span arguments, size_t *last)
{
    int count = arguments.count > 0;
    for (size_t at = 0; (at = span_find(arguments, at, ",")) < arguments.count; at++) {
        *last = at;
        count++;
    }
    return count;
}

static const char *check_arguments(const char *function, int count)
{
    if (strcmp(function, "fg_expect") == 0)
        return count == 1 || count == 2 ? NULL : "a condition, or the values got and wanted";
    if (strcmp(function, "fg_expect_near") == 0)
        return count == 3 ? NULL : "the value got, the value wanted and a tolerance";
    return count ? "no arguments" : NULL;
}

/* `call` runs from the function's name to its closing bracket. */
static void rewrite_expectation(struct reading *reading, struct token *call, size_t length)
{
    struct unit *unit = reading->unit;
    struct source_marks *expectations = &reading->source->tests->expectations;
    const struct span whole = {call, length}, arguments = span_part(whole, 2, length - 1);
    size_t split = 0;
    const int count = count_arguments(arguments, &split);
    const char *wanted = check_arguments(call->word->text, count);
    if (wanted)
        unit_fail(unit, *call, "%s takes %s", call->word->text, wanted);

    struct comparison how = {"", "", count ? "fg_expect" : call->word->text, "(", ")"};
    const struct comparison *found = count == 1 && reading->desc->testing == TESTING_OPERANDS
                                         ? find_comparison(arguments, &split)
                                         : NULL;
    if (found || count == 2)
        how = found ? *found : comparisons[0];
    const char *spelling = span_spelling(unit, whole);
    const size_t index = expectations->count;
    add_mark(unit, expectations, *call,
             word_format(unit, "%.*s%s", LONGEST_SPELLING, spelling,
                         strlen(spelling) > LONGEST_SPELLING ? "..." : "")
                 ->text,
             how.relation);

    call[0].word = word_format(unit, "fg_record(%zuu, %s", index, how.opening);
    call[1].word = word_of(unit, how.first);
    /* The last operand gets brackets of its own. Later stages tell nesting by a token's first
     * character, and so the last token still closes. */
    const bool has_operands = found || count > 1;
    if (has_operands)
        call[2 + split].word = word_of(unit, count == 3 ? ", fg_within(" : ", (");
    call[length - 1].word = word_format(unit, "%s%s)", has_operands ? ")" : "", how.closing);
}

void adapt_tests(struct reading *reading)
{
    struct unit *unit = reading->unit;
    const struct span all = span_of(&reading->tokens);
    struct source_tests *tests = reading->source->tests = calloc(1, sizeof *tests);
    if (!tests) {
        unit_fail_memory(unit);
        return;
    }
    if (reading->source->is_compute && reading->test_width)
        unit_fail(unit, (struct token){0},
                  "a compute shader's tests have no positions; test_size(NAME, ...) sizes a buffer "
                  "or an image");
    tests->width = MAX(reading->test_width, 1);
    tests->height = MAX(reading->test_height, 1);
    add_uniform(reading, "fg_test", 0);
    text_add(&reading->starts, "fg_held_test = fg_test + fg_zero;\n");
    if (!reading->source->is_compute)
        add_output(
            reading, (struct token){.word = word_of(unit, "fg_report")}, "fg_report",
            (struct source_output){.type = FRAGMA_U32, .channels = 4, .elements = REPORT_ELEMENTS});
    find_tests(reading, all);
    for (size_t at = 0; at < all.count && !unit->status; at++) {
        if (!list_has("fg_expect fg_expect_near fg_expect_discard", span_text(all, at)) ||
            !span_is(all, at + 1, "("))
            continue;
        const size_t close = span_closing(all, at + 1);
        if (span_is(all, close, ")"))
            rewrite_expectation(reading, &reading->tokens.items[at], close - at + 1);
    }
}
