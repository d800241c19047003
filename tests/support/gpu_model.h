/* A model of a GPU behind a context's GL function table. Its fences and queries arrive two frames
 * late, it has four draw buffers, a clock and inexact occlusion counts, and it cannot use host
 * memory in place. Each thread has one, which serves any number of contexts. */
#ifndef SUPPORT_GPU_MODEL_H
#define SUPPORT_GPU_MODEL_H

#include "support/testing.h"

enum { GPU_LATENCY = 2 };

struct gpu_model {
    long frame;
    /* Only the test advances `frame`, and a wait that drains the device. Otherwise each fence that
     * is asked about in vain does too, so that code which polls comes to an end. */
    bool paced;
    long waits;      /* Calls that would have blocked until the device caught up. */
    long flushes;    /* Those that followed a draw. */
    double slowness; /* Multiplies what the clock says. */
};

/* The context must have done no work yet. Gives the thread's model, which starts anew. */
struct gpu_model *model_gpu(fragma_context *context);

#endif
