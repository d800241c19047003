/* Percentiles, quantiles and medians. Their arithmetic is in integers, so it needs no doubles. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/checks.h"
#include "graph/gather.h"
#include "graph/keys.h"
#include "graph/maps.h"
#include "graph/ranks.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/views.h"

#include <math.h>

/* Variants. */
enum { SKIPS_NAN = 1, PERCENT = 2, MEDIAN = 4 };

enum method { LINEAR, MIDPOINT, LOWER, HIGHER, NEAREST };

#define F64_STEP(name, iterations)                                                                 \
    static const struct primitive name = {                                                         \
        "rank", "double_of_bits(" #name "(bits_of_double($0), bits_of_double($1)))", 150,          \
        iterations, .by_bits = true}
F64_STEP(f64_multiply, 0);
F64_STEP(f64_subtract, 0);
F64_STEP(f64_divide, 64);

static fragma_node *in_f64(struct builder *builder, const struct primitive *step, fragma_node *a,
                           fragma_node *b)
{
    return build_map(builder, step, FRAGMA_F64, false,
                     NODES(build_cast(builder, a, FRAGMA_F64), build_cast(builder, b, FRAGMA_F64)));
}

/* Refuses numbers outside the limits. Gives whether the item holds nothing else. */
static bool check_numbers(struct call *call, int parameter, const fragma_argument *item,
                          const struct limits *limits)
{
    bool plain = item_as_number(item).kind != FRAGMA_ARGUMENT_NODE;
    if (item->kind == FRAGMA_ARGUMENT_LIST) {
        for (int i = 0; i < item->count && !call->builder->status; i++)
            plain &= check_numbers(call, parameter, &item->as.items[i], limits);
    } else if (plain) {
        const double value = item_real(call, parameter, item);
        if (!(value >= limits->low && value <= limits->high))
            call_fail(call, parameter, "%s %.15g %s", limits->subject, value, limits->complaint);
    }
    return plain;
}

/* From 0 to 1, as f64. */
static fragma_node *read_fractions(struct call *call, int parameter)
{
    static const struct limits percentile = {0, 100, "percentile", "is outside the range 0 to 100"};
    static const struct limits quantile = {0, 1, "quantile", "is outside the range 0 to 1"};
    struct builder *builder = call->builder;
    const struct limits *limits = call->function->variant & PERCENT ? &percentile : &quantile;
    fragma_node *q = build_cast(builder, argument_operand(call, parameter), FRAGMA_F64);
    if (!builder->status &&
        !check_numbers(call, parameter, &call->parameters[parameter].value, limits))
        q = checked_within(call, parameter, q, limits);
    if (q->kind == NODE_CONSTANT)
        return build_constant(builder, FRAGMA_F64, node_value(q) / limits->high);
    return limits == &quantile ? q : in_f64(builder, &f64_divide, q, build_real(builder, 100));
}

/* The reduced axes go last. `dims` receives the others after those that it has. */
static fragma_node *arrange(struct call *call, fragma_node *x, unsigned axes, bool keeps,
                            struct dims *dims, int64_t *lines)
{
    const struct dims *own = &x->spec.dims;
    int order[FRAGMA_MAX_RANK], count = 0;
    *lines = 1;
    for (int axis = 0; axis < own->rank; axis++) {
        const bool reduced = axes >> axis & 1;
        if ((keeps || !reduced) && dims->rank == FRAGMA_MAX_RANK)
            return call_fail(call, 1, "an array has at most %d dimensions", FRAGMA_MAX_RANK);
        if (keeps || !reduced)
            dims->sides[dims->rank++] = reduced ? 1 : own->sides[axis];
        if (!reduced)
            *lines *= own->sides[order[count++] = axis];
    }
    for (int axis = 0; axis < own->rank; axis++)
        if (axes >> axis & 1)
            order[count++] = axis;
    return build_transpose(call->builder, x, order);
}

/* The value at `share` of the way from one rank to the next. */
static fragma_node *choose(struct builder *builder, enum method method, struct ranked ranked,
                           fragma_node *ranks, fragma_node *share, fragma_type type)
{
    static const struct primitive between = {
        "between", "real_between(to_real($0), to_real($1), to_real($2))", 400, .by_bits = true};
    const uint64_t half_bits = UINT64_C(0x3fe0000000000000);
    fragma_node *is_between = build_cast(builder, share, FRAGMA_BOOL);
    if (method == LOWER)
        return ranked.at;
    if (method == NEAREST) {
        /* A tie goes to the even rank. */
        fragma_node *odd = build_map(builder, &map_and, FRAGMA_I64, false,
                                     NODES(ranks, build_bits(builder, FRAGMA_I64, 1)));
        is_between =
            build_test(builder, &map_less,
                       NODES(build_bits(builder, FRAGMA_I64, half_bits),
                             build_scaled_sum(builder, build_keys(builder, share, false), 1, odd)));
    }
    if (method > LOWER)
        return build_select(builder, is_between, ranked.next, ranked.at);
    if (method == MIDPOINT)
        share = build_select(builder, is_between, build_constant(builder, FRAGMA_F64, 0.5), share);
    return build_cast(
        builder,
        build_map(builder, &between, TYPE_PARTIAL, false, NODES(ranked.at, ranked.next, share)),
        type);
}

/* As (lines, fractions). `nans` counts those of each line, or is NULL. */
static fragma_node *quantiles_of(struct call *call, fragma_node *x, int64_t lines,
                                 fragma_node *nans, fragma_node *fractions, enum method method,
                                 fragma_type type)
{
    struct builder *builder = call->builder;
    const bool skips = call->function->variant & SKIPS_NAN;
    fragma_node *last = build_bits(builder, FRAGMA_I64, (uint64_t)(node_count(x) / lines - 1));
    if (nans && skips)
        last = build_map(
            builder, &map_maximum, FRAGMA_I64, false,
            NODES(build_scaled_sum(builder, last, -1, nans), build_bits(builder, FRAGMA_I64, 0)));
    fractions = build_reshape(builder, fractions, &(struct dims){2, {1, node_count(fractions)}});
    fragma_node *place = in_f64(builder, &f64_multiply, fractions, last);
    fragma_node *ranks = build_cast(builder, place, FRAGMA_I64);
    const struct ranked ranked = build_ranked(builder, x, lines, ranks);
    fragma_node *values =
        choose(builder, method, ranked, ranks, in_f64(builder, &f64_subtract, place, ranks), type);
    if (!nans || skips)
        return values;
    return build_select(builder, build_cast(builder, nans, FRAGMA_BOOL),
                        build_constant(builder, type, NAN), values);
}

/* As (lines, 1), or NULL for integers. */
static fragma_node *count_nans(struct call *call, fragma_node *x, int parameter, int64_t lines)
{
    struct builder *builder = call->builder;
    if (!type_is_float(x->spec.type))
        return NULL;
    fragma_argument axes = call->parameters[parameter].value;
    axes.name = "axis";
    fragma_node *is_nan = build_test(builder, &map_isnan, &x, 1);
    return build_reshape(
        builder, build_call(builder, "count_nonzero", FRAGMA_CALL(FRAGMA_NODE(is_nan), axes)),
        &(struct dims){2, {lines, 1}});
}

static fragma_node *quantile(struct call *call)
{
    struct builder *builder = call->builder;
    const bool is_median = call->function->variant & MEDIAN;
    const int axis_parameter = is_median ? 1 : 2;
    fragma_node *given = argument_array(call, 0);
    fragma_node *fractions =
        is_median ? build_constant(builder, FRAGMA_F64, 0.5) : read_fractions(call, 1);
    const enum method method =
        is_median ? LINEAR
                  : (enum method)argument_choice(call, 3, "linear midpoint lower higher nearest");
    const fragma_type type =
        method >= LOWER ? given->spec.type : rules_real_type(builder, &given, 1);
    struct dims dims = fractions->spec.dims;
    int64_t lines;
    fragma_node *x =
        given->spec.type == FRAGMA_BOOL ? build_cast(builder, given, FRAGMA_U8) : given;
    x = arrange(call, x, argument_axis_set(call, axis_parameter, given->spec.dims.rank),
                argument_truth(call, call->parameter_count - 1), &dims, &lines);
    if (!node_count(x) && dims_count(&dims) && !type_is_float(type))
        return call_fail(call, 0, "an empty axis of the shape %s has no element to give",
                         dims_name(&given->spec.dims).text);
    if (!node_count(x) || !dims_count(&dims) || builder->status)
        return build_broadcast(builder, build_constant(builder, type, NAN), &dims);
    x = quantiles_of(call, x, lines, count_nans(call, given, axis_parameter, lines), fractions,
                     method, type);
    x = build_reshape(builder, build_move_axis(builder, x, 1, 0), &dims);
    /* The precision of later work does not follow that of q. */
    x = build_node(builder, NODE_CAST, type, &dims, &x, 1);
    x->range = given->range;
    x->precise = given->precise;
    return x;
}

#define OF_MEDIAN "a, axis=None, keepdims=False"
#define OF_OTHERS "a, q, axis=None, method='linear', keepdims=False"

static const struct function functions[] = {
    {"median", "", OF_MEDIAN, "The middle value, or the mean of the middle two.", quantile, NULL,
     MEDIAN},
    {"percentile", "", OF_OTHERS,
     "The value below which q percent lie. The other methods are lower, higher, nearest and "
     "midpoint.",
     quantile, NULL, PERCENT},
    {"quantile", "", OF_OTHERS, "The same for q from 0 to 1.", quantile},
    {"nanmedian", "", OF_MEDIAN, "median, passing over NaN.", quantile, NULL, MEDIAN | SKIPS_NAN},
    {"nanpercentile", "", OF_OTHERS, "percentile, passing over NaN.", quantile, NULL,
     PERCENT | SKIPS_NAN},
    {"nanquantile", "", OF_OTHERS, "quantile, passing over NaN.", quantile, NULL, SKIPS_NAN},
};

const struct family quantiles_family = {"Percentiles", functions, COUNT_OF(functions)};
