/* Stands between a context and its driver, through the GL function table: counts calls and
 * objects, and makes the driver fail. Serves one context at a time. */
#ifndef SUPPORT_INTERCEPT_H
#define SUPPORT_INTERCEPT_H

#include "support/testing.h"

enum fault {
    FAULT_NONE,
    /* Until the context is rebuilt, calls do nothing, fences pass, and the status is told once. */
    FAULT_RESET,
    FAULT_QUIET_RESET, /* The same without GL_CONTEXT_LOST, as under ARB_robustness. */
    FAULT_MEMORY,      /* The one call fails with GL_OUT_OF_MEMORY. */
    /* The one call is dropped, its fence takes as long as the watchdog allows, and nothing tells.
     */
    FAULT_DROPPED
};

/* Ways of giving wrong values without any error. */
enum corruption {
    CORRUPT_NOTHING,
    CORRUPT_DRAWS, /* They leave out their last column. */
    CORRUPT_READS, /* A bit flips in what comes back. */
    CORRUPT_SUMS   /* Sums are only as good as plain floats. */
};

struct interception {
    long calls, draws;
    long created; /* Objects other than fences. */
    long objects; /* Made and not deleted, in the present GL context. */

    enum corruption corruption;
    enum fault fault;
    long fault_call, fault_draw; /* The fault comes at the call or draw of this number, from 1. */
    const char *faulted;         /* The function that met it. */
    int reset_polls;             /* How often the status tells of a reset that is not over yet. */
    bool innocent;               /* Resets are another context's fault. */
    uint64_t longest_draw;       /* A draw over more texels resets the device. 0 is no limit. */
    uint64_t largest_texture;    /* A texture of more texels is out of memory. 0 is no limit. */
};

/* The context must have no GL objects yet. */
struct interception *intercept(fragma_context *context);

/* Whether a reset has yet to be followed by a new GL context. */
bool interception_is_lost(void);

#endif
