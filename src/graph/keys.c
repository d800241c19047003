#include "graph/keys.h"

#include "graph/maps.h"
#include "graph/views.h"
#include "ops/order/order.h"

/* Turns u64 into i64, reverses the order, or both. It is its own inverse. */
static fragma_node *flipped(struct builder *builder, fragma_node *keys, fragma_type type,
                            bool descending)
{
    const uint64_t bits = (uint64_t)(type == FRAGMA_U64) << 63 ^ (descending ? UINT64_MAX : 0);
    keys = build_cast(builder, keys, FRAGMA_I64);
    return bits ? build_map(builder, &map_xor, FRAGMA_I64, false,
                            NODES(keys, build_bits(builder, FRAGMA_I64, bits)))
                : keys;
}

fragma_node *build_keys(struct builder *builder, fragma_node *values, bool descending)
{
    const fragma_type type = values->spec.type;
    if (type_is_float(type)) {
        const fragma_type key_type = type == FRAGMA_F64 ? FRAGMA_I64 : FRAGMA_I32;
        const int64_t last = type == FRAGMA_F64 ? INT64_MAX : INT32_MAX;
        fragma_node *nan_key = build_bits(builder, key_type, (uint64_t)(descending ? -last : last));
        values = build_map(builder, &map_order_key, key_type, false, NODES(values, nan_key));
    }
    return flipped(builder, values, type, descending);
}

fragma_node *build_key_values(struct builder *builder, fragma_node *keys, const fragma_node *like,
                              bool descending)
{
    const fragma_type type = like->spec.type;
    fragma_node *values = flipped(builder, keys, type, descending);
    if (type == FRAGMA_F64)
        values = build_map(builder, &map_double_of_key, type, false, &values, 1);
    else if (type_is_float(type))
        values = build_map(builder, &map_float_of_key, FRAGMA_F32, false,
                           NODES(build_cast(builder, values, FRAGMA_I32)));
    values = build_node(builder, NODE_CAST, type, &values->spec.dims, &values, 1);
    values->range = like->range;
    values->precise = like->precise;
    return values;
}

static void record_search(struct opaque_call *call)
{
    call->results[0] =
        order_search(call->op, call->operands[0], call->operands[1], *(const bool *)call->data);
}

fragma_node *build_search(struct builder *builder, fragma_node *sorted, fragma_node *keys,
                          bool right)
{
    static const struct opaque search = {"searchsorted", record_search};
    const struct array_spec spec = {keys->spec.dims, FRAGMA_I64};
    if (!node_count(sorted) || !node_count(keys))
        return build_broadcast(builder, build_bits(builder, FRAGMA_I64, 0), &spec.dims);
    fragma_node *places =
        build_opaque(builder, &search, &right, sizeof right, &spec, NODES(sorted, keys));
    places->range = (struct range){0, (double)node_count(sorted)};
    return places;
}
