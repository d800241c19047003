/* Comparisons, masks and bits. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

enum { SWAPPED = 1, NEGATED = 2 };

static fragma_node *compare(struct call *call)
{
    const int variant = call->function->variant;
    fragma_node *a = argument_operand(call, 0), *b = argument_operand(call, 1);
    fragma_node *test = build_comparison(call->builder, call->function->data,
                                         variant & SWAPPED ? b : a, variant & SWAPPED ? a : b);
    return variant & NEGATED ? build_not(call->builder, test) : test;
}

static fragma_node *argument_mask(struct call *call, int parameter)
{
    return build_cast(call->builder, argument_operand(call, parameter), FRAGMA_BOOL);
}

static fragma_node *logical(struct call *call)
{
    fragma_node *a = argument_mask(call, 0), *b = argument_mask(call, 1);
    return build_test(call->builder, call->function->data, NODES(a, b));
}

static fragma_node *logical_not(struct call *call)
{
    return build_not(call->builder, argument_mask(call, 0));
}

static fragma_node *argument_bits(struct call *call, int parameter)
{
    fragma_node *x = argument_operand(call, parameter);
    if (type_is_float(x->spec.type))
        return call_fail(call, parameter,
                         "%s has no bits to work on; a comparison beside & or | "
                         "needs brackets",
                         x->weak ? "a float" : fragma_type_name(x->spec.type));
    return x;
}

static fragma_node *bitwise(struct call *call)
{
    const struct primitive *primitive = call->function->data;
    fragma_node *a = argument_bits(call, 0), *b = argument_bits(call, 1);
    if (type_is_float(rules_common_type(call->builder, NODES(a, b))))
        return call_fail(call, 1, "no integer type holds both %s and %s",
                         fragma_type_name(a->spec.type), fragma_type_name(b->spec.type));
    if (primitive == &map_left_shift || primitive == &map_right_shift)
        return build_arithmetic(call->builder, primitive, a, b);
    return build_bounded(call->builder, primitive, a, b);
}

static fragma_node *invert(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = build_strong(builder, argument_bits(call, 0));
    if (builder->status || x->spec.type == FRAGMA_BOOL)
        return build_not(builder, x);
    return build_bounded(builder, &map_xor, x, build_bits(builder, x->spec.type, UINT64_MAX));
}

/* `variant` is the answer for integers. */
static fragma_node *property(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    if (type_is_float(x->spec.type))
        return build_test(builder, call->function->data, &x, 1);
    fragma_node *answer = build_bits(builder, FRAGMA_BOOL, (uint64_t)call->function->variant);
    return build_broadcast(builder, answer, &x->spec.dims);
}

static fragma_node *sign_bit(struct call *call)
{
    fragma_node *x = argument_array(call, 0);
    return type_is_float(x->spec.type)
               ? build_test(call->builder, call->function->data, &x, 1)
               : build_comparison(call->builder, &map_less, x, build_integer(call->builder, 0));
}

static fragma_node *where(struct call *call)
{
    fragma_node *condition = argument_operand(call, 0), *chosen = argument_operand(call, 1);
    return build_where(call->builder, condition, chosen, argument_operand(call, 2));
}

static fragma_node *is_close(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *a = argument_array(call, 0), *b = argument_array(call, 1);
    const fragma_type type = rules_real_type(builder, NODES(a, b));
    a = build_cast(builder, a, type);
    b = build_cast(builder, b, type);
    fragma_node *distance = build_arithmetic(builder, &map_subtract, a, b);
    fragma_node *limit = build_arithmetic(builder, &map_multiply, argument_operand(call, 2),
                                          build_function(builder, "abs", &b, 1));
    limit = build_arithmetic(builder, &map_add, argument_operand(call, 3), limit);
    fragma_node *close = build_comparison(builder, &map_less_equal,
                                          build_function(builder, "abs", &distance, 1), limit);
    close = build_test(builder, &map_and, NODES(close, build_function(builder, "isfinite", &b, 1)));
    close = build_test(builder, &map_or, NODES(close, build_comparison(builder, &map_equal, a, b)));
    if (!argument_truth(call, 4))
        return close;
    fragma_node *nans = build_test(builder, &map_isnan, &a, 1);
    nans = build_test(builder, &map_and, NODES(nans, build_test(builder, &map_isnan, &b, 1)));
    return build_test(builder, &map_or, NODES(close, nans));
}

#define PROPERTY(name) (&(const struct primitive){#name, "map_" #name "($0)", 3, .by_bits = true})

static const struct function functions[] = {
    {"equal", "", "x1, x2", "x1 == x2.", compare, &map_equal},
    {"not_equal", "", "x1, x2", "x1 != x2.", compare, &map_equal, NEGATED},
    {"less", "", "x1, x2", "x1 < x2.", compare, &map_less},
    {"less_equal", "", "x1, x2", "x1 <= x2.", compare, &map_less_equal},
    {"greater", "", "x1, x2", "x1 > x2.", compare, &map_less, SWAPPED},
    {"greater_equal", "", "x1, x2", "x1 >= x2.", compare, &map_less_equal, SWAPPED},
    {"isclose", "", "a, b, rtol=0.00001, atol=0.00000001, equal_nan=False",
     "Whether abs(a - b) <= atol + rtol * abs(b).", is_close},
    {"isnan", "", "x", "Whether it is NaN.", property, &map_isnan, false},
    {"isinf", "", "x", "Whether it is infinite.", property, PROPERTY(isinf), false},
    {"isfinite", "", "x", "Whether it is neither.", property, PROPERTY(isfinite), true},
    {"signbit", "", "x", "Whether its sign is minus, as that of -0.0 is.", sign_bit,
     PROPERTY(signbit)},
    {"where", "", "condition, x, y", "x where the condition holds, and y elsewhere.", where},
    {"logical_and", "", "x1, x2", "Whether both are true.", logical, &map_and},
    {"logical_or", "", "x1, x2", "Whether either is true.", logical, &map_or},
    {"logical_xor", "", "x1, x2", "Whether just one is true.", logical, &map_xor},
    {"logical_not", "", "x", "Whether it is false, or zero.", logical_not},
    {"bitwise_and", "", "x1, x2", "x1 & x2.", bitwise, &map_and},
    {"bitwise_or", "", "x1, x2", "The bits that are set in either.", bitwise, &map_or},
    {"bitwise_xor", "", "x1, x2", "x1 ^ x2.", bitwise, &map_xor},
    {"invert", "bitwise_invert bitwise_not", "x", "~x, in the bits of its own type.", invert},
    {"left_shift", "bitwise_left_shift", "x1, x2", "x1 << x2.", bitwise, &map_left_shift},
    {"right_shift", "bitwise_right_shift", "x1, x2", "x1 >> x2.", bitwise, &map_right_shift},
};

const struct family logic_family = {"Comparisons, logic and bits", functions, COUNT_OF(functions)};
