/* Checks of computed arguments, whose messages name the value that is wrong. */
#ifndef GRAPH_CHECKS_H
#define GRAPH_CHECKS_H

#include "graph/call.h"

/* The message is the subject, the value and the complaint. */
struct limits {
    double low, high;
    const char *subject; /* Static. */
    char complaint[96];
};

/* The node's values. One outside the limits, or NaN, fails the call where that is known already,
 * and otherwise any computation that uses the result. That fails late, so its passes must be safe.
 */
fragma_node *checked_within(struct call *call, int parameter, fragma_node *node,
                            const struct limits *limits);

#endif
