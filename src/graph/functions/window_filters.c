/* The filters of scipy.ndimage that take the mean, an extreme or a rank of a window. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/filters/linear.h"
#include "graph/filters/options.h"
#include "graph/filters/sliding.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

/* Variants, beside an enum stencil_kind. */
enum { KIND = 3, ONE_AXIS = 4, BY_RANK = 8, BY_PERCENTILE = 16 };

/* Up to so many neighbours, one pass for all axes is the quicker. */
enum { FEW_NEIGHBOURS = 25 };

struct window {
    int size, footprint, output; /* Parameters. Mode, cval and origin follow the output. */
    int count, axes[FRAGMA_MAX_RANK];
    struct offsets offsets[FRAGMA_MAX_RANK];
    struct border borders[FRAGMA_MAX_RANK];
    double neighbours;
    bool one_mode;
};

/* The parameter after the size is the axis or the footprint, if there is either. */
static struct window read_window(struct call *call, int rank, int size)
{
    const int variant = call->function->variant;
    const bool has_footprint = !(variant & ONE_AXIS) && (variant & KIND) != STENCIL_SUM;
    struct window window = {size,
                            has_footprint && !argument_is_none(call, size + 1) ? size + 1 : 0,
                            size + 1 + (has_footprint || variant & ONE_AXIS),
                            .count = 1,
                            .neighbours = 1,
                            .one_mode = true};
    if (variant & ONE_AXIS)
        window.axes[0] = argument_axis(call, size + 1, rank);
    else
        window.count = argument_axes(call, window.output + 4, rank, window.axes);
    if (has_footprint && !window.footprint && argument_is_none(call, size))
        call_fail(call, size, "give a size or a footprint");
    for (int i = 0; i < window.count; i++) {
        window.borders[i] = item_border(call, window.output + 1, i, window.count);
        window.one_mode &= window.borders[i].extension == window.borders[0].extension;
        if (window.footprint)
            continue;
        const int64_t side = item_integer(call, size, item_for_axis(call, size, i, window.count));
        if (side < 1 || side > INT64_C(1) << 60)
            call_fail(call, size, "size must be from 1 to 2**60, not %" PRId64, side);
        window.offsets[i] = window_offsets(call, window.output + 3, i, window.count,
                                           CLAMP(side, 1, INT64_C(1) << 60), false);
        window.neighbours *= (double)side;
    }
    if (!window.one_mode && (window.footprint || (variant & KIND) == STENCIL_RANK))
        call_fail(call, window.output + 1, "this window takes one mode for all axes");
    return window;
}

static int64_t side_of(const struct window *window, int i)
{
    return window->offsets[i].high - window->offsets[i].low + 1;
}

static struct pattern line_of(struct builder *builder, const struct window *window, int i,
                              const struct dims *dims)
{
    return pattern_line(builder, dims, window->axes[i], window->borders[i].extension,
                        window->offsets[i], NULL, NULL);
}

static fragma_node *uniform_filter(struct call *call)
{
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, 0);
    const struct dims dims = x->spec.dims;
    const struct window window = read_window(call, dims.rank, 1);
    const fragma_type output = argument_output(call, window.output);
    struct range range = x->range;
    bool slides = false;
    for (int i = 0; i < window.count; i++) {
        range = range_with_border(range, window.borders[i]);
        slides |= side_of(&window, i) > LONGEST_SPELLED_LINE && node_count(x);
    }
    if (slides) {
        const struct outcome outcome = outcome_for(builder, x, output, range, false);
        fragma_node *mean = build_working(builder, x, outcome.work);
        for (int i = 0; i < window.count; i++)
            if (side_of(&window, i) > 1)
                mean = build_sliding(builder, mean, window.axes[i], window.offsets[i],
                                     window.borders[i], STENCIL_SUM);
        return build_outcome(builder, mean, x, &outcome);
    }
    struct cascade cascade = {0};
    for (int i = 0; i < window.count; i++) {
        if (side_of(&window, i) == 1)
            continue;
        const struct pattern line = line_of(builder, &window, i, &dims);
        for (int64_t j = 0; line.weights && j < dims_count(&line.dims); j++)
            line.weights[j] /= (double)side_of(&window, i);
        cascade.links[cascade.count++] = (struct link){line, window.borders[i]};
    }
    return build_cascade(builder, x, &cascade, output);
}

/* With how many times each neighbour counts. Sets the count of a footprint's neighbours. */
static struct pattern pattern_of(struct call *call, struct window *window, const struct dims *dims)
{
    struct builder *builder = call->builder;
    if (!window->footprint) {
        struct pattern lines[FRAGMA_MAX_RANK];
        for (int i = 0; i < window->count; i++)
            lines[i] = line_of(builder, window, i, dims);
        return pattern_product(builder, lines, window->count, dims->rank);
    }
    const struct weights_desc desc = {window->footprint, window->output + 3, dims->rank,
                                      window->axes, window->count};
    fragma_type type;
    const struct pattern pattern = argument_pattern(call, &desc, &type);
    window->neighbours = 0;
    for (int64_t i = 0; pattern.weights && i < dims_count(&pattern.dims); i++) {
        pattern.weights[i] = isnan(pattern.weights[i]) ? NAN : 1;
        window->neighbours += pattern.weights[i] == 1;
    }
    if (window->neighbours < 1)
        call_fail(call, window->footprint, "the footprint is all zeros");
    return pattern_fold(builder, pattern, dims, window->borders[0].extension);
}

static int32_t read_rank(struct call *call, double count)
{
    const int variant = call->function->variant;
    double rank = floor(count / 2);
    if (count > INT32_MAX)
        call_fail(call, 1, "a window of %.0f elements is too large to rank", count);
    if (variant & BY_RANK) {
        rank = (double)argument_integer(call, 1);
        if (rank < -count || rank >= count)
            call_fail(call, 1, "rank %.0f is outside a window of %.0f elements", rank, count);
        rank += rank < 0 ? count : 0;
    } else if (variant & BY_PERCENTILE) {
        const double percentile = argument_real(call, 1);
        if (!(fabs(percentile) <= 100))
            call_fail(call, 1, "percentile must be from -100 to 100, not %g", percentile);
        rank = fmin(floor(count * (percentile + (percentile < 0 ? 100 : 0)) / 100), count - 1);
    }
    return call->builder->status ? 0 : (int32_t)rank;
}

static fragma_node *filter_by_lines(struct builder *builder, fragma_node *x,
                                    const struct window *window, enum stencil_kind kind)
{
    for (int i = 0; i < window->count && !builder->status; i++) {
        if (side_of(window, i) > LONGEST_SPELLED_LINE) {
            x = build_sliding(builder, x, window->axes[i], window->offsets[i], window->borders[i],
                              kind);
        } else if (side_of(window, i) > 1) {
            const struct filter filter = {kind, line_of(builder, window, i, &x->spec.dims),
                                          window->borders[i]};
            x = build_filter(builder, x, &filter);
            free(filter.pattern.weights);
        }
    }
    return x;
}

static fragma_node *order_filter(struct call *call)
{
    struct builder *builder = call->builder;
    const int variant = call->function->variant;
    const enum stencil_kind kind = (enum stencil_kind)(variant & KIND);
    fragma_node *input = argument_array(call, 0);
    const fragma_type given = input->spec.type;
    const struct dims dims = input->spec.dims;
    struct window window =
        read_window(call, dims.rank, variant & (BY_RANK | BY_PERCENTILE) ? 2 : 1);
    for (int i = 0; i < window.count; i++)
        window.borders[i].value = held_value(call, window.output + 2, given, window.borders[i]);
    fragma_node *x = build_cast(builder, input, stencil_type_for(given));
    const bool by_lines = kind != STENCIL_RANK && !window.footprint &&
                          (window.neighbours > FEW_NEIGHBOURS || !window.one_mode);
    struct filter filter = {kind, .border = window.borders[0]};
    if (!by_lines)
        filter.pattern = pattern_of(call, &window, &dims);
    filter.rank = kind == STENCIL_RANK ? read_rank(call, window.neighbours) : 0;
    if (node_count(x) && window.count && !builder->status)
        x = by_lines ? filter_by_lines(builder, x, &window, kind)
                     : build_filter(builder, x, &filter);
    free(filter.pattern.weights);
    struct outcome outcome =
        outcome_for(builder, input, argument_output(call, window.output), input->range, false);
    if (argument_is_none(call, window.output) || outcome.type == given)
        outcome.type = given;
    x = outcome.type == given ? build_cast(builder, x, given)
                              : build_working(builder, x, outcome.work);
    return build_outcome(builder, x, input, &outcome);
}

#define BORDER "output=None, mode='reflect', cval=0.0, origin=0"
#define WINDOW "size=None, footprint=None, " BORDER ", axes=None"
#define LINE "input, size, axis=-1, " BORDER

static const struct function functions[] = {
    {"uniform_filter", "", "input, size=3, " BORDER ", axes=None", "The mean of each window.",
     uniform_filter},
    {"minimum_filter", "", "input, " WINDOW, "The least value of each window.", order_filter, NULL,
     STENCIL_LEAST},
    {"maximum_filter", "", "input, " WINDOW, "The greatest value of each window.", order_filter,
     NULL, STENCIL_GREATEST},
    {"median_filter", "", "input, " WINDOW,
     "The middle value of each window, or the higher of two.", order_filter, NULL, STENCIL_RANK},
    {"rank_filter", "", "input, rank, " WINDOW, "The value of that rank, counted from 0.",
     order_filter, NULL, STENCIL_RANK | BY_RANK},
    {"percentile_filter", "", "input, percentile, " WINDOW,
     "The value at that percentile of the ranks.", order_filter, NULL,
     STENCIL_RANK | BY_PERCENTILE},
    {"uniform_filter1d", "", LINE, "uniform_filter along one axis.", uniform_filter, NULL,
     ONE_AXIS},
    {"minimum_filter1d", "", LINE, "minimum_filter along one axis.", order_filter, NULL,
     STENCIL_LEAST | ONE_AXIS},
    {"maximum_filter1d", "", LINE, "maximum_filter along one axis.", order_filter, NULL,
     STENCIL_GREATEST | ONE_AXIS}};

const struct family window_filters_family = {"Filters over windows", functions,
                                             COUNT_OF(functions)};
