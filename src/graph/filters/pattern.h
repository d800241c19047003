/* The weights of an element's neighbours in N dimensions. Neighbours that a border mode makes the
 * same element are folded into one, so a pattern is never much larger than its array. */
#ifndef GRAPH_FILTERS_PATTERN_H
#define GRAPH_FILTERS_PATTERN_H

#include "graph/builder.h"
#include "ops/filter/stencil.h"

/* Both ends are inclusive. */
struct offsets {
    int64_t low, high;
};

struct pattern {
    struct dims dims;
    int64_t first[FRAGMA_MAX_RANK]; /* The offsets of the first weight. */
    /* In C order, and NaN for a neighbour that is left out. For the owner to free. NULL after a
     * failure. */
    double *weights;
};

/* The distance at which an axis repeats, or 0. */
int64_t extension_period(enum extension extension, int64_t length);

/* Offsets that reach all that any offset can along an axis. */
struct offsets extension_reach(enum extension extension, int64_t length);

/* With every neighbour left out. Fails beyond 2^28 of them. */
struct pattern pattern_create(struct builder *builder, const struct dims *dims,
                              const int64_t *first);

/* Folds a pattern for an array, and frees the one that it was given. */
struct pattern pattern_fold(struct builder *builder, struct pattern pattern,
                            const struct dims *array, enum extension extension);

/* The total weight of `count` offsets, from `first` on and `step` apart. */
typedef double (*weight_total)(const void *data, int64_t first, int64_t step, int64_t count);

/* A folded pattern along one axis, in a time that does not grow with its offsets. Without `total`
 * each has the weight 1. */
struct pattern pattern_line(struct builder *builder, const struct dims *array, int axis,
                            enum extension extension, struct offsets offsets, weight_total total,
                            const void *data);

/* The product of lines along different axes, which it frees. */
struct pattern pattern_product(struct builder *builder, struct pattern *lines, int count, int rank);

/* The coordinates of a weight. */
void pattern_locate(const struct pattern *pattern, int64_t index, int64_t *coordinates);

/* Writes a line for each axis that the pattern extends along, whose product it is within
 * `tolerance` of each weight, and returns their count. 0 where there are no such lines. */
int pattern_separate(struct builder *builder, const struct pattern *pattern, double tolerance,
                     struct pattern lines[FRAGMA_MAX_RANK]);

#endif
