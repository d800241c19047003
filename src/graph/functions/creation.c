/* Arrays that come from numbers. None takes memory until it is a result. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/maps.h"
#include "graph/reduce.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

#include <math.h>

/* In the type that a parameter names, if it names one. */
static fragma_node *typed(struct call *call, fragma_node *x, int parameter, fragma_type fallback)
{
    struct builder *builder = call->builder;
    const fragma_type type = argument_type(call, parameter, fallback);
    if (!type)
        return build_strong(builder, x);
    if (x->weak && type_is_integer(x->spec.type))
        x = build_promoted(builder, x, type);
    return argument_is_none(call, parameter) && !type_is_integer(type)
               ? build_cast(builder, x, type)
               : build_astype(builder, x, type);
}

static fragma_node *as_array(struct call *call)
{
    fragma_node *x = argument_operand(call, 0);
    if (x->weak && argument_is_none(call, 1) && rules_are_exact(call->builder))
        return x;
    return typed(call, x, 1, FRAGMA_TYPE_DEFAULT);
}

enum { FILL_GIVEN = -1 };

/* `variant` is the value, or FILL_GIVEN. `data` is set for those that copy an array's shape. */
static fragma_node *full(struct call *call)
{
    struct builder *builder = call->builder;
    const bool given = call->function->variant == FILL_GIVEN;
    fragma_node *like = call->function->data ? argument_array(call, 0) : NULL;
    const struct dims dims = like ? like->spec.dims : argument_shape(call, 0);
    fragma_node *value =
        given ? argument_operand(call, 1) : build_integer(builder, call->function->variant);
    const fragma_type fallback = like    ? like->spec.type
                                 : given ? FRAGMA_TYPE_DEFAULT
                                         : rules_default_real(builder);
    fragma_node *filled = build_broadcast(builder, typed(call, value, 1 + given, fallback), &dims);
    if (like && like->precise && argument_is_none(call, 1 + given)) {
        filled = build_node(builder, NODE_CAST, filled->spec.type, &dims, &filled, 1);
        filled->precise = true;
    }
    return filled;
}

/* Exactly, also where the ends are further apart than i64 reaches. */
static fragma_node *integer_range(struct builder *builder, const int64_t ends[3])
{
    const uint64_t start = (uint64_t)ends[0], stop = (uint64_t)ends[1], step = (uint64_t)ends[2];
    const bool up = ends[2] > 0, any = up ? ends[1] > ends[0] : ends[1] < ends[0];
    const uint64_t count =
        any ? ((up ? stop - start : start - stop) - 1) / (up ? step : -step) + 1 : 0;
    fragma_node *x = build_index(builder, &(struct dims){1, {(int64_t)MIN(count, INT64_MAX)}});
    x = build_map(builder, &map_multiply, FRAGMA_I64, false,
                  NODES(x, build_bits(builder, FRAGMA_I64, step)));
    return build_map(builder, &map_add, FRAGMA_I64, false,
                     NODES(x, build_bits(builder, FRAGMA_I64, start)));
}

/* start + step * i. A narrower type is rounded only at the end, as it is in NumPy. */
static fragma_node *real_range(struct builder *builder, fragma_node *index, double start,
                               double step, fragma_type type)
{
    static const struct primitive progression = {"arange", "progression($0, $1, $2)", 200};
    if (type == FRAGMA_F64) {
        fragma_node *x =
            build_real_map(builder, &map_multiply, type, NODES(index, build_real(builder, step)));
        return build_real_map(builder, &map_add, type, NODES(x, build_real(builder, start)));
    }
    fragma_node *first = build_wide_real(builder, build_real(builder, start));
    fragma_node *stride = build_wide_real(builder, build_real(builder, step));
    fragma_node *x =
        build_map(builder, &progression, TYPE_PARTIAL, false, NODES(index, first, stride));
    return build_cast(builder, x, type);
}

static fragma_type real_type_for(const struct builder *builder, fragma_type asked)
{
    return type_is_float(asked) ? asked : rules_default_real(builder);
}

static fragma_node *arange(struct call *call)
{
    struct builder *builder = call->builder;
    const bool has_stop = !argument_is_none(call, 1);
    const fragma_argument zero = FRAGMA_INTEGER(0);
    const fragma_argument ends[] = {has_stop ? call->parameters[0].value : zero,
                                    call->parameters[has_stop].value, call->parameters[2].value};
    double reals[3];
    int64_t integers[3];
    bool whole = true;
    for (int i = 0; i < 3; i++) {
        const fragma_argument number = item_as_number(&ends[i]);
        reals[i] = item_real(call, i == 1 ? has_stop : i, &number);
        integers[i] = number.as.integer;
        whole &= number.kind == FRAGMA_ARGUMENT_INTEGER;
    }
    const double count = ceil((reals[1] - reals[0]) / reals[2]);
    if (reals[2] == 0 || !(count < 0x1p62))
        return call_fail(call, reals[2] == 0 ? 2 : has_stop,
                         "there is no end to steps of %g from %g to %g", reals[2], reals[0],
                         reals[1]);
    if (whole)
        return typed(call, integer_range(builder, integers), 3, FRAGMA_I64);
    const fragma_type type = real_type_for(builder, argument_type(call, 3, FRAGMA_TYPE_DEFAULT));
    fragma_node *index = build_index(builder, &(struct dims){1, {(int64_t)fmax(count, 0)}});
    return typed(call, real_range(builder, index, reals[0], reals[2], type), 3, type);
}

static fragma_node *linspace(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *start = argument_operand(call, 0), *stop = argument_operand(call, 1);
    const int64_t count = argument_integer(call, 2);
    const fragma_type asked = argument_type(call, 4, FRAGMA_TYPE_DEFAULT);
    const fragma_type type =
        type_is_float(asked) ? asked : rules_real_type(builder, NODES(start, stop));
    if (count < 0)
        return call_fail(call, 2, "num must not be negative");
    const int64_t steps = count - argument_truth(call, 3);
    struct dims dims = broadcast_dims(builder, NODES(start, stop));
    fragma_node *index = build_index(builder, &(struct dims){1, {count}}), *x;
    for (int i = 0; i < dims.rank; i++)
        index = build_new_axis(builder, index, 1);
    fragma_node *parts = build_real(builder, (double)MAX(steps, 1));
    if (start->weak && stop->weak) {
        const double first = node_value(start),
                     step = (node_value(stop) - first) / node_value(parts);
        x = real_range(builder, index, first, step, type);
    } else {
        x = build_real_map(builder, &map_subtract, type, NODES(stop, start));
        x = build_real_map(builder, &map_multiply, type,
                           NODES(index, build_function(builder, "divide", NODES(x, parts))));
        x = build_real_map(builder, &map_add, type, NODES(x, start));
    }
    if (steps > 0 && steps < count)
        x = build_select(
            builder, build_comparison(builder, &map_equal, index, build_integer(builder, steps)),
            build_cast(builder, stop, type), x);
    return typed(call, type_is_integer(asked) ? build_function(builder, "floor", &x, 1) : x, 4,
                 type);
}

/* Each element's column less its row, over the last two axes, compared with `k`. */
static fragma_node *diagonal_test(struct builder *builder, const struct dims *dims, int64_t k,
                                  const char *comparison)
{
    fragma_node *row = build_coordinate(builder, dims, dims->rank - 2);
    fragma_node *column = build_coordinate(builder, dims, dims->rank - 1);
    fragma_node *diagonal = build_arithmetic(builder, &map_subtract, column, row);
    return build_function(builder, comparison, NODES(diagonal, build_integer(builder, k)));
}

static fragma_node *eye(struct call *call)
{
    const int64_t rows = argument_integer(call, 0);
    const struct dims dims = {2,
                              {rows, argument_is_none(call, 1) ? rows : argument_integer(call, 1)}};
    return typed(call, diagonal_test(call->builder, &dims, argument_integer(call, 2), "equal"), 3,
                 rules_default_real(call->builder));
}

static fragma_node *triangle(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    if (x->spec.dims.rank < 2)
        return call_fail(call, 0, "the shape %s has no rows", dims_name(&x->spec.dims).text);
    fragma_node *kept =
        diagonal_test(builder, &x->spec.dims, argument_integer(call, 1), call->function->data);
    return build_select(builder, kept, x, build_constant(builder, x->spec.type, 0));
}

static const struct function functions[] = {
    {"asarray", "array", "a, dtype=None", "An array from a number or nested lists.", as_array},
    {"arange", "", "start, stop=None, step=1, dtype=None",
     "Evenly spaced values that end before stop.", arange},
    {"linspace", "", "start, stop, num=50, endpoint=True, dtype=None",
     "num evenly spaced values from start to stop.", linspace},
    {"zeros", "empty", "shape, dtype=None", "An array of zeros.", full, NULL, 0},
    {"ones", "", "shape, dtype=None", "An array of ones.", full, NULL, 1},
    {"full", "", "shape, fill_value, dtype=None", "An array of one value.", full, NULL, FILL_GIVEN},
    {"zeros_like", "empty_like", "a, dtype=None", "Zeros of an array's shape and type.", full, "",
     0},
    {"ones_like", "", "a, dtype=None", "Ones of an array's shape and type.", full, "", 1},
    {"full_like", "", "a, fill_value, dtype=None", "One value in an array's shape and type.", full,
     "", FILL_GIVEN},
    {"eye", "", "N, M=None, k=0, dtype=None", "Ones on a diagonal, and zeros elsewhere.", eye},
    {"tril", "", "m, k=0", "With zeros above a diagonal.", triangle, "less_equal"},
    {"triu", "", "m, k=0", "With zeros below a diagonal.", triangle, "greater_equal"},
};

const struct family creation_family = {"Making arrays", functions, COUNT_OF(functions)};
