#include "reference/toolbox.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>

/* The lines of an array in one direction, for each channel. */
struct direction {
    int length, stride;
};

static int count_of(struct shape shape)
{
    return shape.width * shape.height * shape.channels;
}

static double *doubles(int count)
{
    double *values = calloc((size_t)count, sizeof *values);
    if (!values)
        abort();
    return values;
}

static struct direction along_rows(struct shape shape)
{
    return (struct direction){shape.width, shape.channels};
}

static struct direction down_columns(struct shape shape)
{
    return (struct direction){shape.height, shape.width * shape.channels};
}

static double *scan_lines(const double *values, int count, struct direction line, bool exclusive)
{
    double *sums = doubles(count);
    for (int i = 0; i < count; i++) {
        if (i / line.stride % line.length > 0)
            sums[i] = sums[i - line.stride] + values[exclusive ? i - line.stride : i];
        else
            sums[i] = exclusive ? 0 : values[i];
    }
    return sums;
}

double *reference_scan(const double *values, struct shape shape, fragma_scan_axis axis,
                       bool exclusive)
{
    const struct direction flat = {shape.width * shape.height, shape.channels};
    const struct direction first = axis == FRAGMA_SCAN_FLAT ? flat
                                   : axis == FRAGMA_SCAN_Y  ? down_columns(shape)
                                                            : along_rows(shape);
    double *sums = scan_lines(values, count_of(shape), first, exclusive);
    if (axis != FRAGMA_SCAN_XY)
        return sums;
    double *table = scan_lines(sums, count_of(shape), down_columns(shape), exclusive);
    free(sums);
    return table;
}

/* How many of the positions from `low` to `high` repeat this element of a line. */
static double times_covered(int position, int length, double low, double high)
{
    const double from = position == 0 ? low : fmax(low, position);
    const double to = position == length - 1 ? high : fmin(high, position);
    return to - from + 1;
}

static double *window_lines(const double *values, int count, struct direction line,
                            fragma_window_op op, int size)
{
    double *results = doubles(count);
    for (int i = 0; i < count; i++) {
        const int own = i / line.stride % line.length, low = own - size / 2;
        const double high = (double)low + size - 1;
        double result = op == FRAGMA_WINDOW_MEAN ? 0 : values[i];
        for (int at = MAX(low, 0); at <= high && at < line.length; at++) {
            const double value = values[i + (at - own) * line.stride];
            if (op == FRAGMA_WINDOW_MEAN)
                result += value * times_covered(at, line.length, low, high);
            else if (isnan(value) || (op == FRAGMA_WINDOW_MIN ? value < result : value > result))
                result = value;
        }
        results[i] = op == FRAGMA_WINDOW_MEAN ? result / size : result;
    }
    return results;
}

double *reference_window(const double *values, struct shape shape, fragma_window_op op, int width,
                         int height)
{
    double *rows = window_lines(values, count_of(shape), along_rows(shape), op, width);
    double *result = window_lines(rows, count_of(shape), down_columns(shape), op, height);
    free(rows);
    return result;
}

double *reference_histogram(const double *values, struct shape shape, const double *edges, int bins)
{
    double *counts = doubles(bins * shape.channels);
    for (int i = 0; i < count_of(shape); i++) {
        if (!(values[i] >= edges[0] && values[i] <= edges[bins]))
            continue;
        int bin = bins - 1;
        while (values[i] < edges[bin])
            bin--;
        counts[bin * shape.channels + i % shape.channels]++;
    }
    return counts;
}

static double window_ssim(const double *a, const double *b, struct shape shape, struct rect window,
                          double peak)
{
    const int count = window.width * window.height;
    double mean_a = 0, mean_b = 0, variances = 0, covariance = 0;
    for (int sweep = 0; sweep < 2; sweep++)
        for (int i = 0; i < count; i++) {
            const int x = window.x + i % window.width, y = window.y + i / window.width;
            const int at = (y * shape.width + x) * shape.channels;
            if (sweep == 0) {
                mean_a += a[at] / count;
                mean_b += b[at] / count;
            } else {
                variances += (pow(a[at] - mean_a, 2) + pow(b[at] - mean_b, 2)) / MAX(count - 1, 1);
                covariance += (a[at] - mean_a) * (b[at] - mean_b) / MAX(count - 1, 1);
            }
        }
    const double c1 = pow(0.01 * peak, 2), c2 = pow(0.03 * peak, 2);
    return (2 * mean_a * mean_b + c1) * (2 * covariance + c2) /
           ((mean_a * mean_a + mean_b * mean_b + c1) * (variances + c2));
}

double reference_ssim(const double *a, const double *b, struct shape shape, double peak)
{
    struct rect window = {0, 0, MIN(shape.width, 7), MIN(shape.height, 7)};
    double sum = 0;
    int count = 0;
    for (window.y = 0; window.y + window.height <= shape.height; window.y++)
        for (window.x = 0; window.x + window.width <= shape.width; window.x++)
            for (int channel = 0; channel < shape.channels; channel++, count++)
                sum += window_ssim(a + channel, b + channel, shape, window, peak);
    return sum / count;
}
