#include "graph/products.h"

#include "base/numbers.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"
#include "ops/matmul.h"

#include <math.h>

enum {
    FEW_TERMS = 4,        /* These are written out, and fuse with the work around them. */
    NARROWEST = 4,        /* Blocks would be mostly empty in a product with a shorter side. */
    FEWEST_RESULTS = 4096 /* Below this, long sums are better shared among fragments. */
};

static fragma_type product_type(struct builder *builder, fragma_node *a, fragma_node *b)
{
    const fragma_type type = rules_common_type(builder, NODES(a, b));
    return type_is_integer(type) && rules_are_exact(builder) ? FRAGMA_I64 : type;
}

/* Halves are multiplied and added as f32, and rounded once. */
static fragma_node *as_factor(struct builder *builder, fragma_node *node, fragma_type type)
{
    return build_promoted(builder, node, type == FRAGMA_F16 ? FRAGMA_F32 : type);
}

fragma_node *build_inner_sum(struct builder *builder, fragma_node *a, fragma_node *b, int axis)
{
    const fragma_type type = product_type(builder, a, b);
    fragma_node *terms = build_function(
        builder, "multiply", NODES(as_factor(builder, a, type), as_factor(builder, b, type)));
    struct dims dims = terms->spec.dims;
    const int64_t count = dims.sides[axis];
    if (count < 1 || count > FEW_TERMS || builder->status)
        return build_cast(builder,
                          build_call(builder, type == FRAGMA_BOOL ? "any" : "sum",
                                     FRAGMA_CALL(FRAGMA_NODE(terms), FRAGMA_INTEGER(axis))),
                          type);
    fragma_node *sum = build_slice(builder, terms, axis, 0, 1, EDGE_NEVER);
    for (int i = 1; i < count; i++)
        sum = build_function(builder, "add",
                             NODES(sum, build_slice(builder, terms, axis, i, 1, EDGE_NEVER)));
    for (dims.rank--; axis < dims.rank; axis++)
        dims.sides[axis] = dims.sides[axis + 1];
    return build_cast(builder, build_reshape(builder, sum, &dims), type);
}

static double largest_sum(const fragma_node *a, const fragma_node *b)
{
    return fmax(-a->range.low, a->range.high) * fmax(-b->range.low, b->range.high) *
           (double)a->spec.dims.sides[2];
}

/* The type in which blocks can be summed, or FRAGMA_TYPE_DEFAULT. */
static fragma_type block_type(struct builder *builder, fragma_node *a, fragma_node *b)
{
    const fragma_type type = product_type(builder, a, b);
    const struct glsl_target *glsl = op_limits_of(builder->context).glsl;
    if (type == FRAGMA_F64)
        return !glsl->es && glsl->version >= 400 ? type : FRAGMA_TYPE_DEFAULT;
    if (type_is_float(type))
        return FRAGMA_F32;
    const bool wraps = type_is_integer(type) && fragma_type_size(type) <= 4;
    return wraps || largest_sum(a, b) <= INT32_MAX ? FRAGMA_I32 : FRAGMA_TYPE_DEFAULT;
}

static bool suits_blocks(int64_t batch, int64_t rows, int64_t inner, int64_t columns)
{
    const double results = (double)batch * (double)rows * (double)columns;
    return batch && MIN(rows, columns) >= NARROWEST && inner > FEW_TERMS &&
           (inner <= MATMUL_STRETCH || results >= FEWEST_RESULTS) && columns < INT32_MAX / 2 &&
           (double)batch * (double)(MAX(rows, inner) + MATMUL_BLOCK_ROWS) < INT32_MAX;
}

static void record_blocks(struct opaque_call *call)
{
    call->results[0] = matmul_record(call->op, call->operands[0], call->operands[1],
                                     *(const struct matmul_size *)call->data);
}

static fragma_node *as_rows(struct builder *builder, fragma_node *node, fragma_type type)
{
    const int64_t *sides = node->spec.dims.sides;
    const struct dims rows = {2, {sides[0] * sides[1], sides[2]}};
    return build_reshape(builder, build_cast(builder, node, type), &rows);
}

static fragma_node *in_blocks(struct builder *builder, fragma_node *a, fragma_node *b,
                              struct matmul_size size, fragma_type work)
{
    static const struct opaque kind = {"matmul", record_blocks};
    const struct array_spec spec = {{2, {matmul_height(size), size.columns}}, work};
    fragma_node *sums = build_opaque(builder, &kind, &size, sizeof size, &spec,
                                     NODES(as_rows(builder, a, work), as_rows(builder, b, work)));
    const double most = largest_sum(a, b);
    if (work == FRAGMA_I32 && most <= INT32_MAX)
        sums->range = (struct range){fmin(a->range.low, b->range.low) < 0 ? -most : 0, most};
    const int64_t padded =
        size.batch > 1 ? (int64_t)round_up((size_t)size.rows, MATMUL_BLOCK_ROWS) : size.rows;
    sums = build_slice(builder, sums, 0, 0, size.batch * padded, EDGE_REPEAT);
    sums = build_reshape(builder, sums, &(struct dims){3, {size.batch, padded, size.columns}});
    return build_cast(builder, build_slice(builder, sums, 1, 0, size.rows, EDGE_NEVER),
                      product_type(builder, a, b));
}

fragma_node *build_matrix_product(struct builder *builder, fragma_node *a, fragma_node *b)
{
    const int64_t *left = a->spec.dims.sides, *right = b->spec.dims.sides;
    const int64_t batch = left[0] == 1 ? right[0] : left[0];
    const fragma_type work = block_type(builder, a, b);
    if (work && !builder->status && suits_blocks(batch, left[1], left[2], right[2]))
        return in_blocks(
            builder, a, b,
            (struct matmul_size){(int)batch, (int)left[1], (int)left[2], (int)right[2]}, work);
    return build_inner_sum(builder, build_new_axis(builder, a, 3), build_new_axis(builder, b, 1),
                           2);
}
