/* The nodes behind some results, each once, with what the fuser decides about them. Nodes that
 * compute the same thing share a vertex. */
#ifndef FUSE_VERTICES_H
#define FUSE_VERTICES_H

#include "graph/node.h"

struct vertex {
    const fragma_node *node;
    int operand_count; /* None for an empty node, which needs nothing. */
    struct vertex **operands;

    bool stored; /* It is written whole, and read from there. Otherwise it is fused into readers. */
    int stage;   /* All that it reads is there after the earlier stages. */
    bool recorded; /* The step that stores it has been. */
    struct store *stores[MAX_PARTS];
    struct store *reshaped; /* The same bytes in rows of another length, or NULL. */

    /* Marks of the latest walk. */
    uint64_t stamp, context;
};

struct vertices {
    struct vertex **all; /* Operands come before their users. */
    size_t count, capacity;
    uint64_t stamp;
};

/* `roots` receives the vertex of each node. The caller frees the vertices, even after a failure. */
fragma_status vertices_collect(struct vertices *vertices, fragma_node *const *nodes, int count,
                               struct vertex **roots);
void vertices_free(struct vertices *vertices);

#endif
