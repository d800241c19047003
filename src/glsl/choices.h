/* Chains of `?:`, rewritten to nest only by the logarithm of their length. */
#ifndef GLSL_CHOICES_H
#define GLSL_CHOICES_H

#include "glsl/reading.h"
#include "glsl/rewriter.h"

/* Adds an expression to the rewriter's edit. It evaluates the same operands in the same order, but
 * is no longer a constant expression if it held a chain. */
void add_with_shallow_choices(struct reading *reading, struct rewriter *rewriter, struct span span);

#endif
