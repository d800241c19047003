#include "reference/resize.h"

#include "support/testing.h"

#include <math.h>
#include <stdlib.h>

static double sinc(double x)
{
    const double angle = x * acos(-1);
    return x == 0 ? 1 : sin(angle) / angle;
}

static double cubic(double x, double b, double c)
{
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * pow(x, 3) + (-18 + 12 * b + 6 * c) * x * x + 6 - 2 * b) / 6;
    if (x < 2)
        return ((-b - 6 * c) * pow(x, 3) + (6 * b + 30 * c) * x * x + (-12 * b - 48 * c) * x +
                8 * b + 24 * c) /
               6;
    return 0;
}

static double spline36(double x)
{
    static const double pieces[3][4] = {{13.0 / 11, -453.0 / 209, -3.0 / 209, 1},
                                        {-6.0 / 11, 270.0 / 209, -156.0 / 209, 0},
                                        {1.0 / 11, -45.0 / 209, 26.0 / 209, 0}};
    if (x >= 3)
        return 0;
    const double *piece = pieces[(int)x];
    const double t = x - floor(x);
    return piece[0] * pow(t, 3) + piece[1] * t * t + piece[2] * t + piece[3];
}

static double kernel(fragma_filter filter, double x)
{
    switch (filter) {
    case FRAGMA_FILTER_BOX:
        return x > -0.5 && x <= 0.5;
    case FRAGMA_FILTER_BILINEAR:
        return fmax(1 - fabs(x), 0);
    case FRAGMA_FILTER_BICUBIC:
        return cubic(fabs(x), 0, 0.5);
    case FRAGMA_FILTER_MITCHELL:
        return cubic(fabs(x), 1.0 / 3, 1.0 / 3);
    case FRAGMA_FILTER_SPLINE36:
        return spline36(fabs(x));
    default:
        return fabs(x) < 3 ? sinc(x) * sinc(x / 3) : 0;
    }
}

struct side {
    int inputs, outputs;
    double start, length;
    fragma_filter filter;
};

static bool is_copied(const struct side *side)
{
    return side->filter == FRAGMA_FILTER_NEAREST ||
           (side->inputs == side->outputs && side->start == 0 && side->length == side->inputs);
}

/* Writes one output of `run` neighbouring lines, whose inputs lie `run` values apart. */
static void filter_lines(const struct side *side, int output, const double *from, size_t run,
                         double *to)
{
    const double scale = side->length / side->outputs, stretch = fmax(scale, 1);
    const double offset =
        is_copied(side) ? (output + 0.5) * side->length / side->outputs : (output + 0.5) * scale;
    const double centre = fmin(fmax(side->start + offset, 0), side->inputs - 1e-6);
    const double reach = (side->filter == FRAGMA_FILTER_BOX ? 0.5 : 3) * stretch;
    const int first = (int)(is_copied(side) ? centre : fmax(centre - reach + 0.5, 0));
    const int end = is_copied(side) ? first + 1 : (int)fmin(centre + reach + 0.5, side->inputs);
    double total = 0;
    for (int input = first; input < end; input++) {
        const double x = (input - centre + 0.5) * (1 / stretch);
        const double weight = is_copied(side) ? 1 : kernel(side->filter, x);
        total += weight;
        for (size_t i = 0; i < run && fabs(weight) > 1e-13; i++)
            to[i] += weight * from[(size_t)input * run + i];
    }
    for (size_t i = 0; i < run; i++)
        to[i] /= total;
}

/* Filters the middle axis of [blocks][inputs][run], and frees `values`. */
static double *filter_side(double *values, size_t blocks, const struct side *side, size_t run)
{
    double *result = calloc(blocks * (size_t)side->outputs * run, sizeof *result);
    assert_non_null(result);
    for (size_t block = 0; block < blocks; block++)
        for (int output = 0; output < side->outputs; output++)
            filter_lines(side, output, values + block * (size_t)side->inputs * run, run,
                         result + (block * (size_t)side->outputs + (size_t)output) * run);
    free(values);
    return result;
}

double reference_srgb_to_linear(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

double reference_linear_to_srgb(double value)
{
    return value <= 0.0031308 ? value * 12.92 : 1.055 * pow(value, 1 / 2.4) - 0.055;
}

struct light {
    int channels;
    double unit;
    bool has_alpha, divide, multiply;
    double (*curve)(double);
};

static void change_light(double *values, size_t pixels, struct light light)
{
    for (double *pixel = values; pixel < values + pixels * (size_t)light.channels;
         pixel += light.channels) {
        const double alpha = light.has_alpha ? pixel[light.channels - 1] / light.unit : 1;
        for (int i = 0; i < light.channels - light.has_alpha; i++) {
            if (light.divide)
                pixel[i] = alpha <= 0 ? 0 : pixel[i] / alpha;
            if (light.curve)
                pixel[i] = light.curve(pixel[i] / light.unit) * light.unit;
            if (light.multiply)
                pixel[i] *= alpha;
        }
    }
}

double *reference_resize(const double *values, struct shape shape, fragma_alpha alpha,
                         const fragma_resize_desc *desc)
{
    const struct side across = {
        shape.width, desc->width, desc->source_x,
        desc->source_width > 0 ? desc->source_width : shape.width - desc->source_x, desc->filter};
    const struct side down = {shape.height, desc->height, desc->source_y,
                              desc->source_height > 0 ? desc->source_height
                                                      : shape.height - desc->source_y,
                              desc->filter};
    const bool copied = is_copied(&across) && is_copied(&down);
    const bool linear = desc->linear && !copied;
    const bool straight = alpha == FRAGMA_ALPHA_STRAIGHT && !copied;
    const bool premultiplied = alpha == FRAGMA_ALPHA_PREMULTIPLIED && linear;
    const double unit = shape.type == FRAGMA_U8 ? 255 : shape.type == FRAGMA_U16 ? 65535 : 1;
    const size_t channels = (size_t)shape.channels;
    const size_t pixels = (size_t)shape.width * (size_t)shape.height;

    double *work = malloc(pixels * channels * sizeof *work);
    assert_non_null(work);
    for (size_t i = 0; i < pixels * channels; i++)
        work[i] = values[i];
    change_light(work, pixels,
                 (struct light){shape.channels, unit, alpha != 0, premultiplied,
                                straight || premultiplied,
                                linear ? reference_srgb_to_linear : NULL});
    work = filter_side(work, (size_t)shape.height, &across, channels);
    work = filter_side(work, 1, &down, (size_t)desc->width * channels);
    change_light(work, (size_t)desc->width * (size_t)desc->height,
                 (struct light){shape.channels, unit, alpha != 0, straight || premultiplied,
                                premultiplied, linear ? reference_linear_to_srgb : NULL});
    return work;
}
