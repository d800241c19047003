/* A failed expectation in words. */
#ifndef DIALECTS_TEST_FAILURE_H
#define DIALECTS_TEST_FAILURE_H

#include "base/text.h"
#include "glsl/tests.h"

/* The parts of the report that glsl/tests.h describes, with every row and column. */
struct failure {
    enum value_kind kind;
    int rows, columns;
    uint32_t got[4][4], wanted[4][4], tolerance[4];
};

/* Adds "got vec2(1, 2), wanted vec2(1, 3) within 0.5". */
void failure_write(struct text *text, const struct failure *failure, const char *relation);

#endif
