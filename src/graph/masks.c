#include "graph/masks.h"

#include "graph/gather.h"
#include "graph/keys.h"
#include "graph/maps.h"
#include "graph/table.h"
#include "graph/views.h"

/* A mask is packed into words of so many bits, which keeps the scan and the search small. */
enum { WORD_BITS = 16 };

fragma_node *build_now(struct builder *builder, fragma_node *node)
{
    fragma_array *array = NULL;
    if (!builder->status)
        build_check(builder, fragma_compute(builder->context, &node, 1, NULL, &array));
    fragma_node *input = build_input(builder, array);
    input->range = node->range;
    input->precise = node->precise;
    input->settled = true;
    return input;
}

static int64_t last_of(struct builder *builder, fragma_node *line)
{
    fragma_node *last =
        build_now(builder, build_slice(builder, line, 0, node_count(line) - 1, 1, EDGE_NEVER));
    int64_t value = 0;
    if (!builder->status)
        build_check(builder, fragma_array_read(last->as.input.array, NULL, &value));
    return value;
}

fragma_node *build_owners(struct builder *builder, fragma_node *counts, fragma_node **ends)
{
    *ends = build_call(builder, "cumsum",
                       FRAGMA_CALL(FRAGMA_NODE(counts), FRAGMA_TYPE(FRAGMA_I64, .name = "dtype")));
    int64_t total = 0;
    if (node_count(counts)) {
        *ends = build_now(builder, *ends);
        total = last_of(builder, *ends);
        (*ends)->range = (struct range){0, (double)total};
    }
    return build_search(builder, *ends, build_index(builder, &(struct dims){1, {total}}), true);
}

static fragma_node *pack(struct builder *builder, fragma_node *mask)
{
    const int64_t count = node_count(mask), words = (count + WORD_BITS - 1) / WORD_BITS;
    mask = build_flatten(builder, build_cast(builder, mask, FRAGMA_BOOL));
    if (count % WORD_BITS) {
        fragma_node *rest = build_broadcast(builder, build_bits(builder, FRAGMA_BOOL, false),
                                            &(struct dims){1, {words * WORD_BITS - count}});
        mask = build_concatenate(builder, NODES(mask, rest), 0);
    }
    mask = build_reshape(builder, mask, &(struct dims){2, {words, WORD_BITS}});
    fragma_node *bits = build_map(builder, &map_left_shift, FRAGMA_I64, false,
                                  NODES(build_cast(builder, mask, FRAGMA_I64),
                                        build_coordinate(builder, &mask->spec.dims, 1)));
    return build_cast(builder,
                      build_call(builder, "sum", FRAGMA_CALL(FRAGMA_NODE(bits), FRAGMA_INTEGER(1))),
                      FRAGMA_U16);
}

fragma_node *build_true_places(struct builder *builder, fragma_node *mask)
{
    static const struct primitive count_bits = {"count", "count_short_bits($0)", 12};
    static const struct primitive find_bit = {"nonzero", "bit_from_top($0, $1)", 70};
    const int64_t count = node_count(mask);
    if (!count || mask->kind == NODE_CONSTANT)
        return build_index(builder, &(struct dims){1, {count && node_value(mask) != 0}});
    fragma_node *words = build_now(builder, pack(builder, mask)), *ends;
    fragma_node *owners =
        build_owners(builder, build_map(builder, &count_bits, FRAGMA_U8, false, &words, 1), &ends);
    fragma_node *remaining = build_scaled_sum(builder, build_gather_flat(builder, ends, owners), -1,
                                              build_index(builder, &owners->spec.dims));
    fragma_node *bit = build_map(builder, &find_bit, FRAGMA_U8, false,
                                 NODES(build_gather_flat(builder, words, owners),
                                       build_cast(builder, remaining, FRAGMA_I32)));
    fragma_node *places = build_scaled_sum(builder, bit, WORD_BITS, owners);
    places->range = (struct range){0, (double)count - 1};
    places->precise = mask->precise;
    return places;
}
