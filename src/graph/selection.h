/* What the indices of Python's a[...] select. */
#ifndef GRAPH_SELECTION_H
#define GRAPH_SELECTION_H

#include "graph/call.h"
#include "graph/views.h"

/* Along one axis of the array. */
struct run {
    int64_t first, step, count;
};

struct selection {
    struct run runs[FRAGMA_MAX_RANK];
    struct view view; /* Without the axes that arrays index. */

    bool has_arrays;
    fragma_node *arrays[FRAGMA_MAX_RANK]; /* By axis, checked and not negative; or NULL. */
    struct dims arrays_dims;              /* What they broadcast to. */
    int arrays_place;                     /* Where those axes go among the view's. */
};

/* The indices are the last arguments, from position `parameter` on. Computes any masks. */
struct selection selection_read(struct call *call, int parameter, const struct dims *dims);

/* The shape of the result, and for each of the array's axes the coordinates that broadcast to it.
 */
struct dims selection_locate(struct call *call, int parameter, const struct selection *selection,
                             int rank, fragma_node **coordinates);

#endif
