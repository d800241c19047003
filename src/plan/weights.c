#include "plan/weights.h"

#include "base/numbers.h"

#include <math.h>

static double box(double x)
{
    return x > -0.5 && x <= 0.5;
}

static double triangle(double x)
{
    return 1 - x;
}

/* Mitchell and Netravali's family. */
static double cubic(double x, double b, double c)
{
    if (x < 1)
        return (((12 - 9 * b - 6 * c) * x + 12 * b + 6 * c - 18) * x * x + 6 - 2 * b) / 6;
    return (2 - x) * (2 - x) * (b * (2 - x) / 6 + c * (1 - x));
}

static double catmull_rom(double x)
{
    return cubic(x, 0, 0.5);
}

static double mitchell(double x)
{
    return cubic(x, 1.0 / 3, 1.0 / 3);
}

static double spline36(double x)
{
    const double t = x - floor(x);
    if (x < 1)
        return ((247 * t - 453) * t - 3) * t / 209 + 1;
    const double lobe = ((19 * t - 45) * t + 26) * t / 209;
    return x < 2 ? -6 * lobe : lobe;
}

static double lanczos3(double x)
{
    const double angle = x * 3.14159265358979323846;
    return x < 1e-9 ? 1 : 3 * sin(angle) * sin(angle / 3) / (angle * angle);
}

static const struct filter {
    const char *name;
    double support;
    double (*at)(double distance); /* From 0 to the support; signed for the box. */
} filters[] = {
    [FRAGMA_FILTER_NEAREST] = {"nearest", 0, NULL},
    [FRAGMA_FILTER_BOX] = {"box", 0.5, box},
    [FRAGMA_FILTER_BILINEAR] = {"bilinear", 1, triangle},
    [FRAGMA_FILTER_BICUBIC] = {"bicubic", 2, catmull_rom},
    [FRAGMA_FILTER_MITCHELL] = {"mitchell", 2, mitchell},
    [FRAGMA_FILTER_SPLINE36] = {"spline36", 3, spline36},
    [FRAGMA_FILTER_LANCZOS3] = {"lanczos3", 3, lanczos3},
};

const char *fragma_filter_name(fragma_filter filter)
{
    return (size_t)filter < COUNT_OF(filters) ? filters[filter].name : NULL;
}

bool axis_is_unchanged(const struct axis *axis)
{
    return axis->start == 0 && axis->length == axis->inputs && axis->inputs == axis->outputs;
}

struct axis axis_create(int inputs, int outputs, double start, double length, fragma_filter filter)
{
    struct axis axis = {start, length, inputs, outputs, filter ? filter : FRAGMA_FILTER_LANCZOS3};
    if (axis_is_unchanged(&axis))
        axis.filter = FRAGMA_FILTER_NEAREST;
    return axis;
}

/* A filter widens when it shrinks. */
static double stretch(const struct axis *axis)
{
    return MAX(axis_ratio(axis), 1);
}

/* A centre beyond an edge stays just within it, where the weights that remain still have a sum to
 * divide by. */
static double within(const struct axis *axis, double position)
{
    return CLAMP(position, 0, axis->inputs - 1e-6);
}

/* Here and below, the order of operations is Pillow's: it decides on which side of a box a pixel
 * falls that lies exactly on its edge. */
static double centre(const struct axis *axis, int64_t output)
{
    return within(axis, axis->start + ((double)output + 0.5) * axis_ratio(axis));
}

struct range axis_window(const struct axis *axis, int64_t output)
{
    if (axis->filter == FRAGMA_FILTER_NEAREST) {
        /* Dividing last is exact for a centre between two pixels, so that it takes the later. */
        const double offset = ((double)output + 0.5) * axis->length / axis->outputs;
        const int64_t nearest = (int64_t)within(axis, axis->start + offset);
        return (struct range){nearest, nearest + 1};
    }
    const double middle = centre(axis, output);
    const double reach = filters[axis->filter].support * stretch(axis);
    return (struct range){(int64_t)floor(middle - reach + 0.5),
                          (int64_t)floor(middle + reach + 0.5)};
}

struct range axis_reads(const struct axis *axis, int64_t output)
{
    struct range window = axis_window(axis, output);
    if (filters[axis->filter].support >= 1) {
        const double middle = centre(axis, output);
        const double reach = filters[axis->filter].support * stretch(axis) - 1e-9;
        window.first += middle - ((double)window.first + 0.5) > reach;
        window.end -= (double)window.end - 0.5 - middle > reach;
    }
    return (struct range){MAX(window.first, 0), MIN(window.end, axis->inputs)};
}

struct range axis_used(const struct axis *axis)
{
    return (struct range){MAX(axis_window(axis, 0).first, 0),
                          MIN(axis_window(axis, axis->outputs - 1).end, axis->inputs)};
}

double axis_taps(const struct axis *axis)
{
    return 2 * filters[axis->filter].support * stretch(axis) + 1;
}

double axis_weight(const struct axis *axis, int64_t output, int64_t input)
{
    if (axis->filter == FRAGMA_FILTER_NEAREST)
        return 1;
    const double x = ((double)input - centre(axis, output) + 0.5) * (1 / stretch(axis));
    const double weight = filters[axis->filter].at(axis->filter == FRAGMA_FILTER_BOX ? x : fabs(x));
    /* Where a filter crosses zero the weight must be exactly that, or it would let a NaN in. */
    return fabs(weight) < 1e-13 ? 0 : weight;
}

double axis_total_weight(const struct axis *axis, int64_t output)
{
    const struct range window = axis_window(axis, output);
    double total = 0;
    for (int64_t input = MAX(window.first, 0); input < MIN(window.end, axis->inputs); input++)
        total += axis_weight(axis, output, input);
    return total;
}

void axis_weights(const struct axis *axis, int64_t output, struct range inputs, float *weights)
{
    const double total = axis_total_weight(axis, output);
    for (int64_t input = inputs.first; input < inputs.end; input++)
        weights[input - inputs.first] = (float)(axis_weight(axis, output, input) / total);
}
