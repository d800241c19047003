/* Spline interpolation as in scipy.ndimage, for the functions that only differ in their
 * coordinates. */
#ifndef GRAPH_FILTERS_INTERPOLATE_H
#define GRAPH_FILTERS_INTERPOLATE_H

#include "graph/call.h"
#include "ops/filter/warp.h"

/* `output` is the first of the parameters output, order, mode, cval and prefilter. The warp has its
 * target, and an affine map unless there is an array of `coordinates`, whose first axis goes with
 * the axes of x. That array is parameter 1. */
fragma_node *build_interpolation(struct call *call, int output, fragma_node *x, struct warp warp,
                                 fragma_node *coordinates);

#endif
