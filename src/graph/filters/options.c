#include "graph/filters/options.h"

#include "base/numbers.h"
#include "base/status.h"
#include "graph/arguments.h"
#include "graph/types.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NAME_OF(call, parameter)                                                                   \
    (call)->parameters[parameter].name_length, (call)->parameters[parameter].name

const fragma_argument *item_for_axis(struct call *call, int parameter, int index, int count)
{
    const fragma_argument *value = &call->parameters[parameter].value;
    if (value->kind != FRAGMA_ARGUMENT_LIST)
        return value;
    if (value->count == count && value->as.items)
        return &value->as.items[index];
    call_fail(call, parameter, "%.*s has %d values, and needs one, or one for each of %d axes",
              NAME_OF(call, parameter), value->count, count);
    return value;
}

struct border item_border(struct call *call, int mode, int index, int count)
{
    static const struct {
        const char *name;
        enum extension extension;
    } modes[] = {{"reflect", EXTEND_REFLECT},
                 {"constant", EXTEND_CONSTANT},
                 {"nearest", EXTEND_NEAREST},
                 {"mirror", EXTEND_MIRROR},
                 {"wrap", EXTEND_WRAP},
                 {"grid-mirror", EXTEND_REFLECT},
                 {"grid-constant", EXTEND_CONSTANT},
                 {"grid-wrap", EXTEND_WRAP}};
    const fragma_argument *item = item_for_axis(call, mode, index, count);
    const char *name = item->kind == FRAGMA_ARGUMENT_STRING ? item->as.string : NULL;
    for (size_t i = 0; name && i < COUNT_OF(modes); i++)
        if (!strcmp(name, modes[i].name))
            return (struct border){modes[i].extension, argument_real(call, mode + 1)};
    call_fail(
        call, mode,
        "mode must be reflect, constant, nearest, mirror, wrap, grid-mirror, grid-constant or "
        "grid-wrap%s%.40s",
        name ? ", not " : "", name ? name : "");
    return (struct border){EXTEND_REFLECT};
}

fragma_type argument_output(struct call *call, int parameter)
{
    return argument_type(call, parameter, FRAGMA_TYPE_DEFAULT);
}

double held_value(struct call *call, int parameter, fragma_type type, struct border border)
{
    double low, high;
    type_bounds(type, &low, &high);
    if (border.extension != EXTEND_CONSTANT || type_is_float(type))
        return border.value;
    if (isnan(border.value))
        call_fail(call, parameter, "cval is NaN, which %s does not hold", fragma_type_name(type));
    return fmin(fmax(nearbyint(border.value), low), high > 0x1p53 ? nextafter(high, 0) : high);
}

double item_extent(struct call *call, int parameter, const fragma_argument *item)
{
    const double value = item_real(call, parameter, item);
    if (value >= 0 && isfinite(value))
        return value;
    call_fail(call, parameter, "%.*s must be a finite number of 0 or more, not %g",
              NAME_OF(call, parameter), value);
    return 0;
}

struct offsets window_offsets(struct call *call, int origin, int index, int count, int64_t size,
                              bool flipped)
{
    const int64_t shift = item_integer(call, origin, item_for_axis(call, origin, index, count));
    if (shift < -(size / 2) || shift > (size - 1) / 2)
        call_fail(call, origin,
                  "origin must be from %" PRId64 " to %" PRId64 " for a window of %" PRId64
                  ", not %" PRId64,
                  -(size / 2), (size - 1) / 2, size, shift);
    const int64_t before = size / 2 + (call->builder->status ? 0 : shift),
                  after = size - 1 - before;
    return flipped ? (struct offsets){-after, before} : (struct offsets){-before, after};
}

/* Lists of numbers and the caller's arrays of doubles need no pass. */
static fragma_status read_values(struct builder *builder, fragma_node *node, double *values)
{
    const bool literal =
        node->kind == NODE_INPUT && node->as.input.literal && node->spec.type == FRAGMA_I64;
    node = literal ? node : build_cast(builder, node, FRAGMA_F64);
    fragma_array *array = NULL;
    TRY(builder->status);
    if (node->kind != NODE_INPUT)
        TRY(fragma_compute(builder->context, &node, 1, NULL, &array));
    const fragma_status status =
        fragma_array_read(array ? array : node->as.input.array, NULL, values);
    fragma_array_destroy(array);
    for (int64_t i = 0; literal && !status && i < node_count(node); i++) {
        int64_t whole;
        memcpy(&whole, &values[i], sizeof whole);
        values[i] = (double)whole;
    }
    return status;
}

double *argument_values(struct call *call, int parameter, struct dims *dims, fragma_type *type)
{
    struct builder *builder = call->builder;
    fragma_node *node = argument_array(call, parameter);
    const int64_t count = node_count(node);
    *dims = node->spec.dims;
    *type = node->spec.type;
    if (count < 1 || count > 1 << 28)
        call_fail(call, parameter, "%.*s has the shape %s, which is %s", NAME_OF(call, parameter),
                  dims_name(dims).text, count ? "too large" : "empty");
    double *values = builder->status ? NULL : calloc((size_t)count + 1, sizeof *values);
    if (!builder->status)
        build_check(builder, values ? read_values(builder, node, values) : FAIL_MEMORY());
    for (int64_t i = 0; values && i < count && !builder->status; i++)
        if (!isfinite(values[i]))
            call_fail(call, parameter, "%.*s must be finite, and holds %g",
                      NAME_OF(call, parameter), values[i]);
    if (!builder->status)
        return values;
    free(values);
    return NULL;
}

struct pattern argument_pattern(struct call *call, const struct weights_desc *desc,
                                fragma_type *type)
{
    struct dims given, dims = {desc->rank, {1, 1, 1, 1, 1, 1, 1, 1}};
    int64_t first[FRAGMA_MAX_RANK] = {0}, at[FRAGMA_MAX_RANK];
    double *values = argument_values(call, desc->parameter, &given, type);
    if (values && given.rank != desc->count)
        call_fail(call, desc->parameter, "%.*s has the shape %s, and needs %d dimension%s",
                  NAME_OF(call, desc->parameter), dims_name(&given).text, desc->count,
                  desc->count == 1 ? "" : "s");
    for (int i = 0; i < desc->count && !call->builder->status; i++) {
        dims.sides[desc->axes[i]] = given.sides[i];
        first[desc->axes[i]] =
            window_offsets(call, desc->origin, i, desc->count, given.sides[i], desc->flipped).low;
    }
    const struct pattern pattern = pattern_create(call->builder, &dims, first);
    const int64_t count = dims_count(&dims);
    for (int64_t i = 0; values && pattern.weights && i < count; i++) {
        int64_t index = 0;
        pattern_locate(&pattern, i, at);
        for (int j = 0; j < desc->count; j++)
            index = index * given.sides[j] + at[desc->axes[j]];
        const double weight = values[desc->flipped ? count - 1 - index : index];
        pattern.weights[i] = weight != 0 || desc->keeps_zeros ? weight : NAN;
    }
    free(values);
    return pattern;
}
