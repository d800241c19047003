/* The arguments that the functions of scipy.ndimage have in common. See graph/arguments.h. */
#ifndef GRAPH_FILTERS_OPTIONS_H
#define GRAPH_FILTERS_OPTIONS_H

#include "graph/call.h"
#include "graph/filters/apply.h"

/* For a parameter that takes one value, or one for each of `count` axes: that of axis `index`. */
const fragma_argument *item_for_axis(struct call *call, int parameter, int index, int count);

/* From `mode` and the parameter after it, which is cval. */
struct border item_border(struct call *call, int mode, int index, int count);

/* The type that `output` names, or 0. */
fragma_type argument_output(struct call *call, int parameter);

/* The value nearest to a constant border's that the type holds. `parameter` is cval. */
double held_value(struct call *call, int parameter, fragma_type type, struct border border);

/* A finite number that is not negative. */
double item_extent(struct call *call, int parameter, const fragma_argument *item);

/* The offsets of a window of this size, which `origin` moves towards the start. With `flipped` they
 * are those of a convolution. */
struct offsets window_offsets(struct call *call, int origin, int index, int count, int64_t size,
                              bool flipped);

/* The values of a small array in C order, computed now, for the caller to free. All are finite.
 * NULL after a failure. */
double *argument_values(struct call *call, int parameter, struct dims *dims, fragma_type *type);

/* An array of weights along `axes` as a pattern that is not yet folded. */
struct weights_desc {
    int parameter, origin;
    int rank; /* Of the array that is filtered. */
    const int *axes;
    int count;
    bool flipped, keeps_zeros;
};
struct pattern argument_pattern(struct call *call, const struct weights_desc *desc,
                                fragma_type *type);

#endif
