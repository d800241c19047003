/* The few kinds of node that every function is composed of. A node is explicitly typed: type rules
 * have been applied, and broadcasting spelled out, by the time that it exists. */
#ifndef GRAPH_NODE_H
#define GRAPH_NODE_H

#include "engine/op.h"

#include <fragma/graph.h>

/* The type of a reduction's partial results, which only primitives and reducers read. */
#define TYPE_PARTIAL ((fragma_type)15)

enum { MAX_PARTS = 8 };

enum node_kind {
    NODE_INPUT,
    NODE_CONSTANT, /* Of rank 0. */
    NODE_INDEX,    /* Each element's place in C order. */
    NODE_MAP,      /* Element-wise. Each operand has the node's shape, or one element. */
    NODE_CAST,     /* Floats are truncated, and integers wrap. */
    NODE_RESHAPE,
    NODE_VIEW,
    NODE_GATHER, /* From a table that the device holds whole, by row and column of its store. */
    NODE_REDUCE, /* Gives partial results, which NODE_PART reads. */
    NODE_OPAQUE,
    NODE_PART /* One of the results of a reduction or an opaque node. */
};

/* Bounds on the values of an integer or bool node, which choose the width of its arithmetic. */
struct range {
    double low, high;
};

/* An element-wise step. In its GLSL, $0 to $2 stand for the operands. Integer operands arrive in
 * one type, wide enough for the result. shaders/graph/ overloads its functions for each type. */
struct primitive {
    const char *name;
    const char *glsl;
    int cost;       /* Roughly its instructions. */
    int iterations; /* The most that its loops take. */
    /* The range of an integer result, before it is cut to the type's. NULL for any value. */
    struct range (*range)(struct range a, struct range b);
    const struct primitive *checked; /* The form that reports overflow, if it can overflow. */
    bool faults;                     /* It may report a fault. */
    bool by_bits;                    /* It takes f64 on a device without doubles. */
};

/* Where a coordinate outside the operand reads, in the terms of numpy.pad. */
enum edge { EDGE_NEVER, EDGE_REPEAT, EDGE_WRAP, EDGE_REFLECT, EDGE_SYMMETRIC };

/* One coordinate of a view's operand is offset + step * the view's coordinate `from`. */
struct view_axis {
    int from;
    enum edge edge;
    int64_t offset, step;
};

enum reducer {
    REDUCER_SUM,           /* Of floats, as a real of shaders/wide.glsl. */
    REDUCER_TOTAL,         /* Of integers, in 128 bits. */
    REDUCER_PRODUCT,       /* Of floats, as a real. */
    REDUCER_WHOLE_PRODUCT, /* Of integers. */
    REDUCER_LOWEST,        /* The least signed integer, and the least second operand among ties. */
    REDUCER_MOMENTS        /* In two parts. Leaves out floats whose second operand is false. */
};

/* The operand is taken as (outer, length, inner), and the middle axis collapses. An operand of
 * TYPE_PARTIAL holds earlier results of the same reducer, with their second part beside it. */
struct reduction {
    int64_t outer, length, inner;
    enum reducer reducer;
};

/* What an opaque node is given as it is recorded. Each store has the shape that dims_storage()
 * gives for its node. */
struct opaque_call {
    struct op *op;
    const fragma_node *node;
    const void *data;
    struct store *const *operands;
    fragma_array *const *arrays;      /* The operands again, for public operations on `op->job`. */
    struct store *results[MAX_PARTS]; /* To be filled in: op_scratch(), or opaque_take(). */
};

/* Work that is not fused: it records passes of its own, on operands that are stored whole. */
struct opaque {
    const char *name;
    void (*record)(struct opaque_call *call); /* Fails through op_check(). */
    void (*release)(void *data);              /* For what the data refers to. May be NULL. */
};

union node_payload {
    struct {
        fragma_array *array;
        bool literal; /* Made from a list, not given by the caller. */
    } input;
    union {
        uint64_t bits; /* Of an integer or bool, extended by its sign. */
        double real;
    } constant;
    const struct primitive *primitive;
    struct view_axis view[FRAGMA_MAX_RANK]; /* One for each axis of the operand. */
    struct reduction reduction;
    struct {
        const struct opaque *kind;
        void *data;
    } opaque;
    int part;
};

struct fragma_node {
    size_t references;
    enum node_kind kind;
    struct array_spec spec;
    struct range range;
    bool weak;    /* A constant that takes its type from what it meets. */
    bool precise; /* It comes from f64 data or wide integers, so real work on it is in f64. */
    bool settled; /* It rests on data that was read as it was built, so it holds only for that data.
                   */
    union node_payload as;
    fragma_node *next_doomed; /* While it is being destroyed. */
    int operand_count;
    fragma_node **operands;
};

/* With one reference, and one to each operand. NULL where memory ran out. */
fragma_node *node_create(enum node_kind kind, const struct array_spec *spec,
                         fragma_node *const *operands, int count);

static inline int64_t node_count(const fragma_node *node)
{
    return dims_count(&node->spec.dims);
}

/* Whether an operand has to be stored, rather than fused into the node. */
static inline bool node_reads_stored(const fragma_node *node, int operand)
{
    return node->kind == NODE_OPAQUE || (node->kind == NODE_GATHER && !operand);
}

/* Of a constant. */
double node_value(const fragma_node *node);

static inline int reducer_parts(enum reducer reducer)
{
    return reducer == REDUCER_MOMENTS ? 2 : 1;
}

/* Makes the result of a public operation a part of the opaque node, and destroys the handle:
 *
 *     fragma_array *result = NULL;
 *     op_check(call->op, fragma_scan(call->arrays[0], FRAGMA_DESC(scan, .job = ...), &result));
 *     opaque_take(call, 0, result);
 */
void opaque_take(struct opaque_call *call, int part, fragma_array *result);

#endif
