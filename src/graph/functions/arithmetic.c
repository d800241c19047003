/* Element-wise functions that keep integers as integers. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"

#include <float.h>
#include <math.h>

static const struct primitive divide = {"divide", "map_divide($0, $1)", 35};

static bool is_real(const struct builder *builder, fragma_node *a, fragma_node *b)
{
    return type_is_float(rules_common_type(builder, NODES(a, b)));
}

/* Real numbers that meet only numbers stay numbers, as in Python, so that sqrt(2) / 2 is as precise
 * as the array that it later meets. */
static bool are_real_numbers(const fragma_node *a, const fragma_node *b)
{
    return a->weak && b->weak && (type_is_float(a->spec.type) || type_is_float(b->spec.type));
}

static fragma_node *sum_or_product(struct call *call)
{
    const struct primitive *primitive = call->function->data;
    struct builder *builder = call->builder;
    fragma_node *a = argument_operand(call, 0), *b = argument_operand(call, 1);
    if (are_real_numbers(a, b)) {
        const double x = node_value(a), y = node_value(b);
        return build_real(builder, primitive == &map_multiply ? x * y
                                   : primitive == &map_add    ? x + y
                                                              : x - y);
    }
    if (primitive != &map_subtract && a->spec.type == FRAGMA_BOOL && b->spec.type == FRAGMA_BOOL)
        return build_bounded(builder, primitive == &map_add ? &map_or : &map_and, a, b);
    return build_arithmetic(builder, primitive, a, b);
}

static fragma_node *quotient(struct builder *builder, fragma_node *a, fragma_node *b)
{
    if (a->weak && b->weak)
        return build_real(builder, node_value(a) / node_value(b));
    return build_real_map(builder, &divide, rules_real_type(builder, NODES(a, b)), NODES(a, b));
}

static fragma_node *true_divide(struct call *call)
{
    fragma_node *a = argument_operand(call, 0), *b = argument_operand(call, 1);
    return quotient(call->builder, a, b);
}

static fragma_node *reciprocal(struct call *call)
{
    return quotient(call->builder, build_integer(call->builder, 1), argument_operand(call, 0));
}

static fragma_node *whole_division(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *a = argument_operand(call, 0), *b = argument_operand(call, 1);
    if (rules_are_exact(builder) && !is_real(builder, a, b) && b->range.low <= 0 &&
        b->range.high >= 0) {
        if (b->kind == NODE_CONSTANT)
            return call_fail(call, 1, "an integer is divided by zero");
        b = build_require(builder, b, build_cast(builder, b, FRAGMA_BOOL), FAULT_DIVISION_BY_ZERO);
    }
    return build_arithmetic(builder, call->function->data, a, b);
}

/* Exponents that need no logarithm. NULL for any other. */
static fragma_node *small_power(struct builder *builder, fragma_node *base, double exponent)
{
    if (exponent == 1)
        return base;
    if (exponent != 2 && exponent != 3 && exponent != 4)
        return NULL;
    fragma_node *square = build_arithmetic(builder, &map_multiply, base, base);
    return exponent == 2
               ? square
               : build_arithmetic(builder, &map_multiply, square, exponent == 3 ? base : square);
}

static fragma_node *real_power(struct builder *builder, fragma_node *a, fragma_node *b)
{
    static const struct primitive power = {"power", "fg_pow($0, $1)", 150};
    const fragma_type type = rules_common_type(builder, NODES(a, b));
    const double exponent = b->weak ? node_value(b) : NAN;
    if (a->weak && b->weak)
        return build_real(builder, pow(node_value(a), exponent));
    fragma_node *base = build_cast(builder, a, type);
    /* The array API has pow(-inf, 0.5) as inf, where NumPy takes the root. */
    if (exponent == 0.5 && rules_are_exact(builder))
        return build_function(builder, "sqrt", &base, 1);
    if (exponent == -1)
        return quotient(builder, build_integer(builder, 1), base);
    fragma_node *small = type == FRAGMA_F16 ? NULL : small_power(builder, base, exponent);
    return small ? small : build_real_map(builder, &power, type, NODES(base, b));
}

static fragma_node *power(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *a = argument_operand(call, 0), *b = argument_operand(call, 1);
    if (is_real(builder, a, b))
        return real_power(builder, a, b);
    if (b->kind == NODE_CONSTANT && b->range.low < 0)
        return call_fail(call, 1,
                         "an integer has no negative integer powers; write one as a float");
    if (b->weak && b->range.low > 1 && a->spec.type != FRAGMA_BOOL) {
        fragma_node *small = small_power(builder, a, b->range.low);
        if (small)
            return small;
    }
    if (b->range.low < 0)
        b = build_require(builder, b,
                          build_comparison(builder, &map_less_equal, build_integer(builder, 0), b),
                          FAULT_NEGATIVE_POWER);
    return build_arithmetic(builder, &map_power, a, b);
}

static fragma_node *square(struct call *call)
{
    fragma_node *x = argument_operand(call, 0);
    if (are_real_numbers(x, x))
        return build_real(call->builder, node_value(x) * node_value(x));
    return build_arithmetic(call->builder, &map_multiply, x, x);
}

static fragma_node *on_floats(struct builder *builder, const struct primitive *primitive,
                              fragma_node *x)
{
    return build_real_map(builder, primitive, rules_real_type(builder, &x, 1), &x, 1);
}

static fragma_node *negative(struct call *call)
{
    static const struct primitive negate = {"negative", "fg_negative($0)", 1};
    struct builder *builder = call->builder;
    fragma_node *x = argument_operand(call, 0);
    if (are_real_numbers(x, x))
        return build_real(builder, -node_value(x));
    if (x->spec.type == FRAGMA_BOOL)
        return call_fail(call, 0, "a mask has no negative; ~ and logical_not() invert it");
    if (type_is_float(x->spec.type))
        return on_floats(builder, &negate, x);
    return build_arithmetic(builder, &map_subtract, build_integer(builder, 0), x);
}

static fragma_node *absolute(struct call *call)
{
    static const struct primitive magnitude = {"abs", "fg_abs($0)", 1};
    struct builder *builder = call->builder;
    fragma_node *x = argument_operand(call, 0);
    if (are_real_numbers(x, x))
        return build_real(builder, fabs(node_value(x)));
    if (type_is_float(x->spec.type))
        return on_floats(builder, &magnitude, x);
    if (!type_is_signed_integer(x->spec.type))
        return x;
    fragma_node *negated = build_arithmetic(builder, &map_subtract, build_integer(builder, 0), x);
    fragma_node *result = build_bounded(builder, &map_maximum, x, negated);
    if (rules_are_exact(builder))
        result->range.low = fmax(result->range.low, 0);
    return result;
}

static fragma_node *sign(struct call *call)
{
    static const struct primitive real_sign = {"sign", "fg_sign($0)", 8};
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    if (type_is_float(x->spec.type))
        return on_floats(builder, &real_sign, x);
    x = build_bounded(builder, &map_minimum, x, build_integer(builder, 1));
    return x->range.low < 0 ? build_bounded(builder, &map_maximum, x, build_integer(builder, -1))
                            : x;
}

static fragma_node *identity(struct call *call)
{
    return argument_operand(call, 0);
}

/* `data` is the primitive for floats, and `variant` whether it is a maximum. */
static fragma_node *extreme(struct call *call)
{
    const bool highest = call->function->variant;
    fragma_node *a = argument_operand(call, 0), *b = argument_operand(call, 1);
    if (are_real_numbers(a, b) && !isnan(node_value(a) + node_value(b)))
        return build_real(call->builder, (highest ? fmax : fmin)(node_value(a), node_value(b)));
    const struct primitive *of_integers = highest ? &map_maximum : &map_minimum;
    return build_bounded(call->builder,
                         is_real(call->builder, a, b) ? call->function->data : of_integers, a, b);
}

static fragma_node *clip(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    for (int i = 1; i <= 2; i++) {
        fragma_node *bound = argument_is_none(call, i) ? NULL : argument_operand(call, i);
        /* An integer bound that no value reaches need not fit the type. */
        if (!bound ||
            (bound->weak && type_is_integer(bound->spec.type) && type_is_integer(x->spec.type) &&
             (i == 1 ? bound->range.low < x->range.low : bound->range.low > x->range.high)))
            continue;
        x = build_bounded(builder, i == 1 ? &map_maximum : &map_minimum, x, bound);
    }
    return x;
}

struct rounding {
    struct primitive primitive;
    double (*of_number)(double);
};

static const struct rounding nearest = {{"round", "fg_round($0)", 8}, nearbyint};

static fragma_node *to_whole(struct builder *builder, const struct rounding *rounding,
                             fragma_node *x)
{
    if (are_real_numbers(x, x))
        return build_real(builder, rounding->of_number(node_value(x)));
    return type_is_float(x->spec.type) ? on_floats(builder, &rounding->primitive, x) : x;
}

static fragma_node *rounded(struct call *call)
{
    return to_whole(call->builder, call->function->data, argument_operand(call, 0));
}

/* To a multiple of `unit`, with ties to the even one. */
static fragma_node *round_integers(struct builder *builder, fragma_node *x, int64_t unit)
{
    fragma_node *size = build_bits(builder, FRAGMA_I64, (uint64_t)unit);
    fragma_node *wide = build_promoted(builder, x, FRAGMA_I64);
    fragma_node *below = build_arithmetic(builder, &map_floor_divide, wide, size);
    fragma_node *odd = build_bounded(builder, &map_and, below, build_integer(builder, 1));
    fragma_node *rest = build_arithmetic(builder, &map_remainder, wide, size);
    fragma_node *up = build_comparison(builder, &map_less, build_integer(builder, unit / 2),
                                       build_arithmetic(builder, &map_add, rest, odd));
    fragma_node *result = build_arithmetic(builder, &map_multiply,
                                           build_arithmetic(builder, &map_add, below, up), size);
    return rules_are_exact(builder) ? result : build_cast(builder, result, x->spec.type);
}

static fragma_node *round_to_decimals(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_operand(call, 0);
    const double decimals = (double)argument_integer(call, 1), scale = pow(10, fabs(decimals));
    if (!type_is_float(x->spec.type) && decimals < -18)
        return call_fail(call, 1, "decimals must be -18 or more for integers");
    if (!type_is_float(x->spec.type))
        return decimals < 0 ? round_integers(builder, x, (int64_t)scale) : x;
    if (decimals == 0)
        return to_whole(builder, &nearest, x);
    const char *const steps[] = {"divide", "multiply"};
    x = build_function(builder, steps[decimals > 0], NODES(x, build_real(builder, scale)));
    x = to_whole(builder, &nearest, x);
    return build_function(builder, steps[decimals < 0], NODES(x, build_real(builder, scale)));
}

static fragma_node *nan_to_num(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    if (!type_is_float(x->spec.type))
        return x;
    const fragma_type type = rules_real_type(builder, &x, 1);
    const double most = type == FRAGMA_F64 ? DBL_MAX : type == FRAGMA_F32 ? FLT_MAX : 65504;
    x = build_cast(builder, x, type);
    fragma_node *result =
        build_where(builder, build_test(builder, &map_isnan, &x, 1), argument_operand(call, 2), x);
    for (int i = 3; i <= 4; i++) {
        const double side = i == 3 ? 1 : -1;
        fragma_node *value = argument_is_none(call, i) ? build_real(builder, side * most)
                                                       : argument_operand(call, i);
        fragma_node *infinite =
            build_comparison(builder, &map_equal, x, build_real(builder, side * INFINITY));
        result = build_where(builder, infinite, value, result);
    }
    return result;
}

static fragma_node *astype(struct call *call)
{
    fragma_node *x = argument_operand(call, 0);
    return build_astype(call->builder, x,
                        argument_type(call, 1, rules_default_real(call->builder)));
}

#define ROUNDING(name) (&(const struct rounding){{#name, "fg_" #name "($0)", 8}, name})
#define SKIPPING(name) (&(const struct primitive){#name, "fg_" #name "($0, $1)", 8})

static const struct function functions[] = {
    {"add", "", "x1, x2", "x1 + x2. Of two masks, it is their union.", sum_or_product, &map_add},
    {"subtract", "", "x1, x2", "x1 - x2.", sum_or_product, &map_subtract},
    {"multiply", "", "x1, x2", "x1 * x2.", sum_or_product, &map_multiply},
    {"divide", "true_divide", "x1, x2", "x1 / x2, in floating point.", true_divide},
    {"floor_divide", "", "x1, x2", "x1 // x2, rounded down.", whole_division, &map_floor_divide},
    {"remainder", "mod", "x1, x2", "x1 % x2, with the sign of x2.", whole_division, &map_remainder},
    {"fmod", "", "x1, x2", "The remainder with the sign of x1.", whole_division, &map_fmod},
    {"power", "pow", "x1, x2", "x1 ** x2.", power},
    {"square", "", "x", "x * x.", square},
    {"reciprocal", "", "x", "1 / x, in floating point.", reciprocal},
    {"negative", "", "x", "-x.", negative},
    {"positive", "real conj conjugate", "x", "+x.", identity},
    {"abs", "absolute fabs", "x", "The magnitude.", absolute},
    {"sign", "", "x", "-1, 0 or 1, and NaN for NaN.", sign},
    {"minimum", "", "x1, x2", "The lesser, or NaN if either is.", extreme, &map_minimum, false},
    {"maximum", "", "x1, x2", "The greater, or NaN if either is.", extreme, &map_maximum, true},
    {"fmin", "", "x1, x2", "The lesser, passing over NaN.", extreme, SKIPPING(fmin), false},
    {"fmax", "", "x1, x2", "The greater, passing over NaN.", extreme, SKIPPING(fmax), true},
    {"clip", "", "a, min=None, max=None", "Limits values to a range.", clip},
    {"floor", "", "x", "Rounds down.", rounded, ROUNDING(floor)},
    {"ceil", "", "x", "Rounds up.", rounded, ROUNDING(ceil)},
    {"trunc", "fix", "x", "Rounds towards zero.", rounded, ROUNDING(trunc)},
    {"round", "around rint", "a, decimals=0", "Rounds to nearest, and ties to even.",
     round_to_decimals},
    {"nan_to_num", "", "x, copy=True, nan=0.0, posinf=None, neginf=None",
     "Replaces NaN, and infinities with the largest finite values.", nan_to_num},
    {"astype", "", "x, dtype, copy=True",
     "Converts to a type. Floats are cut towards zero, and integers wrap.", astype},
};

const struct family arithmetic_family = {"Arithmetic", functions, COUNT_OF(functions)};
