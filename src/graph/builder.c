#include "graph/builder.h"

#include "base/grow.h"
#include "base/numbers.h"
#include "base/text.h"
#include "graph/types.h"

#include <math.h>

void builder_begin(struct builder *builder, fragma_context *context, fragma_rules rules,
                   fragma_type precision)
{
    *builder = (struct builder){.context = context, .rules = rules, .precision = precision};
}

fragma_status builder_end(struct builder *builder, fragma_node *result, fragma_node **node)
{
    *node = builder->status ? NULL : fragma_node_retain(result);
    while (builder->made_count)
        fragma_node_destroy(builder->made[--builder->made_count]);
    free((void *)builder->made);
    return builder->status;
}

bool build_check(struct builder *builder, fragma_status status)
{
    if (!builder->status)
        builder->status = status;
    return !builder->status;
}

static fragma_node *placeholder(struct builder *builder)
{
    builder->placeholder =
        (fragma_node){.kind = NODE_INDEX, .spec = {{0, {1, 1, 1, 1, 1, 1, 1, 1}}, FRAGMA_F32}};
    return &builder->placeholder;
}

fragma_node *build_fail(struct builder *builder, const char *format, ...)
{
    if (!builder->status) {
        struct text message = {0};
        va_list arguments;
        va_start(arguments, format);
        text_vformat(&message, format, arguments);
        va_end(arguments);
        builder->status =
            message.failed ? FAIL_MEMORY() : FAIL(FRAGMA_ERROR_ARGUMENT, "%s", message.data);
        free(message.data);
    }
    return placeholder(builder);
}

static bool has_room(struct builder *builder)
{
    return !builder->status && build_check(builder, RESERVE(builder->made, builder->made_capacity,
                                                            builder->made_count + 1));
}

fragma_node *build_node(struct builder *builder, enum node_kind kind, fragma_type type,
                        const struct dims *dims, fragma_node *const *operands, int count)
{
    struct array_spec spec = {.type = type};
    if (!has_room(builder) || !build_check(builder, dims_make(dims->rank, dims->sides, &spec.dims)))
        return placeholder(builder);
    for (int i = count - 1; i >= 0 && type != FRAGMA_BOOL; i--)
        if (operands[i]->spec.alpha && dims_equal(&operands[i]->spec.dims, dims))
            spec.alpha = operands[i]->spec.alpha;
    fragma_node *node = node_create(kind, &spec, operands, count);
    if (!node) {
        builder->status = FAIL_MEMORY();
        return placeholder(builder);
    }
    return builder->made[builder->made_count++] = node;
}

fragma_node *build_bits(struct builder *builder, fragma_type type, uint64_t bits)
{
    const int size = 8 * (int)fragma_type_size(type);
    const uint64_t mask = UINT64_MAX >> (64 - size);
    if (type == FRAGMA_BOOL)
        bits = bits != 0;
    else
        bits = type_is_signed_integer(type) && bits >> (size - 1) & 1 ? bits | ~mask : bits & mask;
    fragma_node *node = build_node(builder, NODE_CONSTANT, type, &(struct dims){0}, NULL, 0);
    node->as.constant.bits = bits;
    node->range.low = node->range.high = node_value(node);
    return node;
}

static double round_to_half(double value)
{
    int exponent = 0;
    if (isfinite(value))
        (void)frexp(value, &exponent);
    const int last_place = MAX(exponent - 11, -24);
    const double rounded = ldexp(nearbyint(ldexp(value, -last_place)), last_place);
    return fabs(rounded) > 65504 ? copysign(INFINITY, value) : rounded;
}

fragma_node *build_constant(struct builder *builder, fragma_type type, double value)
{
    if (type == FRAGMA_BOOL)
        return build_bits(builder, type, value != 0);
    if (!type_is_float(type))
        return build_bits(builder, type,
                          value >= 0 && value < 0x1p64    ? (uint64_t)value
                          : value >= -0x1p63 && value < 0 ? (uint64_t)(int64_t)value
                                                          : 0);
    fragma_node *node = build_node(builder, NODE_CONSTANT, type, &(struct dims){0}, NULL, 0);
    node->as.constant.real = type == FRAGMA_F64   ? value
                             : type == FRAGMA_F32 ? (double)(float)value
                                                  : round_to_half(value);
    return node;
}

static fragma_node *weaken(fragma_node *node)
{
    node->weak = node->kind == NODE_CONSTANT;
    return node;
}

fragma_node *build_truth(struct builder *builder, bool value)
{
    return weaken(build_bits(builder, FRAGMA_BOOL, value));
}

fragma_node *build_integer(struct builder *builder, int64_t value)
{
    return weaken(build_bits(builder, FRAGMA_I64, (uint64_t)value));
}

fragma_node *build_real(struct builder *builder, double value)
{
    return weaken(build_constant(builder, FRAGMA_F64, value));
}

fragma_node *build_input(struct builder *builder, fragma_array *array)
{
    fragma_node *node = NULL;
    if (has_room(builder))
        build_check(builder, fragma_node_from_array(array, &node));
    fragma_array_destroy(array);
    if (!node)
        return placeholder(builder);
    return builder->made[builder->made_count++] = node;
}

fragma_node *build_literal(struct builder *builder, fragma_type type, const struct dims *dims,
                           const void *values)
{
    const fragma_array_desc *desc =
        FRAGMA_DESC(array, .type = type, .data = values, .shape = dims->sides, .rank = dims->rank);
    fragma_array *array = NULL;
    if (!builder->status)
        build_check(builder, fragma_array_create(builder->context, desc, &array));
    fragma_node *node = build_input(builder, array);
    node->as.input.literal = true;
    node->precise = false;
    return node;
}

fragma_node *build_index(struct builder *builder, const struct dims *dims)
{
    fragma_node *node = build_node(builder, NODE_INDEX, FRAGMA_I64, dims, NULL, 0);
    node->range = (struct range){0, (double)MAX(node_count(node) - 1, 0)};
    return node;
}

fragma_node *build_cast(struct builder *builder, fragma_node *node, fragma_type type)
{
    const fragma_type from = node->spec.type;
    if (from == type && !node->weak)
        return node;
    if (node->kind == NODE_CONSTANT) {
        fragma_node *constant = type_is_float(from) || type_is_float(type)
                                    ? build_constant(builder, type, node_value(node))
                                    : build_bits(builder, type, node->as.constant.bits);
        constant->precise = node->precise;
        return constant;
    }
    fragma_node *cast = build_node(builder, NODE_CAST, type, &node->spec.dims, &node, 1);
    /* The greatest i64 and the least u64 that is none are the same double. */
    const bool may_wrap = from == FRAGMA_U64 && node->range.high >= 0x1p63;
    if (!type_is_float(from) && !may_wrap && node->range.low >= cast->range.low &&
        node->range.high <= cast->range.high)
        cast->range = node->range;
    return cast;
}

fragma_node *build_opaque(struct builder *builder, const struct opaque *kind, void *data,
                          size_t size, const struct array_spec *spec, fragma_node *const *operands,
                          int count)
{
    fragma_node *node = build_node(builder, NODE_OPAQUE, spec->type, &spec->dims, operands, count);
    void *copy = builder->status ? NULL : malloc(MAX(size, 1));
    if (!copy) {
        if (kind->release)
            kind->release(data);
        if (!builder->status)
            builder->status = FAIL_MEMORY();
        return placeholder(builder);
    }
    node->spec.alpha = spec->alpha;
    node->as.opaque.kind = kind;
    node->as.opaque.data = size ? memcpy(copy, data, size) : copy;
    return node;
}

fragma_node *build_part(struct builder *builder, fragma_node *whole, int part,
                        const struct array_spec *spec)
{
    fragma_node *node = build_node(builder, NODE_PART, spec->type, &spec->dims, &whole, 1);
    node->spec.alpha = spec->alpha;
    node->as.part = part;
    return node;
}
