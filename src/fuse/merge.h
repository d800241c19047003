/* The later passes of a reduction, which merge partial results, and the faults that passes report.
 */
#ifndef FUSE_MERGE_H
#define FUSE_MERGE_H

#include "engine/op.h"

/* An intermediate with a cell for each partial result. */
struct store *merge_scratch(struct op *op, int64_t width, int64_t height);

/* Replaces the stores of the parts with ones in which each group of `rows` rows has become one row,
 * and with `across` one cell. `reducer` is its name in shaders/graph/reducers.glsl. */
void merge_partials(struct op *op, const char *reducer, struct store **parts, int part_count,
                    int rows, bool across);

/* Makes the job fail if any cell of a pass's report holds an `enum fault`. */
void merge_faults(struct op *op, struct store *report);

#endif
