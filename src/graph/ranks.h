/* The elements that would have given places if their lines were sorted. */
#ifndef GRAPH_RANKS_H
#define GRAPH_RANKS_H

#include "graph/builder.h"

/* Each is (lines, ranks). After a line's last element comes any value. */
struct ranked {
    fragma_node *at, *next;
};

/* The node is taken as `lines` lines in C order, which are not empty, and is not of bool. `ranks`
 * is i64, with a row for each line or one for all. NaN ranks last. */
struct ranked build_ranked(struct builder *builder, fragma_node *node, int64_t lines,
                           fragma_node *ranks);

#endif
