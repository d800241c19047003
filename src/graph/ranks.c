#include "graph/ranks.h"

#include "base/numbers.h"
#include "graph/gather.h"
#include "graph/maps.h"
#include "graph/sort.h"
#include "graph/views.h"
#include "ops/order/order.h"

enum {
    MOST_SELECTED = 48, /* For more ranks than these, a sort costs less. */
    SPARSEST_SAMPLE = 9
};

static struct ranked by_sorting(struct builder *builder, fragma_node *lines, fragma_node *ranks)
{
    const struct dims dims = {2, {lines->spec.dims.sides[0], ranks->spec.dims.sides[1]}};
    fragma_node *sorted = build_sort(builder, lines, false).values;
    fragma_node *line = build_coordinate(builder, &dims, 0);
    fragma_node *later = build_scaled_sum(builder, build_bits(builder, FRAGMA_I64, 1), 1, ranks);
    return (struct ranked){build_gather(builder, sorted, (fragma_node *[]){line, ranks}, &dims),
                           build_gather(builder, sorted, (fragma_node *[]){line, later}, &dims)};
}

static void record_selection(struct opaque_call *call)
{
    struct selection_desc desc = *(const struct selection_desc *)call->data;
    desc.lines = call->operands[0];
    desc.ranks = call->operands[1];
    desc.sample = call->node->operand_count > 2 ? call->operands[2] : NULL;
    call->results[0] = order_select(call->op, &desc);
}

static int64_t common_divisor(int64_t a, int64_t b)
{
    return b ? common_divisor(b, a % b) : a;
}

/* Evenly spaced, by a step that shares no factor with the length, and so none with a picture's
 * width or channels. */
static fragma_node *sample_of(struct builder *builder, fragma_node *lines, int64_t most)
{
    const int64_t length = lines->spec.dims.sides[1];
    struct view view = view_of_all(lines);
    int64_t step = MAX(length / most + 1, SPARSEST_SAMPLE);
    while (common_divisor(length, step) > 1)
        step++;
    view.dims.sides[1] = length / step;
    view.axes[1].step = step;
    return build_view(builder, lines, &view);
}

/* A node whose stored rows divide each line, if possible one that is stored already. */
static fragma_node *in_own_rows(struct builder *builder, fragma_node *lines)
{
    fragma_node *choices[] = {lines->kind == NODE_RESHAPE ? lines->operands[0] : lines, lines};
    const int64_t length = lines->spec.dims.sides[1];
    struct shape shape;
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (!dims_storage(&choices[i]->spec.dims, lines->spec.type, &shape) &&
            length % ((int64_t)shape.width * shape.channels) == 0)
            return choices[i];
    if (!build_check(builder, dims_storage(&(struct dims){1, {length}}, lines->spec.type, &shape)))
        return lines;
    return build_reshape(builder, lines,
                         &(struct dims){2, {node_count(lines) / shape.width, shape.width}});
}

/* One of the two elements in each cell of a selection's result. */
static fragma_node *half_of(struct builder *builder, fragma_node *found, int half)
{
    const int per_cell = 16 / (int)fragma_type_size(found->spec.type);
    struct view view = view_of_all(found);
    view.dims.sides[1] /= per_cell;
    view.axes[1] = (struct view_axis){1, EDGE_NEVER, half * per_cell / 2, per_cell};
    return build_view(builder, found, &view);
}

struct ranked build_ranked(struct builder *builder, fragma_node *node, int64_t lines,
                           fragma_node *ranks)
{
    static const struct opaque kind = {"select", record_selection};
    const fragma_type type = node->spec.type;
    const int64_t length = node_count(node) / lines, count = ranks->spec.dims.sides[1];
    fragma_node *by_line = build_reshape(builder, node, &(struct dims){2, {lines, length}});
    if (count > MOST_SELECTED || !build_check_rows(builder, node, lines))
        return by_sorting(builder, by_line, ranks);
    const struct op_limits limits = op_limits_of(builder->context);
    const int most = order_longest_short_line(&limits, type);
    const bool is_long = length > most;
    fragma_node *operands[] = {is_long ? in_own_rows(builder, by_line) : by_line, ranks,
                               is_long ? sample_of(builder, by_line, most) : NULL};
    fragma_node *parts[MOST_SELECTED];
    int part_count = 0;
    for (struct selection_desc desc = {0}; desc.first < count; desc.first += desc.count) {
        desc.count = (int)MIN(count - desc.first, is_long ? order_most_searches(&limits) : count);
        const struct array_spec spec = {{2, {lines, desc.count * 16 / (int)fragma_type_size(type)}},
                                        type};
        parts[part_count] =
            build_opaque(builder, &kind, &desc, sizeof desc, &spec, operands, 2 + is_long);
        parts[part_count++]->range = node->range;
    }
    fragma_node *found = build_concatenate(builder, parts, part_count, 1);
    return (struct ranked){half_of(builder, found, 0), half_of(builder, found, 1)};
}
