/* The linear filters of scipy.ndimage. */
#include "base/numbers.h"
#include "graph/arguments.h"
#include "graph/filters/linear.h"
#include "graph/filters/options.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum {
    ONE_AXIS = 1,
    FLIPS = 2,
    HIGHEST_ORDER = 32,
    PASS_TAPS = 20 /* What another pass costs, in taps. */
};

/* The parameters of a Gaussian, by position. */
struct gaussian_parameters {
    int order, mode, truncate, radius;
};

static void add_gaussian(struct call *call, const struct gaussian_parameters *at,
                         struct cascade *cascade, const struct dims *dims, int axis, int index,
                         int count, int64_t order)
{
    enum { SIGMA = 1 };
    const double sigma = item_extent(call, SIGMA, item_for_axis(call, SIGMA, index, count));
    const double truncate = item_extent(call, at->truncate, &call->parameters[at->truncate].value);
    const fragma_argument *given = item_for_axis(call, at->radius, index, count);
    const double radius = given->kind == FRAGMA_ARGUMENT_NONE
                              ? floor(truncate * sigma + 0.5)
                              : (double)item_integer(call, at->radius, given);
    if (radius < 0)
        call_fail(call, at->radius, "radius must be 0 or more, not %.0f", radius);
    if (order < 0 || order > HIGHEST_ORDER)
        call_fail(call, at->order, "order must be from 0 to %d, not %" PRId64, HIGHEST_ORDER,
                  order);
    cascade_add_gaussian(call->builder, cascade, dims, axis, sigma, (int)order, radius,
                         item_border(call, at->mode, index, count));
}

static fragma_node *gaussian_filter(struct call *call)
{
    enum { INPUT, AXIS = 2, AXES = 8 };
    const int shift = call->function->variant & ONE_AXIS;
    const struct gaussian_parameters at = {2 + shift, 4 + shift, 6 + shift, 7 + shift};
    fragma_node *x = argument_array(call, INPUT);
    const struct dims dims = x->spec.dims;
    int axes[FRAGMA_MAX_RANK] = {shift ? argument_axis(call, AXIS, dims.rank) : 0};
    const int count = shift ? 1 : argument_axes(call, AXES, dims.rank, axes);
    struct cascade cascade = {0};
    for (int i = 0; i < count; i++)
        add_gaussian(call, &at, &cascade, &dims, axes[i], i, count,
                     item_integer(call, at.order, item_for_axis(call, at.order, i, count)));
    return build_cascade(call->builder, x, &cascade, argument_output(call, 3 + shift));
}

/* The variant is the order of the derivatives: 1 are joined as a length, and 2 are added. */
static fragma_node *gaussian_derivatives(struct call *call)
{
    enum { INPUT, SIGMA, OUTPUT, MODE, CVAL, TRUNCATE, RADIUS, AXES };
    struct builder *builder = call->builder;
    const int order = call->function->variant;
    fragma_node *x = argument_array(call, INPUT);
    int axes[FRAGMA_MAX_RANK];
    const int count = argument_axes(call, AXES, x->spec.dims.rank, axes);
    const fragma_type work = outcome_for(builder, x, 0, x->range, false).work;
    fragma_node *total = build_working(builder, x, work);
    double bound = 0;
    for (int i = 0; i < count; i++) {
        struct cascade cascade = {0};
        for (int j = 0; j < count; j++)
            add_gaussian(call, &(struct gaussian_parameters){SIGMA, MODE, TRUNCATE, RADIUS},
                         &cascade, &x->spec.dims, axes[j], j, count, i == j ? order : 0);
        const struct range range = cascade_range(builder, x, &cascade);
        bound += fmax(-range.low, range.high);
        fragma_node *term = build_cascade(builder, x, &cascade, work);
        total = i ? build_function(builder, order == 1 ? "hypot" : "add", NODES(total, term))
                : order == 1 ? build_function(builder, "abs", &term, 1)
                             : term;
    }
    const struct outcome outcome =
        outcome_for(builder, x, argument_output(call, OUTPUT),
                    (struct range){order == 1 ? 0 : -bound, bound}, false);
    return build_outcome(builder, total, x, &outcome);
}

static double pattern_total(const struct pattern *pattern, int64_t *taps)
{
    double total = 0;
    for (int64_t i = 0; i < dims_count(&pattern->dims); i++) {
        *taps += !isnan(pattern->weights[i]);
        total += isnan(pattern->weights[i]) ? 0 : pattern->weights[i];
    }
    return total;
}

/* Takes over a folded pattern, and applies it as lines where that is quicker. */
static fragma_node *build_correlation(struct builder *builder, fragma_node *x,
                                      struct pattern pattern, struct border border,
                                      double tolerance, fragma_type output)
{
    struct cascade cascade = {1, {{pattern, border}}};
    struct pattern lines[FRAGMA_MAX_RANK];
    int64_t taps = 0, line_taps = 0;
    if (!pattern.weights)
        return x;
    (void)pattern_total(&pattern, &taps);
    const int count = taps > PASS_TAPS ? pattern_separate(builder, &pattern, tolerance, lines) : 0;
    struct cascade separated = {count};
    for (int i = 0; i < count; i++) {
        separated.links[i] = (struct link){lines[i], border};
        border.value *= pattern_total(&lines[i], &line_taps);
    }
    const bool separates = count > 1 && line_taps + (count - 1) * (int64_t)PASS_TAPS < taps &&
                           (border.extension != EXTEND_CONSTANT || isfinite(border.value));
    cascade_free(separates ? &cascade : &separated);
    if (taps && x->spec.dims.rank)
        return build_cascade(builder, x, separates ? &separated : &cascade, output);
    const double weight = taps ? pattern.weights[0] : 0;
    const struct range range = {fmin(weight * x->range.low, weight * x->range.high),
                                fmax(weight * x->range.low, weight * x->range.high)};
    const struct outcome outcome = outcome_for(builder, x, output, range, false);
    fragma_node *real = build_constant(builder, outcome.work, weight);
    real = taps ? build_real_map(builder, &map_multiply, outcome.work, NODES(x, real))
                : build_broadcast(builder, real, &x->spec.dims);
    cascade_free(&cascade);
    return build_outcome(builder, real, x, &outcome);
}

static fragma_node *correlate(struct call *call)
{
    enum { INPUT, WEIGHTS, AXIS, AXES = 6 };
    struct builder *builder = call->builder;
    const int shift = call->function->variant & ONE_AXIS;
    fragma_node *x = argument_array(call, INPUT);
    const struct dims dims = x->spec.dims;
    int axes[FRAGMA_MAX_RANK] = {shift ? argument_axis(call, AXIS, dims.rank) : 0};
    const int count = shift ? 1 : argument_axes(call, AXES, dims.rank, axes);
    const fragma_type output = argument_output(call, 2 + shift);
    const struct border border = item_border(call, 3 + shift, 0, 1);
    const struct weights_desc desc = {
        WEIGHTS, 5 + shift, dims.rank, axes, count, call->function->variant & FLIPS, shift};
    fragma_type type;
    const struct pattern pattern =
        pattern_fold(builder, argument_pattern(call, &desc, &type), &dims, border.extension);
    /* An outer product that was rounded to f32 still counts as one, in work of that precision. */
    const bool single =
        type_is_float(type) && outcome_for(builder, x, output, x->range, false).work == FRAGMA_F32;
    return build_correlation(builder, x, pattern, border, single ? 0x1p-21 : 0x1p-49, output);
}

static double three_weights(const void *data, int64_t first, int64_t step, int64_t count)
{
    double total = 0;
    for (int64_t i = 0; i < count; i++)
        total += ((const double *)data)[first + i * step + 1];
    return total;
}

static struct link three_taps(struct call *call, const struct dims *dims, int axis, int mode,
                              int index, int count, const double weights[3])
{
    const struct border border = item_border(call, mode, index, count);
    return (struct link){pattern_line(call->builder, dims, axis, border.extension,
                                      (struct offsets){-1, 1}, three_weights, weights),
                         border};
}

/* The variant is the middle weight of the smoothing. */
static fragma_node *edge_filter(struct call *call)
{
    enum { INPUT, AXIS, OUTPUT, MODE };
    fragma_node *x = argument_array(call, INPUT);
    const struct dims *dims = &x->spec.dims;
    const int along = argument_axis(call, AXIS, dims->rank);
    const double slope[] = {-1, 0, 1}, smooth[] = {1, call->function->variant, 1};
    struct cascade cascade = {0};
    if (!call->builder->status)
        cascade.links[cascade.count++] =
            three_taps(call, dims, along, MODE, along, dims->rank, slope);
    for (int axis = 0; axis < dims->rank && !call->builder->status; axis++)
        if (axis != along)
            cascade.links[cascade.count++] =
                three_taps(call, dims, axis, MODE, axis, dims->rank, smooth);
    return build_cascade(call->builder, x, &cascade, argument_output(call, OUTPUT));
}

static struct pattern laplace_pattern(struct builder *builder, int rank, const int *axes, int count)
{
    struct dims dims = {rank, {1, 1, 1, 1, 1, 1, 1, 1}};
    int64_t first[FRAGMA_MAX_RANK] = {0};
    for (int i = 0; i < count; i++) {
        dims.sides[axes[i]] = 3;
        first[axes[i]] = -1;
    }
    const struct pattern pattern = pattern_create(builder, &dims, first);
    const int64_t middle = dims_count(&dims) / 2;
    for (int i = 0; i < count && pattern.weights; i++) {
        const int64_t stride = dims_product(&dims, axes[i] + 1, rank);
        pattern.weights[middle - stride] = pattern.weights[middle + stride] = 1;
    }
    if (pattern.weights)
        pattern.weights[middle] = count ? -2 * count : 1;
    return pattern;
}

/* One pattern serves where all axes have one mode. */
static fragma_node *laplace(struct call *call)
{
    enum { INPUT, OUTPUT, MODE, CVAL, AXES };
    struct builder *builder = call->builder;
    fragma_node *x = argument_array(call, INPUT), *total = NULL;
    const struct dims dims = x->spec.dims;
    int axes[FRAGMA_MAX_RANK];
    const int count = argument_axes(call, AXES, dims.rank, axes);
    const fragma_type output = argument_output(call, OUTPUT);
    const bool apart = call->parameters[MODE].value.kind == FRAGMA_ARGUMENT_LIST && count;
    struct range range = x->range;
    for (int i = 0; i < count; i++)
        range = range_with_border(range, item_border(call, MODE, i, count));
    const double bound = 2 * count * (range.high - range.low);
    const struct outcome outcome = outcome_for(builder, x, output, (struct range){-bound, bound},
                                               !type_is_float(x->spec.type));
    for (int i = 0; i < (apart ? count : 1); i++) {
        const struct border border = item_border(call, MODE, i, MAX(count, 1));
        const struct pattern pattern =
            laplace_pattern(builder, dims.rank, axes + i, apart ? 1 : count);
        fragma_node *term =
            build_correlation(builder, x, pattern_fold(builder, pattern, &dims, border.extension),
                              border, 0, outcome.work);
        total = total ? build_function(builder, "add", NODES(total, term)) : term;
    }
    return build_outcome(builder, total, x, &outcome);
}

#define BORDER "output=None, mode='reflect', cval=0.0"
#define REACH "truncate=4.0, radius=None"

static const struct function functions[] = {
    {"correlate", "", "input, weights, " BORDER ", origin=0, axes=None",
     "The sum of each element's neighbours times the weights.", correlate},
    {"convolve", "", "input, weights, " BORDER ", origin=0, axes=None",
     "The same with the weights reversed.", correlate, NULL, FLIPS},
    {"correlate1d", "", "input, weights, axis=-1, " BORDER ", origin=0",
     "correlate along one axis.", correlate, NULL, ONE_AXIS},
    {"convolve1d", "", "input, weights, axis=-1, " BORDER ", origin=0", "convolve along one axis.",
     correlate, NULL, ONE_AXIS | FLIPS},
    {"gaussian_filter", "", "input, sigma, order=0, " BORDER ", " REACH ", axes=None",
     "Smooths with a Gaussian or, by order, its derivatives.", gaussian_filter},
    {"gaussian_filter1d", "", "input, sigma, axis=-1, order=0, " BORDER ", " REACH,
     "The same along one axis.", gaussian_filter, NULL, ONE_AXIS},
    {"gaussian_gradient_magnitude", "", "input, sigma, " BORDER ", " REACH ", axes=None",
     "The length of the gradient, by Gaussian derivatives.", gaussian_derivatives, NULL, 1},
    {"gaussian_laplace", "", "input, sigma, " BORDER ", " REACH ", axes=None",
     "The sum of the second Gaussian derivatives.", gaussian_derivatives, NULL, 2},
    {"sobel", "", "input, axis=-1, " BORDER,
     "The difference along an axis, smoothed by (1, 2, 1) along the others.", edge_filter, NULL, 2},
    {"prewitt", "", "input, axis=-1, " BORDER, "The same, smoothed by (1, 1, 1).", edge_filter,
     NULL, 1},
    {"laplace", "", "input, " BORDER ", axes=None", "The sum of the second differences.", laplace}};

const struct family filters_family = {"Linear filters", functions, COUNT_OF(functions)};
