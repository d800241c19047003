/* Windows along one axis, at a cost that does not grow with their size. */
#ifndef GRAPH_FILTERS_SLIDING_H
#define GRAPH_FILTERS_SLIDING_H

#include "graph/filters/apply.h"

/* Longer lines than this are quicker to slide than to spell out. */
enum { LONGEST_SPELLED_LINE = 40 };

/* STENCIL_SUM gives the mean, of an array of f32 or f64. The offsets include 0. */
fragma_node *build_sliding(struct builder *builder, fragma_node *x, int axis,
                           struct offsets offsets, struct border border, enum stencil_kind kind);

#endif
