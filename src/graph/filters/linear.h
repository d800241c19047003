/* Weighted sums of neighbours: the type that they work in, and the type that they give. */
#ifndef GRAPH_FILTERS_LINEAR_H
#define GRAPH_FILTERS_LINEAR_H

#include "graph/filters/apply.h"

/* Patterns that are applied one after the other. Starts as {0}. */
struct cascade {
    int count;
    struct link {
        struct pattern pattern;
        struct border border;
    } links[FRAGMA_MAX_RANK];
};

/* What becomes of real results. */
struct outcome {
    fragma_type work; /* F32 or F64. */
    fragma_type type;
    bool wraps;         /* Otherwise integers are clipped, or checked where they were widened. */
    bool widened;       /* The type is i64 because the input's cannot hold `range`. */
    struct range range; /* Of the results before they are rounded. */
};

/* Whether work in f32 reads this type as it is. */
bool is_narrow_integer(fragma_type type);

/* For results in this range. `output` is the type that the caller asked for, or 0. With `whole`
 * they are sums of integers, which stay exact. */
struct outcome outcome_for(const struct builder *builder, fragma_node *x, fragma_type output,
                           struct range range, bool whole);

/* The real values that a filter works on. */
fragma_node *build_working(struct builder *builder, fragma_node *x, fragma_type work);

/* Rounds real results once, and gives them the alpha of the input. */
fragma_node *build_outcome(struct builder *builder, fragma_node *real, const fragma_node *input,
                           const struct outcome *outcome);

/* The range of a border's values and the array's. */
struct range range_with_border(struct range range, struct border border);

struct range cascade_range(const struct builder *builder, const fragma_node *x,
                           const struct cascade *cascade);
void cascade_free(struct cascade *cascade);

/* Applies the patterns, and frees them. */
fragma_node *build_cascade(struct builder *builder, fragma_node *x, struct cascade *cascade,
                           fragma_type output);

/* Adds a Gaussian along an axis, as in scipy.ndimage.gaussian_filter1d. */
void cascade_add_gaussian(struct builder *builder, struct cascade *cascade,
                          const struct dims *array, int axis, double sigma, int order,
                          double radius, struct border border);

#endif
