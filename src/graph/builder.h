/* Making nodes, for the length of one call of a function.
 *
 * Every build_ function gives a node that the builder owns. The first failure sticks in `status`,
 * and from then on they all give a placeholder of rank 0, so that code need not check each step. */
#ifndef GRAPH_BUILDER_H
#define GRAPH_BUILDER_H

#include "graph/node.h"

struct builder {
    fragma_status status;
    fragma_context *context;
    fragma_rules rules;
    fragma_type precision;

    fragma_node **made;
    size_t made_count, made_capacity;
    fragma_node placeholder;
};

/* A list of nodes and its length, as two arguments. */
#define NODES(...)                                                                                 \
    (fragma_node *[]){__VA_ARGS__},                                                                \
        (int)(sizeof((fragma_node *[]){__VA_ARGS__}) / sizeof(fragma_node *))

void builder_begin(struct builder *builder, fragma_context *context, fragma_rules rules,
                   fragma_type precision);

/* Gives the caller a reference to `result`, and frees what that does not need. */
fragma_status builder_end(struct builder *builder, fragma_node *result, fragma_node **node);

/* Makes a failure stick. Returns whether all is still well. */
bool build_check(struct builder *builder, fragma_status status);

/* Fails with FRAGMA_ERROR_ARGUMENT. */
fragma_node *build_fail(struct builder *builder, const char *format, ...) FRAGMA_PRINTF(2, 3);

/* A node whose payload the caller fills in. It may have its operands' alpha. */
fragma_node *build_node(struct builder *builder, enum node_kind kind, fragma_type type,
                        const struct dims *dims, fragma_node *const *operands, int count);

/* Weak numbers, which take their type from what they meet. */
fragma_node *build_truth(struct builder *builder, bool value);
fragma_node *build_integer(struct builder *builder, int64_t value);
fragma_node *build_real(struct builder *builder, double value);

/* Constants of one type. Integers wrap, and floats are rounded. */
fragma_node *build_bits(struct builder *builder, fragma_type type, uint64_t bits);
fragma_node *build_constant(struct builder *builder, fragma_type type, double value);

/* Takes over the handle, which is NULL after a failure. */
fragma_node *build_input(struct builder *builder, fragma_array *array);

/* An array of a copy of these values. */
fragma_node *build_literal(struct builder *builder, fragma_type type, const struct dims *dims,
                           const void *values);

/* 0, 1, 2 and so on, in C order, as i64. */
fragma_node *build_index(struct builder *builder, const struct dims *dims);

/* Converts without a check. The result is never weak. */
fragma_node *build_cast(struct builder *builder, fragma_node *node, fragma_type type);

/* A node that `kind` records, with a copy of `data`. `spec` is that of its first result, and
 * build_part() gives the others. Releases the data if it fails. Operands may be empty. */
fragma_node *build_opaque(struct builder *builder, const struct opaque *kind, void *data,
                          size_t size, const struct array_spec *spec, fragma_node *const *operands,
                          int count);
fragma_node *build_part(struct builder *builder, fragma_node *whole, int part,
                        const struct array_spec *spec);

#endif
