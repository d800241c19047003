#include "graph/filters/sliding.h"

#include "base/numbers.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/views.h"

/* The function `window` repeats the edge, so it is given a padded array. */
static fragma_node *slide(struct builder *builder, fragma_node *x, int axis, int64_t first,
                          int64_t size, struct border border, enum stencil_kind kind)
{
    static const char *const names[] = {"mean", "min", "max"};
    const int64_t length = x->spec.dims.sides[axis];
    x = build_extended(builder, x, axis, first, length + size - 1, border);
    const struct dims dims = x->spec.dims;
    const int64_t outer = dims_product(&dims, 0, axis),
                  inner = dims_product(&dims, axis + 1, dims.rank);
    const bool across = inner <= MOST_CHANNELS;
    const struct dims picture = across ? (struct dims){3, {outer, dims.sides[axis], inner}}
                                       : (struct dims){2, {outer * dims.sides[axis], inner}};
    x = build_call(builder, "window",
                   FRAGMA_CALL(FRAGMA_NODE(build_reshape(builder, x, &picture)),
                               FRAGMA_INTEGER(across ? size : 1), FRAGMA_INTEGER(across ? 1 : size),
                               FRAGMA_STRING(names[kind])));
    return build_slice(builder, build_reshape(builder, x, &dims), axis, size / 2, length,
                       EDGE_NEVER);
}

/* Adds a mean that stands for `count` of a window's `size` elements. `total` may be NULL. */
static fragma_node *add_share(struct builder *builder, fragma_node *total, fragma_node *mean,
                              int64_t count, int64_t size)
{
    const fragma_type type = mean->spec.type;
    fragma_node *share = build_constant(builder, type, (double)count / (double)size);
    if (count < size)
        mean = build_real_map(builder, &map_multiply, type, NODES(mean, share));
    return total ? build_real_map(builder, &map_add, type, NODES(total, mean)) : mean;
}

fragma_node *build_sliding(struct builder *builder, fragma_node *x, int axis,
                           struct offsets offsets, struct border border, enum stencil_kind kind)
{
    if (builder->status)
        return x;
    const int64_t length = x->spec.dims.sides[axis], size = offsets.high - offsets.low + 1;
    const int64_t period = extension_period(border.extension, length);
    const int64_t first = period ? offsets.low % period : MAX(offsets.low, -length);
    const int64_t kept = !period               ? MIN(offsets.high, length) - first + 1
                         : kind == STENCIL_SUM ? (size - 1) % period + 1
                                               : MIN(size, period);
    fragma_node *total = slide(builder, x, axis, first, kept, border, kind);
    if (kind != STENCIL_SUM || kept == size)
        return total;
    total = add_share(builder, NULL, total, kept, size);
    if (period) {
        fragma_node *all = build_extended(builder, x, axis, 0, period, border);
        all = build_call(builder, "mean",
                         FRAGMA_CALL(FRAGMA_NODE(all), FRAGMA_INTEGER(axis),
                                     FRAGMA_TRUTH(1, .name = "keepdims")));
        return add_share(builder, total, all, size - kept, size);
    }
    const int64_t excess[] = {first - offsets.low, offsets.high - (first + kept - 1)};
    for (int end = 0; end < 2; end++)
        if (excess[end])
            total = add_share(builder, total,
                              build_extended(builder, x, axis, end ? length : -1, 1, border),
                              excess[end], size);
    return total;
}
