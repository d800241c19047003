/* A pattern over an N-D array, as views and the stencils of ops/filter/. */
#ifndef GRAPH_FILTERS_APPLY_H
#define GRAPH_FILTERS_APPLY_H

#include "graph/filters/pattern.h"

/* Elements after an axis that still count as a pixel. */
enum { MOST_CHANNELS = 4 };

struct border {
    enum extension extension;
    double value; /* For EXTEND_CONSTANT. The array's type must hold it. */
};

struct filter {
    enum stencil_kind kind;
    struct pattern pattern; /* Folded, and with at least one neighbour. */
    struct border border;
    fragma_type type; /* Of a sum. */
    int32_t rank;
    /* If not NULL, these are the weights of a sum in f32 whose pattern is the product of two lines,
     * without gaps: along neighbouring axes, which MOST_CHANNELS elements follow at most. */
    const double *down, *across;
};

/* A value that the type holds, as memory has it. Not for f16. */
uint64_t element_bits(fragma_type type, double value);

/* The type in which a filter picks values of this one. */
static inline fragma_type stencil_type_for(fragma_type type)
{
    return type == FRAGMA_BOOL ? FRAGMA_U8 : type == FRAGMA_F16 ? FRAGMA_F32 : type;
}

/* Whether the work is worth a shader that takes long to compile. */
bool filter_is_large(enum stencil_kind kind, const struct dims *array, int64_t taps);

/* The types are those of stencil_record(). The array is not empty. */
fragma_node *build_filter(struct builder *builder, fragma_node *x, const struct filter *filter);

/* `count` elements along an axis from `first` on, which may lie beyond its ends. */
fragma_node *build_extended(struct builder *builder, fragma_node *x, int axis, int64_t first,
                            int64_t count, struct border border);

#endif
