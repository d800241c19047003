#include "graph/filters/linear.h"

#include "base/numbers.h"
#include "graph/maps.h"
#include "graph/rules.h"
#include "graph/table.h"
#include "graph/types.h"
#include "graph/views.h"
#include "plan/gaussian.h"

#include <math.h>
#include <stdlib.h>

bool is_narrow_integer(fragma_type type)
{
    return type_is_integer(type) && fragma_type_size(type) <= 2;
}

struct outcome outcome_for(const struct builder *builder, fragma_node *x, fragma_type output,
                           struct range range, bool whole)
{
    const fragma_type given = x->spec.type, real = rules_real_type(builder, &x, 1);
    struct outcome outcome = {.type = output                   ? output
                                      : type_is_integer(given) ? given
                                                               : real,
                              .range = range};
    const bool exact = rules_are_exact(builder);
    const bool single =
        real != FRAGMA_F64 || (!exact && !builder->precision && is_narrow_integer(given));
    const bool outgrows = (whole || !is_narrow_integer(given)) && !type_is_float(outcome.type) &&
                          fmax(-range.low, range.high) > 0x1p24;
    outcome.work = single && (builder->precision || (!outgrows && outcome.type != FRAGMA_F64))
                       ? FRAGMA_F32
                       : FRAGMA_F64;
    double low, high;
    type_bounds(given, &low, &high);
    /* Weights that should add up to 1 seldom quite do. */
    const double slack = 0.4 + 1e-6 * (high - low);
    if (!output && type_is_integer(given) &&
        !(range.low >= low - slack && range.high <= high + slack)) {
        outcome.wraps = !exact;
        outcome.widened = exact;
        outcome.type = exact ? FRAGMA_I64 : given;
    }
    return outcome;
}

fragma_node *build_working(struct builder *builder, fragma_node *x, fragma_type work)
{
    return x->spec.type == work ? x : build_astype(builder, x, work);
}

/* The number of a floating-point type that is nearest to an integer type's bound, within it. */
static fragma_node *build_bound(struct builder *builder, fragma_type real, double bound)
{
    const int digits = real == FRAGMA_F64 ? 53 : 24;
    if (bound > ldexp(1, digits))
        bound = ldexp(1 - ldexp(1, -digits), (int)lround(log2(bound)));
    return build_constant(builder, real, bound);
}

static fragma_node *build_rounded(struct builder *builder, fragma_node *x,
                                  const struct outcome *outcome)
{
    const fragma_type real = x->spec.type;
    x = build_function(builder, "round", &x, 1);
    if (outcome->widened)
        return fmax(-outcome->range.low, outcome->range.high) < 0x1p30
                   ? build_cast(builder, build_cast(builder, x, FRAGMA_I32), FRAGMA_I64)
                   : build_checked_cast(builder, x, FRAGMA_I64);
    if (outcome->wraps)
        return build_cast(builder, build_cast(builder, x, FRAGMA_I64), outcome->type);
    double low, high;
    type_bounds(outcome->type, &low, &high);
    x = build_select(builder, build_test(builder, &map_isnan, &x, 1),
                     build_constant(builder, real, 0), x);
    x = build_map(builder, &map_maximum, real, false, NODES(x, build_bound(builder, real, low)));
    x = build_map(builder, &map_minimum, real, false, NODES(x, build_bound(builder, real, high)));
    return build_cast(builder, x, outcome->type);
}

fragma_node *build_outcome(struct builder *builder, fragma_node *real, const fragma_node *input,
                           const struct outcome *outcome)
{
    const fragma_type type = outcome->type;
    fragma_node *x = type_is_float(type) || real->spec.type == type
                         ? build_cast(builder, real, type)
                         : build_rounded(builder, real, outcome);
    if (x == input || builder->status)
        return x;
    x->precise = type_is_float(type) ? type == FRAGMA_F64 : input->precise;
    x->spec.alpha = dims_equal(&x->spec.dims, &input->spec.dims) && type != FRAGMA_BOOL
                        ? input->spec.alpha
                        : x->spec.alpha;
    if (outcome->widened) {
        const double slack = 1 + 1e-4 * fmax(-outcome->range.low, outcome->range.high);
        x->range = (struct range){fmax(x->range.low, floor(outcome->range.low - slack)),
                                  fmin(x->range.high, ceil(outcome->range.high + slack))};
    }
    return x;
}

struct range range_with_border(struct range range, struct border border)
{
    if (border.extension != EXTEND_CONSTANT)
        return range;
    return isnan(border.value)
               ? (struct range){-INFINITY, INFINITY}
               : (struct range){fmin(range.low, border.value), fmax(range.high, border.value)};
}

static struct range weighted_range(struct range range, const struct link *link)
{
    struct range sum = {0, 0};
    range = range_with_border(range, link->border);
    for (int64_t i = 0; i < dims_count(&link->pattern.dims); i++) {
        const double weight = link->pattern.weights[i];
        if (isnan(weight) || weight == 0)
            continue;
        sum.low += weight * (weight > 0 ? range.low : range.high);
        sum.high += weight * (weight > 0 ? range.high : range.low);
    }
    return sum;
}

struct range cascade_range(const struct builder *builder, const fragma_node *x,
                           const struct cascade *cascade)
{
    struct range range = x->range;
    for (int i = 0; i < cascade->count && !builder->status; i++)
        range = weighted_range(range, &cascade->links[i]);
    return range;
}

static bool has_whole_weights(const struct cascade *cascade)
{
    for (const struct link *link = cascade->links; link < cascade->links + cascade->count; link++)
        for (int64_t i = 0; link->pattern.weights && i < dims_count(&link->pattern.dims); i++)
            if (link->pattern.weights[i] > floor(link->pattern.weights[i]))
                return false;
    return true;
}

void cascade_free(struct cascade *cascade)
{
    while (cascade->count > 0)
        free(cascade->links[--cascade->count].pattern.weights);
}

/* Whether a stencil can read the array as it is. */
static bool reads_directly(const fragma_node *x, const struct outcome *outcome,
                           struct border border)
{
    double low, high;
    type_bounds(x->spec.type, &low, &high);
    return outcome->work == FRAGMA_F32 && is_narrow_integer(x->spec.type) &&
           (border.extension != EXTEND_CONSTANT ||
            (border.value == floor(border.value) && border.value >= low && border.value <= high));
}

/* The last axis that a pattern extends along. */
static int last_axis(const struct pattern *pattern)
{
    int last = pattern->dims.rank - 1;
    while (last > 0 && pattern->dims.sides[last] == 1)
        last--;
    return last;
}

static bool runs_along_rows(const struct pattern *pattern, const struct dims *dims)
{
    return dims_product(dims, last_axis(pattern) + 1, dims->rank) <= MOST_CHANNELS;
}

/* NaN unless it is a line without gaps that a stencil can spell out. */
static double line_total(const struct pattern *line)
{
    const int64_t count = dims_count(&line->dims);
    double total =
        count > 1 && count <= MOST_SPELLED_TAPS && count == line->dims.sides[last_axis(line)] ? 0
                                                                                              : NAN;
    for (int64_t i = 0; i < count && !isnan(total); i++)
        total += line->weights[i];
    return total;
}

/* Makes one filter of two lines, where one down columns and one along rows amount to that. */
static bool join_lines(const struct link *first, const struct link *second, const struct dims *dims,
                       struct filter *filter)
{
    const bool in_order = last_axis(&first->pattern) < last_axis(&second->pattern);
    const struct pattern *down = in_order ? &first->pattern : &second->pattern;
    const struct pattern *across = in_order ? &second->pattern : &first->pattern;
    const int axis = last_axis(down);
    const double outside = first->border.value * line_total(&first->pattern);
    if (isnan(line_total(down) + line_total(across)) || axis + 1 != last_axis(across) ||
        !runs_along_rows(across, dims) || first->border.extension != second->border.extension ||
        !filter_is_large(STENCIL_SUM, dims, dims_count(&down->dims) + dims_count(&across->dims)) ||
        (first->border.extension == EXTEND_CONSTANT &&
         !(fabs(outside - second->border.value) <= 1e-9 * fabs(outside))))
        return false;
    filter->pattern = (struct pattern){across->dims};
    filter->pattern.first[axis] = down->first[axis];
    filter->pattern.first[axis + 1] = across->first[axis + 1];
    filter->pattern.dims.sides[axis] = down->dims.sides[axis];
    filter->down = down->weights;
    filter->across = across->weights;
    return true;
}

fragma_node *build_cascade(struct builder *builder, fragma_node *x, struct cascade *cascade,
                           fragma_type output)
{
    fragma_node *input = x;
    const struct range range = cascade_range(builder, x, cascade);
    const bool whole = !type_is_float(x->spec.type) && has_whole_weights(cascade);
    const struct outcome outcome = outcome_for(builder, x, output, range, whole);
    /* Only integers are sure to give no NaN. */
    const bool packs = outcome.work == FRAGMA_F32 && is_narrow_integer(outcome.type) &&
                       !outcome.wraps && type_is_integer(x->spec.type) && isfinite(range.high);
    const int count = node_count(x) ? cascade->count : 0;
    if (count ? !reads_directly(x, &outcome, cascade->links[0].border)
              : x->spec.type != outcome.type)
        x = build_working(builder, x, outcome.work);
    for (int i = 0; i < count && !builder->status; i++) {
        const struct link *link = &cascade->links[i];
        struct filter filter = {STENCIL_SUM, link->pattern, link->border, outcome.work};
        if (i + 2 == count && outcome.work == FRAGMA_F32)
            i += join_lines(link, link + 1, &x->spec.dims, &filter);
        /* A pass down columns that packs its results would share few of its fetches. */
        if (i + 1 == count && packs && runs_along_rows(&filter.pattern, &x->spec.dims))
            filter.type = outcome.type;
        x = build_filter(builder, x, &filter);
        if (!builder->status)
            x->precise = outcome.work == FRAGMA_F64;
    }
    cascade_free(cascade);
    return build_outcome(builder, x, input, &outcome);
}

struct gaussian {
    double sigma, total;
    int order;
};

static double gaussian_weights(const void *data, int64_t first, int64_t step, int64_t count)
{
    const struct gaussian *gaussian = data;
    return gaussian_total(gaussian->sigma, gaussian->order, first, step, count) / gaussian->total;
}

void cascade_add_gaussian(struct builder *builder, struct cascade *cascade,
                          const struct dims *array, int axis, double sigma, int order,
                          double radius, struct border border)
{
    if (builder->status || sigma <= 1e-15)
        return;
    const int64_t reach = (int64_t)fmin(radius, 0x1p60);
    /* No array is long enough to tell a wider curve from this one. */
    sigma = fmin(sigma, 1e30);
    const struct gaussian gaussian = {sigma, gaussian_total(sigma, 0, -reach, 1, 2 * reach + 1),
                                      order};
    cascade->links[cascade->count++] =
        (struct link){pattern_line(builder, array, axis, border.extension,
                                   (struct offsets){-reach, reach}, gaussian_weights, &gaussian),
                      border};
}
