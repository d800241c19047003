#include "graph/filters/pattern.h"

#include "base/numbers.h"
#include "base/status.h"

#include <math.h>
#include <stdlib.h>

int64_t extension_period(enum extension extension, int64_t length)
{
    if (extension == EXTEND_MIRROR)
        return MAX(2 * length - 2, 1);
    return extension == EXTEND_REFLECT ? 2 * length : extension == EXTEND_WRAP ? length : 0;
}

struct offsets extension_reach(enum extension extension, int64_t length)
{
    const int64_t period = extension_period(extension, length);
    const int64_t farthest = length - (extension == EXTEND_NEAREST);
    return period ? (struct offsets){-(period / 2), period - 1 - period / 2}
                  : (struct offsets){-farthest, farthest};
}

static int64_t remainder_of(int64_t number, int64_t period)
{
    return (number % period + period) % period;
}

static int64_t fold_offset(enum extension extension, int64_t length, int64_t offset)
{
    const int64_t period = extension_period(extension, length);
    const struct offsets reach = extension_reach(extension, length);
    return period ? reach.low + remainder_of(offset - reach.low, period)
                  : CLAMP(offset, reach.low, reach.high);
}

static struct offsets fold_offsets(enum extension extension, int64_t length, struct offsets offsets)
{
    const struct offsets reach = extension_reach(extension, length);
    if (extension_period(extension, length) &&
        (offsets.low < reach.low || offsets.high > reach.high))
        return reach;
    return (struct offsets){fold_offset(extension, length, offsets.low),
                            fold_offset(extension, length, offsets.high)};
}

struct pattern pattern_create(struct builder *builder, const struct dims *dims,
                              const int64_t *first)
{
    struct pattern pattern = {*dims};
    double count = 1;
    for (int axis = 0; axis < dims->rank; axis++) {
        pattern.first[axis] = first[axis];
        count *= (double)dims->sides[axis];
    }
    if (count > 0x1p28)
        build_fail(builder, "a window of the shape %s is too large", dims_name(dims).text);
    if (builder->status)
        return pattern;
    pattern.weights = malloc((size_t)(count + 1) * sizeof *pattern.weights);
    build_check(builder, pattern.weights ? FRAGMA_OK : FAIL_MEMORY());
    for (int64_t i = 0; pattern.weights && i < (int64_t)count; i++)
        pattern.weights[i] = NAN;
    return pattern;
}

void pattern_locate(const struct pattern *pattern, int64_t index, int64_t *coordinates)
{
    for (int axis = pattern->dims.rank; axis-- > 0; index /= pattern->dims.sides[axis])
        coordinates[axis] = index % pattern->dims.sides[axis];
}

struct pattern pattern_fold(struct builder *builder, struct pattern pattern,
                            const struct dims *array, enum extension extension)
{
    struct dims dims = pattern.dims;
    int64_t first[FRAGMA_MAX_RANK] = {0}, at[FRAGMA_MAX_RANK];
    for (int axis = 0; axis < dims.rank; axis++) {
        const struct offsets own = {pattern.first[axis],
                                    pattern.first[axis] + dims.sides[axis] - 1};
        const struct offsets folded = fold_offsets(extension, MAX(array->sides[axis], 1), own);
        first[axis] = folded.low;
        dims.sides[axis] = folded.high - folded.low + 1;
    }
    const struct pattern folded = pattern_create(builder, &dims, first);
    for (int64_t i = 0; pattern.weights && folded.weights && i < dims_count(&pattern.dims); i++) {
        int64_t index = 0;
        pattern_locate(&pattern, i, at);
        for (int axis = 0; axis < dims.rank; axis++)
            index =
                index * dims.sides[axis] - first[axis] +
                fold_offset(extension, MAX(array->sides[axis], 1), pattern.first[axis] + at[axis]);
        double *sum = &folded.weights[index];
        if (!isnan(pattern.weights[i]))
            *sum = pattern.weights[i] + (isnan(*sum) ? 0 : *sum);
    }
    free(pattern.weights);
    return folded;
}

static struct pattern empty_line(struct builder *builder, int rank, int axis, int64_t low,
                                 int64_t count)
{
    struct dims dims = {rank, {1, 1, 1, 1, 1, 1, 1, 1}};
    int64_t first[FRAGMA_MAX_RANK] = {0};
    dims.sides[axis] = count;
    first[axis] = low;
    return pattern_create(builder, &dims, first);
}

struct pattern pattern_line(struct builder *builder, const struct dims *array, int axis,
                            enum extension extension, struct offsets offsets, weight_total total,
                            const void *data)
{
    const int64_t length = MAX(array->sides[axis], 1), period = extension_period(extension, length);
    const struct offsets folded = fold_offsets(extension, length, offsets);
    const struct pattern line =
        empty_line(builder, array->rank, axis, folded.low, folded.high - folded.low + 1);
    for (int64_t offset = folded.low; line.weights && offset <= folded.high; offset++) {
        int64_t first = offset == folded.low ? offsets.low : offset;
        int64_t last = offset == folded.high ? offsets.high : offset;
        if (period) {
            first = offsets.low + remainder_of(offset - offsets.low, period);
            last = offsets.high;
        }
        const int64_t step = MAX(period, 1), count = (last - first) / step + 1;
        if (first <= last)
            line.weights[offset - folded.low] =
                total ? total(data, first, step, count) : (double)count;
    }
    return line;
}

struct pattern pattern_product(struct builder *builder, struct pattern *lines, int count, int rank)
{
    struct dims dims = {rank, {1, 1, 1, 1, 1, 1, 1, 1}};
    int64_t first[FRAGMA_MAX_RANK] = {0}, at[FRAGMA_MAX_RANK];
    for (int j = 0; j < count; j++)
        for (int axis = 0; axis < rank; axis++) {
            dims.sides[axis] *= lines[j].dims.sides[axis];
            first[axis] += lines[j].first[axis];
        }
    const struct pattern product = pattern_create(builder, &dims, first);
    for (int64_t i = 0; product.weights && i < dims_count(&dims); i++) {
        pattern_locate(&product, i, at);
        product.weights[i] = 1;
        for (int j = 0; j < count; j++) {
            int64_t index = 0;
            for (int axis = 0; axis < rank; axis++)
                index += lines[j].dims.sides[axis] > 1 ? at[axis] : 0;
            product.weights[i] *= lines[j].weights[index];
        }
    }
    for (int j = 0; j < count; j++)
        free(lines[j].weights);
    return product;
}

static double weight_or_zero(double weight)
{
    return isnan(weight) ? 0 : weight;
}

/* What leaves a line of whole numbers whole and small, so that sums of integers stay exact. 0 for
 * any other line. */
static double common_divisor(const struct pattern *line)
{
    double divisor = 0;
    for (int64_t i = 0; line->weights && i < dims_count(&line->dims); i++) {
        double rest = fabs(weight_or_zero(line->weights[i]));
        if (rest != floor(rest))
            return 0;
        while (rest > 0) {
            const double next = fmod(divisor, rest);
            divisor = rest;
            rest = next;
        }
    }
    return divisor;
}

static bool is_product(const struct pattern *pattern, const struct pattern *lines, const int *axes,
                       int count, double tolerance)
{
    for (int64_t i = 0; i < dims_count(&pattern->dims); i++) {
        int64_t at[FRAGMA_MAX_RANK];
        double product = 1;
        pattern_locate(pattern, i, at);
        for (int j = 0; j < count; j++)
            product *= weight_or_zero(lines[j].weights[at[axes[j]]]);
        if (!(fabs(product - weight_or_zero(pattern->weights[i])) <= tolerance * fabs(product)))
            return false;
    }
    return true;
}

/* The lines run through the largest weight. All but the last are scaled down. */
int pattern_separate(struct builder *builder, const struct pattern *pattern, double tolerance,
                     struct pattern lines[FRAGMA_MAX_RANK])
{
    const struct dims *dims = &pattern->dims;
    int64_t pivot = 0, at[FRAGMA_MAX_RANK];
    for (int64_t i = 0; i < dims_count(dims); i++)
        if (fabs(pattern->weights[i]) > fabs(weight_or_zero(pattern->weights[pivot])))
            pivot = i;
    pattern_locate(pattern, pivot, at);
    int axes[FRAGMA_MAX_RANK], count = 0;
    for (int axis = 0; axis < dims->rank; axis++) {
        if (dims->sides[axis] == 1 && !pattern->first[axis])
            continue;
        axes[count] = axis;
        lines[count] =
            empty_line(builder, dims->rank, axis, pattern->first[axis], dims->sides[axis]);
        const int64_t stride = dims_product(dims, axis + 1, dims->rank);
        for (int64_t i = 0; lines[count].weights && i < dims->sides[axis]; i++)
            lines[count].weights[i] = pattern->weights[pivot + (i - at[axis]) * stride];
        count++;
    }
    double taken = 1;
    for (int j = 0; j < count && !builder->status; j++) {
        const double whole = common_divisor(&lines[j]);
        const double divisor = j == count - 1 ? taken : whole > 0 ? whole : pattern->weights[pivot];
        for (int64_t i = 0; lines[j].weights && i < dims->sides[axes[j]]; i++)
            lines[j].weights[i] /= divisor;
        taken *= pattern->weights[pivot] / divisor;
    }
    if (!builder->status && is_product(pattern, lines, axes, count, tolerance))
        return count;
    while (count > 0)
        free(lines[--count].weights);
    return 0;
}
