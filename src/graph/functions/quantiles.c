/* Percentiles, quantiles and medians. Their arithmetic is in integers, so it needs no doubles. */
#include "base/numbers.h"
#include "base/status.h"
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
#include <stdlib.h>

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

/* From 0 to 1. Plain numbers are worked on here, which saves a pass and its compiling. */
struct fractions {
    fragma_node *node; /* Of f64. */
    double *values;    /* To be freed. NULL where they are computed. */
};

/* Refuses numbers outside the limits, and appends the others. False if the item holds an array. */
static bool read_numbers(struct call *call, int parameter, const fragma_argument *item,
                         const struct limits *limits, double **next)
{
    bool plain = item_as_number(item).kind != FRAGMA_ARGUMENT_NODE;
    if (item->kind == FRAGMA_ARGUMENT_LIST) {
        for (int i = 0; i < item->count; i++)
            plain &= read_numbers(call, parameter, &item->as.items[i], limits, next);
    } else if (plain) {
        const double value = item_real(call, parameter, item);
        if (!(value >= limits->low && value <= limits->high))
            call_fail(call, parameter, "%s %.15g %s", limits->subject, value, limits->complaint);
        *(*next)++ = value / limits->high;
    }
    return plain;
}

static struct fractions read_fractions(struct call *call, int parameter)
{
    static const struct limits percentile = {0, 100, "percentile", "is outside the range 0 to 100"};
    static const struct limits quantile = {0, 1, "quantile", "is outside the range 0 to 1"};
    static const fragma_argument half = FRAGMA_REAL(0.5);
    struct builder *builder = call->builder;
    const int variant = call->function->variant;
    const struct limits *limits = variant & PERCENT ? &percentile : &quantile;
    const fragma_argument *given = variant & MEDIAN ? &half : &call->parameters[parameter].value;
    fragma_node *q = item_operand(call, parameter, given);
    if (item_as_number(given).kind != FRAGMA_ARGUMENT_NODE && !builder->status) {
        double *values = calloc((size_t)node_count(q) + 1, sizeof *values), *next = values;
        if (!values)
            build_check(builder, FAIL_MEMORY());
        else if (read_numbers(call, parameter, given, limits, &next))
            return (struct fractions){build_literal(builder, FRAGMA_F64, &q->spec.dims, values),
                                      values};
        free(values);
    }
    q = checked_within(call, parameter, build_cast(builder, q, FRAGMA_F64), limits);
    return (struct fractions){
        limits == &quantile ? q : in_f64(builder, &f64_divide, q, build_real(builder, 100))};
}

/* Where quantiles lie in a sorted line: at a rank, and a share of the way to the next. Each has a
 * row for each line, or one for all. */
struct places {
    fragma_node *ranks, *shares;
};

/* `last` is the highest rank. Overwrites the values. */
static struct places place(struct builder *builder, struct fractions fractions, fragma_node *last)
{
    const struct dims row = {2, {1, node_count(fractions.node)}};
    int64_t *ranks = fractions.values && last->kind == NODE_CONSTANT
                         ? calloc((size_t)row.sides[1], sizeof *ranks)
                         : NULL;
    if (!ranks) {
        fragma_node *exact =
            in_f64(builder, &f64_multiply, build_reshape(builder, fractions.node, &row), last);
        fragma_node *whole = build_cast(builder, exact, FRAGMA_I64);
        return (struct places){whole, in_f64(builder, &f64_subtract, exact, whole)};
    }
    for (int64_t i = 0; i < row.sides[1]; i++) {
        double whole;
        fractions.values[i] = modf(fractions.values[i] * node_value(last), &whole);
        ranks[i] = (int64_t)whole;
    }
    const struct places places = {build_literal(builder, FRAGMA_I64, &row, ranks),
                                  build_literal(builder, FRAGMA_F64, &row, fractions.values)};
    free(ranks);
    return places;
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
        "between", "real_between(to_real($0), to_real($1), to_real($2))", 800, .by_bits = true};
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
                                 fragma_node *nans, struct fractions fractions, enum method method,
                                 fragma_type type)
{
    struct builder *builder = call->builder;
    const bool skips = call->function->variant & SKIPS_NAN;
    fragma_node *last = build_bits(builder, FRAGMA_I64, (uint64_t)(node_count(x) / lines - 1));
    if (nans && skips)
        last = build_map(
            builder, &map_maximum, FRAGMA_I64, false,
            NODES(build_scaled_sum(builder, last, -1, nans), build_bits(builder, FRAGMA_I64, 0)));
    const struct places places = place(builder, fractions, last);
    fragma_node *values = choose(builder, method, build_ranked(builder, x, lines, places.ranks),
                                 places.ranks, places.shares, type);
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

static fragma_node *at_fractions(struct call *call, struct fractions fractions)
{
    struct builder *builder = call->builder;
    const bool is_median = call->function->variant & MEDIAN;
    const int axis_parameter = is_median ? 1 : 2;
    fragma_node *given = argument_array(call, 0);
    const enum method method =
        is_median ? LINEAR
                  : (enum method)argument_choice(call, 3, "linear midpoint lower higher nearest");
    const fragma_type type =
        method >= LOWER ? given->spec.type : rules_real_type(builder, &given, 1);
    struct dims dims = fractions.node->spec.dims;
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

static fragma_node *quantile(struct call *call)
{
    const struct fractions fractions = read_fractions(call, 1);
    fragma_node *node = at_fractions(call, fractions);
    free(fractions.values);
    return node;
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
