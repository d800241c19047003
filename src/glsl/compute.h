/* Users' own compute shaders: their work groups, buffer blocks and images, and their tests. */
#ifndef GLSL_COMPUTE_H
#define GLSL_COMPUTE_H

#include "glsl/reading.h"

/* A part of adapt_dialect(), before the tests are adapted. Sets the source's `is_compute`. */
void compute_recognise(struct reading *reading);

/* Parts of read_declarations(). The first is given every global statement, and returns whether it
 * has dealt with it. The second comes at the end. */
bool compute_read_statement(struct reading *reading, struct span statement, struct tokens *result);
void compute_finish(struct reading *reading);

/* Gives the test that follows a test_output pragma a golden file of the latest storage. */
void compute_add_golden(struct reading *reading, const struct pragma *pragma);

/* Cuts the body of a test into phases, at each of its calls of fg_dispatch(). */
void compute_split_tests(struct reading *reading);

#endif
