/* What a source that is read for testing declares.
 *
 * Its shader runs test number fg_test.x, and has one output, `uvec4 fg_report[4]`:
 *
 *   [0]  how many expectations it met with, and how many of those failed; then, of failure number
 *        fg_test.y, the expectation's index and the form of its values
 *   [1]  that failure's value got, as bits; of a matrix, column fg_test.z
 *   [2]  likewise the value wanted
 *   [3]  the bits of its tolerance, as floats
 *
 * A form is a value_kind, plus the rows times 16, plus the columns times 256. A `discard` that the
 * test did not expect is a last failure, whose index is UINT32_MAX. */
#ifndef GLSL_TESTS_H
#define GLSL_TESTS_H

#include <stddef.h>

enum value_kind { VALUE_FLOAT, VALUE_INT, VALUE_UINT, VALUE_BOOL };

struct source_mark {
    char *text; /* A test's name, or an expectation as it is written. */
    char *file;
    int line;
    const char *relation; /* Static words that go before the value wanted, such as "at most ". */
};

struct source_marks {
    struct source_mark *items;
    size_t count, capacity;
};

struct source_tests {
    struct source_marks tests, expectations;
    int width, height; /* Each test runs at all these positions. */
};

/* Accepts NULL. */
void tests_destroy(struct source_tests *tests);

#endif
