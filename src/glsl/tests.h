/* What a source that is read for testing declares.
 *
 * Its shader runs test number fg_test.x, and has one output, `uvec4 fg_report[2]`:
 *
 *   [0]  how many expectations it met with, and how many of those failed
 *   [1]  of failure number fg_test.y: a tag; then, in column fg_test.z and row fg_test.w, the bits
 *        of the value got, of the value wanted, and of the tolerance, which is a float
 *
 * From its low end, a tag has two bits each for a value_kind, the last row and the last column,
 * then two spare ones and the expectation's index. A `discard` that the test did not expect is a
 * last failure, whose index has all bits set. */
#ifndef GLSL_TESTS_H
#define GLSL_TESTS_H

#include <stddef.h>

/* A shader holds the tests of one batch: llvmpipe's time to compile grows with the square of the
 * code's length. */
enum { TESTS_IN_A_BATCH = 32 };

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

/* After its test, a compute shader's buffer or image must equal a file. */
struct source_golden {
    int test, storage;
    char *file;
    double tolerance;
};

struct source_tests {
    struct source_golden *goldens;
    size_t golden_count, golden_capacity;
    struct source_marks tests, expectations;
    int width, height; /* Each test runs at all these positions. */
};

/* Accepts NULL. */
void tests_destroy(struct source_tests *tests);

#endif
