/* Products of matrices and vectors. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/products.h"
#include "graph/table.h"
#include "graph/views.h"

#include <inttypes.h>

static fragma_node *refuse_shapes(struct call *call, const fragma_node *a, const fragma_node *b,
                                  int64_t one, int64_t other)
{
    return call_fail(call, 1, "the shapes %s and %s do not match: %" PRId64 " is not %" PRId64,
                     dims_name(&a->spec.dims).text, dims_name(&b->spec.dims).text, one, other);
}

static fragma_node *argument_vectors(struct call *call, int parameter)
{
    fragma_node *node = argument_array(call, parameter);
    if (!node->spec.dims.rank)
        call_fail(call, parameter,
                  "an operand needs at least one dimension; * multiplies by a number");
    return node;
}

/* A node with the shape of the axes before the last two. */
static fragma_node *batch_of(struct builder *builder, const fragma_node *node)
{
    struct dims dims = node->spec.dims;
    dims.rank = MAX(dims.rank - 2, 0);
    return build_index(builder, &dims);
}

/* As (batch, rows, columns), where the batch is all of `batch`, or 1. */
static fragma_node *as_stack(struct builder *builder, fragma_node *node, struct dims batch)
{
    const struct dims *own = &node->spec.dims;
    const int64_t rows = own->sides[own->rank - 2], columns = own->sides[own->rank - 1];
    if (dims_product(own, 0, own->rank - 2) == 1)
        return build_reshape(builder, node, &(struct dims){3, {1, rows, columns}});
    const struct dims stack = {3, {dims_count(&batch), rows, columns}};
    batch.sides[batch.rank++] = rows;
    batch.sides[batch.rank++] = columns;
    return build_reshape(builder, build_broadcast(builder, node, &batch), &stack);
}

static fragma_node *matmul(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *first = argument_vectors(call, 0), *second = argument_vectors(call, 1);
    const bool has_rows = first->spec.dims.rank > 1, has_columns = second->spec.dims.rank > 1;
    struct dims dims =
        broadcast_dims(builder, NODES(batch_of(builder, first), batch_of(builder, second)));
    fragma_node *a = has_rows ? first : build_new_axis(builder, first, 0);
    fragma_node *b = has_columns ? second : build_new_axis(builder, second, second->spec.dims.rank);
    if (builder->status)
        return a;
    a = as_stack(builder, a, dims);
    b = as_stack(builder, b, dims);
    const struct dims left = a->spec.dims, right = b->spec.dims;
    if (left.sides[2] != right.sides[1])
        return refuse_shapes(call, first, second, left.sides[2], right.sides[1]);
    if (right.sides[0] == 1)
        a = build_reshape(builder, a,
                          &(struct dims){3, {1, left.sides[0] * left.sides[1], left.sides[2]}});
    if (has_rows)
        dims.sides[dims.rank++] = left.sides[1];
    if (has_columns)
        dims.sides[dims.rank++] = right.sides[2];
    return build_reshape(builder, build_matrix_product(builder, a, b), &dims);
}

/* The axes of each operand that are summed over, in pairs. */
struct pairs {
    int count;
    int axes[2][FRAGMA_MAX_RANK];
};

/* Moves the summed axes last for the first operand, and first for the second. Appends the others to
 * `result`, which has room. */
static fragma_node *as_matrix(struct builder *builder, fragma_node *node, const struct pairs *pairs,
                              int operand, struct dims *result)
{
    const struct dims *own = &node->spec.dims;
    int order[FRAGMA_MAX_RANK], next = operand ? pairs->count : 0;
    unsigned summed = 0;
    struct dims matrix = {3, {1, 1, 1}};
    for (int i = 0; i < pairs->count; i++) {
        const int axis = order[operand ? i : own->rank - pairs->count + i] =
            pairs->axes[operand][i];
        summed |= 1U << axis;
        matrix.sides[2 - operand] *= own->sides[axis];
    }
    for (int axis = 0; axis < own->rank; axis++)
        if (!(summed >> axis & 1)) {
            order[next++] = axis;
            matrix.sides[1 + operand] *= result->sides[result->rank++] = own->sides[axis];
        }
    return build_reshape(builder, build_transpose(builder, node, order), &matrix);
}

static fragma_node *contract(struct call *call, fragma_node *a, fragma_node *b,
                             const struct pairs *pairs)
{
    struct builder *builder = call->builder;
    for (int i = 0; i < pairs->count && !builder->status; i++) {
        const int64_t one = a->spec.dims.sides[pairs->axes[0][i]];
        const int64_t other = b->spec.dims.sides[pairs->axes[1][i]];
        if (one != other)
            return refuse_shapes(call, a, b, one, other);
    }
    if (a->spec.dims.rank + b->spec.dims.rank - 2 * pairs->count > FRAGMA_MAX_RANK ||
        builder->status)
        return call_fail(call, 1, "an array has at most %d dimensions", FRAGMA_MAX_RANK);
    struct dims dims = {0};
    a = as_matrix(builder, a, pairs, 0, &dims);
    b = as_matrix(builder, b, pairs, 1, &dims);
    return build_reshape(builder, build_matrix_product(builder, a, b), &dims);
}

static struct pairs read_pairs(struct call *call, int parameter, const int ranks[2])
{
    struct pairs pairs = {0};
    const fragma_argument given = call->parameters[parameter].value;
    if (given.kind != FRAGMA_ARGUMENT_LIST) {
        const int64_t count = argument_integer(call, parameter);
        if (count < 0 || count > MIN(ranks[0], ranks[1]))
            call_fail(call, parameter, "axes must be from 0 to %d, not %" PRId64,
                      MIN(ranks[0], ranks[1]), count);
        for (; pairs.count < count && !call->builder->status; pairs.count++) {
            pairs.axes[0][pairs.count] = ranks[0] - (int)count + pairs.count;
            pairs.axes[1][pairs.count] = pairs.count;
        }
        return pairs;
    }
    int counts[2] = {0, -1};
    for (int i = 0; i < 2 && given.count == 2 && given.as.items; i++) {
        call->parameters[parameter].value = given.as.items[i];
        counts[i] = argument_axes(call, parameter, ranks[i], pairs.axes[i]);
    }
    if (counts[0] != counts[1])
        call_fail(call, parameter, "axes must be a count, or two lists of as many axes");
    pairs.count = counts[0];
    return pairs;
}

static fragma_node *tensordot(struct call *call)
{
    fragma_node *a = argument_array(call, 0), *b = argument_array(call, 1);
    const struct pairs pairs = read_pairs(call, 2, (int[]){a->spec.dims.rank, b->spec.dims.rank});
    return contract(call, a, b, &pairs);
}

static fragma_node *dot(struct call *call)
{
    fragma_node *a = argument_operand(call, 0), *b = argument_operand(call, 1);
    const int ranks[] = {a->spec.dims.rank, b->spec.dims.rank};
    if (!ranks[0] || !ranks[1])
        return build_function(call->builder, "multiply", NODES(a, b));
    return contract(call, a, b, &(struct pairs){1, {{ranks[0] - 1}, {MAX(ranks[1] - 2, 0)}}});
}

static fragma_node *outer(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *a = build_flatten(builder, argument_array(call, 0));
    fragma_node *b = build_flatten(builder, argument_array(call, 1));
    return build_function(builder, "multiply", NODES(build_new_axis(builder, a, 1), b));
}

static fragma_node *vecdot(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *given[] = {argument_vectors(call, 0), argument_vectors(call, 1)}, *moved[2];
    const int rank = MAX(given[0]->spec.dims.rank, given[1]->spec.dims.rank);
    int64_t lengths[2];
    for (int i = 0; i < 2; i++) {
        const int own = given[i]->spec.dims.rank, axis = argument_axis(call, 2, own);
        lengths[i] = given[i]->spec.dims.sides[axis];
        moved[i] = build_move_axis(builder, given[i], axis, own - 1);
    }
    if (lengths[0] != lengths[1] || builder->status)
        return refuse_shapes(call, given[0], given[1], lengths[0], lengths[1]);
    return build_inner_sum(builder, moved[0], moved[1], rank - 1);
}

static const struct function functions[] = {
    {"matmul", "", "x1, x2", "x1 @ x2: the products of matrices in the last two axes.", matmul},
    {"dot", "", "a, b", "The sum of products over the last axis of a and the last but one of b.",
     dot},
    {"tensordot", "", "a, b, axes=2", "The sum of products over pairs of axes.", tensordot},
    {"vecdot", "", "x1, x2, axis=-1", "The dot products of vectors along an axis.", vecdot},
    {"outer", "", "a, b", "The product of each element of a with each of b.", outer},
};

const struct family linear_algebra_family = {"Matrix products", functions, COUNT_OF(functions)};
