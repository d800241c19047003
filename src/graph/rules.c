#include "graph/rules.h"

#include "base/status.h"
#include "graph/maps.h"
#include "graph/types.h"

#include <math.h>

fragma_type rules_default_real(const struct builder *builder)
{
    return builder->precision         ? builder->precision
           : rules_are_exact(builder) ? FRAGMA_F32
                                      : FRAGMA_F64;
}

static fragma_type exact_real_type(const struct builder *builder, fragma_node *const *nodes,
                                   int count)
{
    for (int i = 0; i < count && !builder->precision; i++)
        if (nodes[i]->precise)
            return FRAGMA_F64;
    return rules_default_real(builder);
}

static bool holds(fragma_type type, const fragma_node *number)
{
    double low, high;
    type_bounds(type, &low, &high);
    return (type == FRAGMA_U64 || number->spec.type != FRAGMA_U64) && number->range.low >= low &&
           number->range.high <= high;
}

fragma_type rules_common_type(const struct builder *builder, fragma_node *const *nodes, int count)
{
    const bool exact = rules_are_exact(builder);
    fragma_type type = FRAGMA_BOOL;
    bool any_float = false;
    for (int i = 0; i < count; i++) {
        any_float |= type_is_float(nodes[i]->spec.type);
        if (!nodes[i]->weak)
            type = type_promote(type, nodes[i]->spec.type);
    }
    if (exact && any_float)
        return exact_real_type(builder, nodes, count);
    if (type_is_float(type))
        return exact ? FRAGMA_I64 : type;
    if (any_float)
        return rules_default_real(builder);
    for (int i = 0; i < count; i++) {
        const fragma_type own = nodes[i]->spec.type;
        if (nodes[i]->weak && (type == FRAGMA_BOOL || (exact && !holds(type, nodes[i]))))
            type = own;
    }
    return type;
}

fragma_type rules_real_type(const struct builder *builder, fragma_node *const *nodes, int count)
{
    if (rules_are_exact(builder))
        return exact_real_type(builder, nodes, count);
    const fragma_type type = rules_common_type(builder, nodes, count);
    return type_is_float(type) ? type : rules_default_real(builder);
}

fragma_type rules_total_type(const struct builder *builder, fragma_node *node)
{
    const fragma_type type = node->spec.type;
    if (type_is_float(type))
        return rules_real_type(builder, &node, 1);
    const bool natural = type_is_integer(type) && !type_is_signed_integer(type);
    return type == FRAGMA_U64 || (natural && !rules_are_exact(builder)) ? FRAGMA_U64 : FRAGMA_I64;
}

fragma_node *build_promoted(struct builder *builder, fragma_node *node, fragma_type type)
{
    if (!builder->status && node->weak && type_is_integer(type) && !holds(type, node))
        builder->status = FAIL(FRAGMA_ERROR_OVERFLOW, "%.17g does not fit %s", node_value(node),
                               fragma_type_name(type));
    return node->weak ? build_cast(builder, node, type) : build_checked_cast(builder, node, type);
}

fragma_node *build_strong(struct builder *builder, fragma_node *node)
{
    return node->weak ? build_cast(builder, node, rules_common_type(builder, &node, 1)) : node;
}

fragma_node *build_astype(struct builder *builder, fragma_node *node, fragma_type type)
{
    const bool checked = rules_are_exact(builder) && type_is_float(node->spec.type);
    fragma_node *cast =
        checked ? build_checked_cast(builder, node, type) : build_cast(builder, node, type);
    if (!type_is_float(type) || cast->precise == (type == FRAGMA_F64))
        return cast;
    if (cast == node)
        cast = build_node(builder, NODE_CAST, type, &node->spec.dims, &node, 1);
    cast->precise = type == FRAGMA_F64;
    return cast;
}

fragma_node *build_real_map(struct builder *builder, const struct primitive *primitive,
                            fragma_type type, fragma_node *const *operands, int count)
{
    const fragma_type work = type == FRAGMA_F16 ? FRAGMA_F32 : type;
    fragma_node *reals[3];
    for (int i = 0; i < count; i++)
        reals[i] = build_cast(builder, build_cast(builder, operands[i], type), work);
    return build_cast(builder, build_map(builder, primitive, work, false, reals, count), type);
}

static bool is_natural(const fragma_node *node)
{
    return node->range.low >= 0;
}

fragma_node *build_arithmetic(struct builder *builder, const struct primitive *primitive,
                              fragma_node *a, fragma_node *b)
{
    fragma_type type = rules_common_type(builder, NODES(a, b));
    if (type_is_float(type))
        return build_real_map(builder, primitive, type, NODES(a, b));
    const bool exact = rules_are_exact(builder);
    const bool shrinks = primitive == &map_floor_divide || !primitive->checked;
    if (exact && !(type == FRAGMA_U64 && shrinks && is_natural(a) && is_natural(b)))
        type = FRAGMA_I64;
    else if (type == FRAGMA_BOOL)
        type = FRAGMA_I8;
    a = build_promoted(builder, a, type);
    b = build_promoted(builder, b, type);
    const fragma_type work = type == FRAGMA_U64 ? type : FRAGMA_I64;
    return build_cast(builder,
                      build_map(builder, primitive, work, exact && work == FRAGMA_I64, NODES(a, b)),
                      type);
}

fragma_node *build_bounded(struct builder *builder, const struct primitive *primitive,
                           fragma_node *a, fragma_node *b)
{
    const fragma_type type = rules_common_type(builder, NODES(a, b));
    if (type_is_float(type))
        return build_real_map(builder, primitive, type, NODES(a, b));
    a = build_promoted(builder, a, type);
    b = build_promoted(builder, b, type);
    return build_map(builder, primitive, type, false, NODES(a, b));
}

/* Bool as an integer. A whole number stays one beside integers, though it is written as 2.0. */
static fragma_node *as_integer(struct builder *builder, fragma_node *node, const fragma_node *other)
{
    if (node->spec.type == FRAGMA_BOOL)
        return build_cast(builder, node, FRAGMA_U8);
    if (!node->weak || !type_is_float(node->spec.type) || type_is_float(other->spec.type))
        return node;
    const double value = node_value(node);
    return value == floor(value) && fabs(value) < 0x1p53 ? build_integer(builder, (int64_t)value)
                                                         : node;
}

fragma_node *build_comparison(struct builder *builder, const struct primitive *primitive,
                              fragma_node *a, fragma_node *b)
{
    a = as_integer(builder, a, b);
    b = as_integer(builder, b, a);
    if (type_is_float(a->spec.type) || type_is_float(b->spec.type)) {
        const fragma_type type = rules_common_type(builder, NODES(a, b));
        a = build_cast(builder, a, type);
        b = build_cast(builder, b, type);
        return build_test(builder, primitive, NODES(a, b));
    }
    fragma_node *test = build_test(builder, primitive, NODES(a, b));
    if ((a->spec.type != FRAGMA_U64 && b->spec.type != FRAGMA_U64) ||
        (is_natural(a) && is_natural(b)))
        return test;
    /* As u64, a negative number would pass for a large one. */
    fragma_node *zero = build_bits(builder, FRAGMA_I64, 0), *sign = is_natural(a) ? b : a;
    fragma_node *negative = build_test(builder, &map_less, NODES(sign, zero));
    fragma_node *then = build_bits(builder, FRAGMA_BOOL, sign == a && primitive != &map_equal);
    return build_select(builder, negative, then, test);
}

fragma_node *build_where(struct builder *builder, fragma_node *condition, fragma_node *chosen,
                         fragma_node *otherwise)
{
    const fragma_type type = rules_common_type(builder, NODES(chosen, otherwise));
    chosen = build_promoted(builder, chosen, type);
    otherwise = build_promoted(builder, otherwise, type);
    return build_select(builder, build_cast(builder, condition, FRAGMA_BOOL), chosen, otherwise);
}
