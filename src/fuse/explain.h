/* Describing the steps of a computation to fragma_explain()'s caller. */
#ifndef FUSE_EXPLAIN_H
#define FUSE_EXPLAIN_H

#include "fuse/vertices.h"

struct explanation {
    fragma_step_callback callback; /* NULL where nobody asks. */
    void *user;
    int passes; /* Those that have been reported. */
};

/* Reports the passes since the last call, which computed these vertices. */
void explain_step(struct explanation *explanation, struct op *op, struct vertices *vertices,
                  struct vertex *const *targets, int count);

#endif
