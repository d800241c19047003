/* Statistics over axes. Sums stay wider than any type until their last step rounds them. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/maps.h"
#include "graph/reduce.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

#include <math.h>

/* Variants. */
enum { SKIPS_NAN = 1, HIGHEST = 2, POSITION = 4, ROOT = 8, EVERY = 16 };

/* The steps of shaders/graph/reducers.glsl and wide.glsl that finish partial results. */
#define STEP(name, operands, cost)                                                                 \
    static const struct primitive name = {#name, #name operands, cost, .by_bits = true}
STEP(real_multiply, "($0, $1)", 70);
STEP(real_reciprocal, "($0)", 400);
STEP(real_root, "($0)", 700);
STEP(real_of_integer, "($0)", 70);
STEP(freedom_of, "($0, $1)", 70);
STEP(spread_of, "($0, $1)", 10);
STEP(count_of, "($0)", 2);
STEP(low_of, "($0)", 1);
STEP(high_of, "($0)", 1);
STEP(total_fits, "($0, $1)", 4);
STEP(product_fits, "($0, $1)", 8);

/* What all reductions share. Their first parameters are the array and the axes. */
struct request {
    struct builder *builder;
    fragma_node *x;
    unsigned axes;
    int64_t terms;     /* For each result. */
    struct dims kept;  /* The result's shape, with the reduced axes as 1. */
    struct dims final; /* As it was asked for. */
    bool skips_nan;
};

static struct request read_request(struct call *call)
{
    struct request request = {call->builder, argument_array(call, 0), .terms = 1};
    const bool keeps = argument_truth(call, call->parameter_count - 1);
    request.kept = request.x->spec.dims;
    request.axes = argument_axis_set(call, 1, request.kept.rank);
    for (int axis = 0; axis < request.kept.rank; axis++) {
        const bool reduced = request.axes >> axis & 1;
        if (reduced) {
            request.terms *= request.kept.sides[axis];
            request.kept.sides[axis] = 1;
        }
        if (keeps || !reduced)
            request.final.sides[request.final.rank++] = request.kept.sides[axis];
    }
    request.skips_nan = call->function->variant & SKIPS_NAN && type_is_float(request.x->spec.type);
    return request;
}

static fragma_node *finish(const struct request *request, fragma_node *result)
{
    return build_reshape(request->builder, result, &request->final);
}

static fragma_node *filled(const struct request *request, fragma_type type, double value)
{
    return build_broadcast(request->builder, build_constant(request->builder, type, value),
                           &request->final);
}

static fragma_node *step(const struct request *request, const struct primitive *primitive,
                         fragma_type type, fragma_node *a, fragma_node *b)
{
    return build_map(request->builder, primitive, type, false, (fragma_node *[]){a, b}, b ? 2 : 1);
}

static fragma_node *reduce(const struct request *request, enum reducer reducer, fragma_node *x)
{
    return build_reduce(request->builder, reducer, x, NULL, request->axes).parts[0];
}

static fragma_node *is_number(struct builder *builder, fragma_node *x)
{
    return build_not(builder, build_test(builder, &map_isnan, &x, 1));
}

/* The values in a floating-point type, with `neutral` for those that are skipped. */
static fragma_node *real_terms(const struct request *request, fragma_type type, double neutral)
{
    struct builder *builder = request->builder;
    fragma_node *x = build_cast(builder, request->x, type);
    return request->skips_nan ? build_select(builder, is_number(builder, x), x,
                                             build_constant(builder, x->spec.type, neutral))
                              : x;
}

/* The sum of integers or masks, as i64 or u64. */
static fragma_node *total(const struct request *request, fragma_node *x, fragma_type type)
{
    struct builder *builder = request->builder;
    if (!request->terms)
        return build_broadcast(builder, build_constant(builder, type, 0), &request->kept);
    x = x->spec.type == FRAGMA_BOOL ? build_cast(builder, x, FRAGMA_U8) : x;
    fragma_node *wide = reduce(request, REDUCER_TOTAL, x);
    fragma_node *sum = step(request, &low_of, type, wide, NULL);
    const struct range range = {x->range.low * (double)request->terms,
                                x->range.high * (double)request->terms};
    if (range.low >= fmax(sum->range.low, -0x1p52) && range.high <= 0x1p52)
        sum->range = range;
    else if (rules_are_exact(builder) && (range.low < -0x1p62 || range.high > 0x1p62))
        sum = build_require(
            builder, sum,
            step(request, &total_fits, FRAGMA_BOOL, wide, build_truth(builder, type == FRAGMA_I64)),
            FAULT_OVERFLOW);
    return sum;
}

static fragma_node *whole_product(const struct request *request, fragma_node *x, fragma_type type)
{
    struct builder *builder = request->builder;
    fragma_node *wide = reduce(request, REDUCER_WHOLE_PRODUCT, build_cast(builder, x, type));
    fragma_node *product = step(request, &low_of, type, wide, NULL);
    if (!rules_are_exact(builder))
        return product;
    fragma_node *fits =
        step(request, &product_fits, FRAGMA_BOOL, wide, build_truth(builder, type == FRAGMA_I64));
    return build_require(builder, product, fits, FAULT_OVERFLOW);
}

/* `data` is set for a product. */
static fragma_node *sum_or_product(struct call *call)
{
    struct request request = read_request(call);
    struct builder *builder = call->builder;
    const bool multiplies = call->function->data;
    const fragma_type own = request.x->spec.type;
    const fragma_type type = argument_type(call, 2, rules_total_type(builder, request.x));
    if (!request.terms)
        return filled(&request, type, multiplies);
    if (type_is_float(type)) {
        fragma_node *terms = real_terms(&request, type, multiplies);
        fragma_node *wide = reduce(&request, multiplies ? REDUCER_PRODUCT : REDUCER_SUM, terms);
        return finish(&request, argument_is_none(call, 2) ? build_cast(builder, wide, type)
                                                          : build_astype(builder, wide, type));
    }
    fragma_node *x = request.skips_nan ? real_terms(&request, own, multiplies) : request.x;
    x = argument_is_none(call, 2) ? x : build_astype(builder, x, type);
    const fragma_type wide = type == FRAGMA_U64 ? type : FRAGMA_I64;
    x = multiplies ? whole_product(&request, x, wide) : total(&request, x, wide);
    return finish(&request, rules_are_exact(builder) ? build_checked_cast(builder, x, type)
                                                     : build_cast(builder, x, type));
}

static fragma_node *real_quotient(const struct request *request, fragma_node *a, fragma_node *b)
{
    return step(request, &real_multiply, TYPE_PARTIAL, a,
                step(request, &real_reciprocal, TYPE_PARTIAL, b, NULL));
}

static fragma_type statistic_type(struct call *call, const struct request *request)
{
    const fragma_type type = argument_type(call, 2, rules_real_type(call->builder, &request->x, 1));
    if (!type_is_float(type))
        call_fail(call, 2, "dtype must be a floating-point type");
    return call->builder->status ? FRAGMA_F32 : type;
}

static fragma_node *mean(struct call *call)
{
    const struct request request = read_request(call);
    struct builder *builder = call->builder;
    const fragma_type type = statistic_type(call, &request);
    if (!request.terms)
        return filled(&request, type, NAN);
    fragma_node *x = request.x, *sum;
    fragma_node *count = request.skips_nan ? total(&request, is_number(builder, x), FRAGMA_I64)
                                           : build_real(builder, (double)request.terms);
    if (type_is_float(x->spec.type)) {
        sum = reduce(&request, REDUCER_SUM, real_terms(&request, type, 0));
    } else {
        x = x->spec.type == FRAGMA_BOOL ? build_cast(builder, x, FRAGMA_U8) : x;
        sum = step(&request, &real_of_integer, TYPE_PARTIAL, reduce(&request, REDUCER_TOTAL, x),
                   NULL);
    }
    x = real_quotient(&request, sum, build_wide_real(builder, count));
    return finish(&request, argument_is_none(call, 2) ? build_cast(builder, x, type)
                                                      : build_astype(builder, x, type));
}

static fragma_node *variance(struct call *call)
{
    const struct request request = read_request(call);
    struct builder *builder = call->builder;
    const fragma_type type = statistic_type(call, &request);
    fragma_node *x = request.x, *lost = build_real(builder, argument_real(call, 3));
    if (!request.terms)
        return filled(&request, type, NAN);
    const bool fits_f32 =
        x->spec.type != FRAGMA_F64 &&
        (type_is_float(x->spec.type) || fmax(-x->range.low, x->range.high) <= 0x1p24);
    /* The reducer's error follows the width of its values, so an f64 result needs them as f64. */
    const bool narrow = type != FRAGMA_F64 && (fits_f32 || type_is_float(x->spec.type));
    x = build_cast(builder, x, narrow ? FRAGMA_F32 : FRAGMA_F64);
    const struct partials moments =
        build_reduce(builder, REDUCER_MOMENTS, x, request.skips_nan ? is_number(builder, x) : NULL,
                     request.axes);
    fragma_node *count = request.skips_nan
                             ? step(&request, &count_of, FRAGMA_I64, moments.parts[1], NULL)
                             : build_real(builder, (double)request.terms);
    fragma_node *freedom = step(&request, &freedom_of, TYPE_PARTIAL,
                                build_wide_real(builder, count), build_wide_real(builder, lost));
    x = real_quotient(&request,
                      step(&request, &spread_of, TYPE_PARTIAL, moments.parts[0], moments.parts[1]),
                      freedom);
    if (call->function->variant & ROOT)
        x = step(&request, &real_root, TYPE_PARTIAL, x, NULL);
    x = argument_is_none(call, 2) ? build_cast(builder, x, type) : build_astype(builder, x, type);
    if (request.skips_nan) {
        fragma_node *least = build_constant(builder, FRAGMA_I64, floor(node_value(lost)));
        x = build_select(builder, build_comparison(builder, &map_less, least, count), x,
                         build_constant(builder, type, NAN));
    }
    return finish(&request, x);
}

/* Each element's position among those that are reduced together, in C order. */
static fragma_node *positions(const struct request *request)
{
    struct dims dims = request->x->spec.dims;
    for (int axis = 0; axis < dims.rank; axis++)
        if (!(request->axes >> axis & 1))
            dims.sides[axis] = 1;
    return build_index(request->builder, &dims);
}

/* The bits that turn values into signed integers that rise as the values fall, or rise. */
static fragma_node *key_mask(struct builder *builder, fragma_type type, bool highest)
{
    const uint64_t sign = type == FRAGMA_U64 ? UINT64_C(1) << 63 : 0;
    return build_bits(builder, FRAGMA_I64, highest ? ~sign : sign);
}

static fragma_node *extreme(struct call *call)
{
    const struct request request = read_request(call);
    struct builder *builder = call->builder;
    const bool highest = call->function->variant & HIGHEST;
    const bool placed = call->function->variant & POSITION;
    const fragma_type type = request.x->spec.type;
    if (!request.terms)
        return call_fail(call, 0, "an empty axis of the shape %s has no %s",
                         dims_name(&request.x->spec.dims).text, highest ? "maximum" : "minimum");
    const fragma_type key_type = type == FRAGMA_F64 ? FRAGMA_I64 : FRAGMA_I32;
    const int64_t last = key_type == FRAGMA_I64 ? INT64_MAX : INT32_MAX;
    fragma_node *nan_key =
        build_bits(builder, key_type, (uint64_t)(highest != request.skips_nan ? last : -last));
    fragma_node *mask = key_mask(builder, type, highest);
    fragma_node *key = type_is_float(type)
                           ? step(&request, &map_order_key, key_type, request.x, nan_key)
                           : build_cast(builder, request.x, FRAGMA_I64);
    const struct range range = key->range;
    fragma_node *found =
        build_reduce(builder, REDUCER_LOWEST, step(&request, &map_xor, FRAGMA_I64, key, mask),
                     placed ? positions(&request) : NULL, request.axes)
            .parts[0];
    key = step(&request, &map_xor, FRAGMA_I64, step(&request, &low_of, FRAGMA_I64, found, NULL),
               mask);
    key->range = range;
    if (!placed && type_is_float(type))
        key = step(&request, type == FRAGMA_F64 ? &map_double_of_key : &map_float_of_key,
                   type == FRAGMA_F64 ? type : FRAGMA_F32, key, NULL);
    if (!placed)
        return finish(&request, build_cast(builder, key, type));
    fragma_node *place = step(&request, &high_of, FRAGMA_I64, found, NULL);
    place->range = (struct range){0, (double)request.terms - 1};
    if (request.skips_nan)
        place = build_require(
            builder, place, build_not(builder, build_comparison(builder, &map_equal, key, nan_key)),
            FAULT_ALL_NAN);
    return finish(&request, place);
}

static fragma_node *peak_to_peak(struct call *call)
{
    fragma_argument arguments[3];
    for (int i = 0; i < 3; i++)
        arguments[i] = call->parameters[i].value;
    const fragma_call_desc *desc = FRAGMA_DESC(call, .arguments = arguments, .count = 3);
    fragma_node *highest = build_call(call->builder, "max", desc);
    return build_arithmetic(call->builder, &map_subtract, highest,
                            build_call(call->builder, "min", desc));
}

/* `data` is set where the count is only compared with zero. */
static fragma_node *count_true(struct call *call)
{
    const struct request request = read_request(call);
    struct builder *builder = call->builder;
    const bool every = call->function->variant & EVERY;
    fragma_node *x = build_cast(builder, request.x, FRAGMA_BOOL);
    x = total(&request, every ? build_not(builder, x) : x, FRAGMA_I64);
    if (call->function->data)
        x = build_cast(builder, x, FRAGMA_BOOL);
    return finish(&request, every ? build_not(builder, x) : x);
}

#define PLAIN "a, axis=None, keepdims=False"
#define TYPED "a, axis=None, dtype=None, keepdims=False"
#define SPREAD "a, axis=None, dtype=None, ddof=0, keepdims=False"

static const struct function functions[] = {
    {"sum", "", TYPED, "The sum.", sum_or_product},
    {"prod", "", TYPED, "The product.", sum_or_product, ""},
    {"mean", "", TYPED, "The mean.", mean},
    {"var", "", SPREAD, "The variance, which divides by the count less ddof.", variance},
    {"std", "", SPREAD, "The standard deviation.", variance, NULL, ROOT},
    {"min", "amin", PLAIN, "The least value.", extreme},
    {"max", "amax", PLAIN, "The greatest value.", extreme, NULL, HIGHEST},
    {"ptp", "", PLAIN, "The greatest value less the least.", peak_to_peak},
    {"argmin", "", PLAIN, "The index of the first least value.", extreme, NULL, POSITION},
    {"argmax", "", PLAIN, "The index of the first greatest value.", extreme, NULL,
     POSITION | HIGHEST},
    {"any", "", PLAIN, "Whether any value is true.", count_true, ""},
    {"all", "", PLAIN, "Whether every value is true.", count_true, "", EVERY},
    {"count_nonzero", "", PLAIN, "How many values are not zero.", count_true},
    {"nansum", "", TYPED, "sum, passing over NaN.", sum_or_product, NULL, SKIPS_NAN},
    {"nanprod", "", TYPED, "prod, passing over NaN.", sum_or_product, "", SKIPS_NAN},
    {"nanmean", "", TYPED, "mean, passing over NaN.", mean, NULL, SKIPS_NAN},
    {"nanvar", "", SPREAD, "var, passing over NaN.", variance, NULL, SKIPS_NAN},
    {"nanstd", "", SPREAD, "std, passing over NaN.", variance, NULL, SKIPS_NAN | ROOT},
    {"nanmin", "", PLAIN, "min, passing over NaN.", extreme, NULL, SKIPS_NAN},
    {"nanmax", "", PLAIN, "max, passing over NaN.", extreme, NULL, SKIPS_NAN | HIGHEST},
    {"nanargmin", "", PLAIN, "argmin, passing over NaN. Only NaN is an error.", extreme, NULL,
     SKIPS_NAN | POSITION},
    {"nanargmax", "", PLAIN, "argmax, passing over NaN. Only NaN is an error.", extreme, NULL,
     SKIPS_NAN | POSITION | HIGHEST},
};

const struct family reductions_family = {"Reductions", functions, COUNT_OF(functions)};
