/* The operations on pictures, as functions. Their operands are stored whole. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

#include <fragma/fragma.h>

#include <inttypes.h>
#include <math.h>

/* 0 for None. */
static int32_t argument_length(struct call *call, int parameter, int64_t most)
{
    if (argument_is_none(call, parameter))
        return 0;
    const int64_t length = argument_integer(call, parameter);
    const struct parameter *at = &call->parameters[parameter];
    if (length < 1 || length > most)
        call_fail(call, parameter, "%.*s must be from 1 to %" PRId64 ", not %" PRId64,
                  at->name_length, at->name, most, length);
    return (int32_t)CLAMP(length, 1, most);
}

static fragma_node *as_real(struct builder *builder, fragma_node *node)
{
    return build_cast(builder, node, rules_real_type(builder, &node, 1));
}

/* Operations on pictures read bool as u8, and never write it. */
static fragma_node *as_number(struct builder *builder, fragma_node *node)
{
    return node->spec.type == FRAGMA_BOOL ? build_cast(builder, node, FRAGMA_U8) : node;
}

static void record_resize(struct opaque_call *call)
{
    fragma_resize_desc desc = *(const fragma_resize_desc *)call->data;
    const struct array_spec *spec = &call->node->spec;
    fragma_array *result = NULL;
    desc.job = call->op->job;
    /* Only an array of their own type keeps 64-bit values. */
    if (fragma_type_size(spec->type) == 8)
        op_check(call->op, fragma_array_create(
                               call->op->context,
                               FRAGMA_DESC(array, .type = spec->type, .alpha = spec->alpha,
                                           .shape = spec->dims.sides, .rank = spec->dims.rank),
                               &desc.into));
    if (!call->op->status)
        op_check(call->op, fragma_resize(call->arrays[0], &desc, desc.into ? NULL : &result));
    opaque_take(call, 0, desc.into ? desc.into : result);
}

static fragma_node *build_resize(struct call *call)
{
    enum { A, WIDTH, HEIGHT, SCALE, FIT, FILTER, LINEAR };
    static const struct opaque resize = {"resize", record_resize};
    struct builder *builder = call->builder;
    fragma_node *node = argument_picture(call, A, 2);
    fragma_resize_desc desc = {.size = sizeof desc};
    desc.width = argument_length(call, WIDTH, INT32_MAX);
    desc.height = argument_length(call, HEIGHT, INT32_MAX);
    desc.scale = argument_is_none(call, SCALE) ? 0 : argument_real(call, SCALE);
    desc.fit = argument_truth(call, FIT);
    desc.filter = (fragma_filter)(FRAGMA_FILTER_NEAREST +
                                  argument_choice(call, FILTER,
                                                  "nearest box bilinear bicubic mitchell spline36 "
                                                  "lanczos3"));
    desc.linear = argument_truth(call, LINEAR);
    const fragma_type given = node->spec.type;
    const bool picks = desc.filter == FRAGMA_FILTER_NEAREST;
    if (picks)
        node = as_number(builder, node);
    else if (given == FRAGMA_BOOL || fragma_type_size(given) == 8)
        node = as_real(builder, node);
    struct array_spec spec = node->spec;
    int32_t width = 0, height = 0;
    if (builder->status ||
        fragma_resize_get_size((int32_t)spec.dims.sides[1], (int32_t)spec.dims.sides[0], &desc,
                               &width, &height))
        return call_fail(call, WIDTH, "%s", fragma_last_error());
    spec.dims.sides[0] = height;
    spec.dims.sides[1] = width;
    spec.type = spec.type == FRAGMA_F64 && !picks ? FRAGMA_F32 : spec.type;
    node = build_opaque(builder, &resize, &desc, sizeof desc, &spec, &node, 1);
    return picks ? build_cast(builder, node, given) : node;
}

static void record_window(struct opaque_call *call)
{
    fragma_window_desc desc = *(const fragma_window_desc *)call->data;
    fragma_array *result = NULL;
    desc.job = call->op->job;
    op_check(call->op, fragma_window(call->arrays[0], &desc, &result));
    opaque_take(call, 0, result);
}

static fragma_node *build_window(struct call *call)
{
    enum { A, WIDTH, HEIGHT, OP };
    static const struct opaque window = {"window", record_window};
    struct builder *builder = call->builder;
    fragma_node *given = argument_picture(call, A, 1);
    fragma_window_desc desc = {.size = sizeof desc};
    desc.width = argument_length(call, WIDTH, INT32_MAX);
    desc.height = argument_length(call, HEIGHT, INT32_MAX);
    desc.op = (fragma_window_op)argument_choice(call, OP, "mean min max");
    if (!desc.width)
        return call_fail(call, WIDTH, "width must be an integer");
    if (!desc.height)
        desc.height = given->spec.dims.rank > 1 ? desc.width : 1;
    const bool averages = desc.op == FRAGMA_WINDOW_MEAN;
    fragma_node *node = averages ? as_real(builder, given) : as_number(builder, given);
    desc.type = node->spec.type;
    node = build_opaque(builder, &window, &desc, sizeof desc, &node->spec, &node, 1);
    return averages ? node : build_cast(builder, node, given->spec.type);
}

static void record_histogram(struct opaque_call *call)
{
    fragma_histogram_desc desc = *(const fragma_histogram_desc *)call->data;
    fragma_array *counts = NULL, *edges = NULL;
    desc.job = call->op->job;
    op_check(call->op, fragma_histogram(call->arrays[0], &desc, &counts, &edges));
    opaque_take(call, 0, counts);
    opaque_take(call, 1, edges);
}

static void read_range(struct call *call, int parameter, fragma_histogram_desc *desc)
{
    const fragma_argument *range = &call->parameters[parameter].value;
    if (argument_is_none(call, parameter))
        return;
    if (range->kind == FRAGMA_ARGUMENT_LIST && range->count == 2 && range->as.items) {
        desc->low = item_real(call, parameter, &range->as.items[0]);
        desc->high = item_real(call, parameter, &range->as.items[1]);
        const double margin = desc->low == desc->high ? 0.5 : 0;
        desc->low -= margin;
        desc->high += margin;
    }
    if (!(desc->low < desc->high && isfinite(desc->high - desc->low)))
        call_fail(call, parameter, "range must be two finite numbers, the lower one first");
}

/* All values as one channel, of 32 bits at most where that loses nothing. */
static fragma_node *as_samples(struct builder *builder, fragma_node *node)
{
    struct shape shape = {1, 1, 1};
    build_check(builder, dims_storage(&node->spec.dims, node->spec.type, &shape));
    if (node->spec.type == FRAGMA_I64 && node->range.low >= INT32_MIN &&
        node->range.high <= INT32_MAX)
        node = build_cast(builder, node, FRAGMA_I32);
    const struct dims rows = {2, {shape.height, (int64_t)shape.width * shape.channels}};
    return build_reshape(builder, as_number(builder, node), &rows);
}

/* The variant is 1 for the edges. */
static fragma_node *build_histogram(struct call *call)
{
    enum { A, BINS, RANGE };
    static const struct opaque histogram = {"histogram", record_histogram};
    struct builder *builder = call->builder;
    fragma_node *node = argument_array(call, A);
    fragma_histogram_desc desc = {.size = sizeof desc};
    desc.bins = argument_length(call, BINS, FRAGMA_MAX_BINS);
    if (!desc.bins)
        return call_fail(call, BINS, "bins must be an integer");
    read_range(call, RANGE, &desc);
    const fragma_type real = rules_real_type(builder, &node, 1);
    if (!node_count(node)) {
        /* NaN is in no bin. */
        node = build_constant(builder, FRAGMA_F32, NAN);
        desc.high += desc.low == desc.high;
    }
    node = as_samples(builder, node);
    const struct array_spec counts = {{1, {desc.bins}}, FRAGMA_U64};
    const struct array_spec edges = {{1, {desc.bins + 1}}, FRAGMA_F64};
    fragma_node *whole = build_opaque(builder, &histogram, &desc, sizeof desc, &counts, &node, 1);
    if (call->function->variant)
        return build_astype(builder, build_part(builder, whole, 1, &edges), real);
    fragma_node *result = build_cast(builder, whole, FRAGMA_I64);
    result->range = (struct range){0, (double)node_count(node)};
    return result;
}

static const struct function functions[] = {
    {"resize", "",
     "a, width=None, height=None, scale=None, fit=False, filter='lanczos3', linear=False",
     "Scales a picture as the resize command does. With linear=True, floats run from 0 to 1",
     build_resize},
    {"window", "", "a, width, height=None, op='mean'",
     "The mean, min or max of a sliding window, which is square by default. The edge repeats",
     build_window},
    {"histogram", "", "a, bins=10, range=None",
     "Counts all values in bins of equal width. In a text it gives (counts, edges), and that "
     "pair stands for the counts where an array is needed",
     build_histogram},
    {"histogram_bin_edges", "", "a, bins=10, range=None", "The edges of those bins",
     build_histogram, NULL, 1}};

const struct family operations_family = {"Operations", functions, COUNT_OF(functions)};
