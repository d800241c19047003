/* The last axis that a pattern extends along runs along the stencil's rows, or down them where many
 * elements follow it. Axes before those are padded and become planes. To spare a large array a
 * padded copy, only narrow strips at the ends of its rows are padded, and filtered apart. */
#include "graph/filters/apply.h"

#include "base/numbers.h"
#include "base/status.h"
#include "graph/maps.h"
#include "graph/types.h"
#include "graph/views.h"
#include "ops/doubles.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Products from which a shader of its own pays. A rank by counting takes many rounds. */
    LARGE_SUM = 1 << 22,
    LARGE_RANK = 1 << 18,
    TALLEST_BLOCK = 8
};

struct arrangement {
    int column_axis, row_axis; /* Either may be -1. */
    struct dims target;        /* With what the planes and blocks make it compute in vain. */
    struct stencil *stencil;
};

fragma_node *build_extended(struct builder *builder, fragma_node *x, int axis, int64_t first,
                            int64_t count, struct border border)
{
    static const enum edge edges[] = {[EXTEND_REFLECT] = EDGE_SYMMETRIC,
                                      [EXTEND_CONSTANT] = EDGE_REPEAT,
                                      [EXTEND_NEAREST] = EDGE_REPEAT,
                                      [EXTEND_MIRROR] = EDGE_REFLECT,
                                      [EXTEND_WRAP] = EDGE_WRAP};
    const int64_t length = x->spec.dims.sides[axis];
    if (first >= 0 && first + count <= length)
        return build_slice(builder, x, axis, first, count, EDGE_NEVER);
    fragma_node *slice = build_slice(builder, x, axis, first, count, edges[border.extension]);
    if (border.extension != EXTEND_CONSTANT)
        return slice;
    fragma_node *place = build_coordinate(builder, &slice->spec.dims, axis);
    fragma_node *start = build_bits(builder, FRAGMA_I64, (uint64_t)-first);
    fragma_node *end = build_bits(builder, FRAGMA_I64, (uint64_t)(length - first));
    fragma_node *inside =
        build_test(builder, &map_and,
                   NODES(build_test(builder, &map_less_equal, NODES(start, place)),
                         build_test(builder, &map_less, NODES(place, end))));
    return build_select(builder, inside, slice,
                        build_constant(builder, x->spec.type, border.value));
}

bool filter_is_large(enum stencil_kind kind, const struct dims *array, int64_t taps)
{
    return (double)dims_count(array) * (double)taps >=
           (kind == STENCIL_RANK ? LARGE_RANK : LARGE_SUM);
}

static bool extends_along(const struct pattern *pattern, int axis)
{
    return axis >= 0 && (pattern->dims.sides[axis] > 1 || pattern->first[axis]);
}

static bool is_padded(const struct filter *filter, const struct arrangement *arrangement, int axis)
{
    return extends_along(&filter->pattern, axis) &&
           (axis < arrangement->row_axis ||
            (axis == arrangement->row_axis && filter->border.extension == EXTEND_WRAP));
}

uint64_t element_bits(fragma_type type, double value)
{
    const float single = (float)value;
    uint32_t word;
    uint64_t bits;
    memcpy(&word, &single, sizeof word);
    memcpy(&bits, &value, sizeof bits);
    if (type_is_float(type))
        return type == FRAGMA_F32 ? word : bits;
    return value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
}

static void list_lines(const struct filter *filter, const struct arrangement *arrangement)
{
    const int column_axis = arrangement->column_axis, row_axis = arrangement->row_axis;
    const struct pattern *both = &filter->pattern;
    struct stencil *stencil = arrangement->stencil;
    for (int64_t i = 0; i < both->dims.sides[column_axis]; i++)
        stencil->taps[stencil->tap_count++] =
            (struct tap){0, 0, (int32_t)(both->first[column_axis] + i), filter->across[i]};
    const int64_t top = is_padded(filter, arrangement, row_axis) ? 0 : both->first[row_axis];
    for (int64_t i = 0; i < both->dims.sides[row_axis]; i++)
        stencil->taps[stencil->tap_count + stencil->down_count++] =
            (struct tap){0, (int32_t)(top + i), 0, filter->down[i]};
}

static void list_taps(const struct filter *filter, const struct arrangement *arrangement,
                      const struct dims *source)
{
    const struct pattern *pattern = &filter->pattern;
    struct stencil *stencil = arrangement->stencil;
    for (int64_t i = 0; i < dims_count(&pattern->dims); i++) {
        int64_t at[FRAGMA_MAX_RANK], plane = 0, row = 0, column = 0;
        if (isnan(pattern->weights[i]))
            continue;
        pattern_locate(pattern, i, at);
        for (int axis = 0; axis < source->rank; axis++) {
            const int64_t offset =
                at[axis] + (is_padded(filter, arrangement, axis) ? 0 : pattern->first[axis]);
            plane = axis < arrangement->row_axis ? plane * source->sides[axis] + offset : plane;
            row = axis == arrangement->row_axis ? offset : row;
            column = axis == arrangement->column_axis ? offset : column;
        }
        stencil->taps[stencil->tap_count++] =
            (struct tap){(int32_t)plane, (int32_t)row, (int32_t)column, pattern->weights[i]};
    }
}

static void record_stencil(struct opaque_call *call)
{
    const struct stencil *stencil = call->data;
    struct op *op = call->op;
    const struct array_spec *spec = &call->node->spec;
    if (stencil->kind == STENCIL_SUM && spec->type == FRAGMA_F64)
        require_doubles(op, call->node->as.opaque.kind->name);
    struct shape shape = {0};
    if (!op->status)
        op_check(op, dims_storage(&spec->dims, spec->type, &shape));
    call->results[0] = op_scratch(op, shape);
    stencil_record(op, stencil, call->operands[0],
                   call->node->operand_count > 1 ? call->operands[1] : NULL, call->results[0]);
}

/* A shape whose store has a row for each index of the axes up to `row_axis`. */
static struct dims as_rows(struct builder *builder, const struct dims *dims, int row_axis)
{
    enum { LONGEST = INT32_MAX - 4096 };
    const struct dims rows = {
        2, {dims_product(dims, 0, row_axis + 1), dims_product(dims, row_axis + 1, dims->rank)}};
    if (!builder->status && MAX(rows.sides[0], rows.sides[1]) > LONGEST)
        build_check(builder,
                    FAIL(FRAGMA_ERROR_UNSUPPORTED,
                         "a filter takes this array as %s, and counts each side in 31 bits",
                         dims_name(&rows).text));
    struct shape own;
    const bool stays =
        !builder->status && !dims_storage(dims, FRAGMA_U8, &own) && own.height == rows.sides[0];
    return stays ? *dims : rows;
}

/* Gives rows of `columns` pixels, from a source that has `padding` more before the first. */
static fragma_node *build_stencil(struct builder *builder, const struct arrangement *arrangement,
                                  fragma_node *x, fragma_node *edges, fragma_type type,
                                  int64_t columns, int64_t padding)
{
    static const struct opaque kinds[] = {{"linear filter", record_stencil},
                                          {"minimum filter", record_stencil},
                                          {"maximum filter", record_stencil},
                                          {"rank filter", record_stencil}};
    const struct stencil *stencil = arrangement->stencil;
    struct dims target = arrangement->target;
    if (arrangement->column_axis >= 0)
        target.sides[arrangement->column_axis] = columns;
    const struct dims rows = as_rows(builder, &x->spec.dims, arrangement->row_axis);
    const struct array_spec spec = {as_rows(builder, &target, arrangement->row_axis), type};
    fragma_node *operands[] = {build_reshape(builder, x, &rows), edges};
    fragma_node *node = build_opaque(builder, &kinds[stencil->kind], arrangement->stencil,
                                     stencil_size(stencil->tap_count + stencil->down_count), &spec,
                                     operands, edges ? 2 : 1);
    struct stencil *copy = builder->status ? NULL : node->as.opaque.data;
    for (size_t i = 0; copy && i < copy->tap_count; i++)
        copy->taps[i].column += (int32_t)padding;
    return node;
}

static int64_t whole_units(int64_t count, int64_t unit)
{
    return (MAX(count, 0) + unit - 1) / unit * unit;
}

static fragma_node *build_rows(struct builder *builder, const struct filter *filter,
                               const struct arrangement *arrangement, fragma_node *x,
                               fragma_type type)
{
    struct stencil *stencil = arrangement->stencil;
    const int axis = arrangement->column_axis;
    if (axis < 0)
        return build_stencil(builder, arrangement, x, NULL, type, 0, 0);
    const int64_t length = x->spec.dims.sides[axis], unit = stencil_unit(x->spec.type, type);
    const int64_t low = filter->pattern.first[axis],
                  high = low + filter->pattern.dims.sides[axis] - 1;
    const int64_t left = whole_units(-low, unit), after = whole_units(high, unit);
    const int64_t right = (length - MAX(high, 0)) / unit * unit;
    const int64_t right_count = whole_units(length - right, unit),
                  strips = 3 * left + 2 * after + right_count;
    if (!stencil->large || 2 * strips > length) {
        x = build_extended(builder, x, axis, low, length + high - low, filter->border);
        return build_stencil(builder, arrangement, x, NULL, type, length, -low);
    }
    fragma_node *ends[] = {
        build_extended(builder, x, axis, -left, 2 * left + after, filter->border),
        build_extended(builder, x, axis, right - left, left + right_count + after, filter->border)};
    /* The strips claim edges too, so that both passes have one shader. */
    stencil->has_edges = true;
    stencil->right = INT32_MAX;
    fragma_node *edges =
        build_stencil(builder, arrangement, build_concatenate(builder, ends, 2, axis), NULL, type,
                      2 * left + after + MAX(right_count, unit), left);
    stencil->left = left * stencil->channels;
    stencil->right = right * stencil->channels;
    stencil->right_in_edges = (2 * left + after) * stencil->channels;
    return build_stencil(builder, arrangement, x, edges, type, length, 0);
}

/* Gives the source, padded along the axes that the stencil does not extend by itself. */
static fragma_node *arrange(struct builder *builder, const struct filter *filter, fragma_node *x,
                            struct arrangement *arrangement)
{
    const struct pattern *pattern = &filter->pattern;
    const struct dims dims = x->spec.dims;
    struct stencil *stencil = arrangement->stencil;
    int last = dims.rank - 1;
    while (last > 0 && !extends_along(pattern, last))
        last--;
    const int64_t inner = dims_product(&dims, last + 1, dims.rank);
    const int row_axis = arrangement->row_axis = inner <= MOST_CHANNELS ? last - 1 : last;
    arrangement->column_axis = inner <= MOST_CHANNELS ? last : -1;
    arrangement->target = dims;
    stencil->channels = inner <= MOST_CHANNELS ? (int)inner : 1;
    for (int axis = 0; axis <= row_axis; axis++) {
        if (!is_padded(filter, arrangement, axis))
            continue;
        const int64_t count = dims.sides[axis] + pattern->dims.sides[axis] - 1;
        x = build_extended(builder, x, axis, pattern->first[axis], count, filter->border);
        arrangement->target.sides[axis] = axis && axis < row_axis ? count : dims.sides[axis];
    }
    if (builder->status)
        return x;
    if (filter->down)
        list_lines(filter, arrangement);
    else
        list_taps(filter, arrangement, &x->spec.dims);
    stencil->large =
        filter_is_large(filter->kind, &dims, (int64_t)(stencil->tap_count + stencil->down_count));
    /* A block of rows lies within one plane. */
    int64_t *rows = &arrangement->target.sides[MAX(row_axis, 0)];
    if (stencil->large && filter->kind != STENCIL_RANK && extends_along(pattern, row_axis) &&
        dims_product(&dims, 0, row_axis) > 1 && *rows % 4 && *rows > TALLEST_BLOCK)
        *rows = whole_units(*rows, TALLEST_BLOCK);
    stencil->source_rows = row_axis < 0 ? 1 : (int)x->spec.dims.sides[row_axis];
    stencil->target_rows = row_axis < 0 ? 1 : (int)*rows;
    return x;
}

fragma_node *build_filter(struct builder *builder, fragma_node *x, const struct filter *filter)
{
    const struct dims dims = x->spec.dims;
    const fragma_type given = x->spec.type;
    const bool wraps = filter->border.extension == EXTEND_WRAP;
    struct stencil *stencil =
        builder->status ? NULL : calloc(1, stencil_size((size_t)dims_count(&filter->pattern.dims)));
    if (!stencil) {
        build_check(builder, builder->status ? builder->status : FAIL_MEMORY());
        return x;
    }
    *stencil = (struct stencil){filter->kind, .rank = filter->rank,
                                .extension = wraps ? EXTEND_NEAREST : filter->border.extension};
    struct arrangement arrangement = {.stencil = stencil};
    x = arrange(builder, filter, x, &arrangement);
    if (!builder->status && filter->kind == STENCIL_RANK && fragma_type_size(given) < 4 &&
        !stencil_sorts_narrow_type(stencil, given)) {
        stencil->bits = 8 * (int)fragma_type_size(given);
        stencil->lowest = type_is_signed_integer(given) ? -(1 << (stencil->bits - 1)) : 0;
        x = build_cast(builder, x, FRAGMA_I32);
    }
    if (filter->border.extension == EXTEND_CONSTANT)
        stencil->outside = element_bits(x->spec.type, filter->border.value);
    const bool sums = filter->kind == STENCIL_SUM;
    if (!builder->status)
        x = build_rows(builder, filter, &arrangement, x, sums ? filter->type : x->spec.type);
    free(stencil);
    x = build_reshape(builder, x, &arrangement.target);
    struct view kept = view_of_all(x);
    kept.dims = builder->status ? kept.dims : dims;
    return build_cast(builder, build_view(builder, x, &kept), sums ? filter->type : given);
}
