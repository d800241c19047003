#include "plan/bins.h"

#include <math.h>
#include <string.h>

static double round_to_half(double value)
{
    const int unit = (fabs(value) < 0x1p-14 ? -14 : ilogb(value)) - 10;
    return ldexp(rint(ldexp(value, -unit)), unit);
}

double bins_edge(const struct bins *bins, int index)
{
    /* Two statements, so that no compiler fuses them and rounds otherwise than NumPy. */
    const double offset = index * ((bins->high - bins->low) / bins->count);
    const double edge = index == bins->count ? bins->high : offset + bins->low;
    const double farthest = fmax(fabs(bins->low), fabs(bins->high));
    if (bins->type == FRAGMA_F16 && farthest < 65000)
        return round_to_half(edge);
    if ((bins->type == FRAGMA_F16 || bins->type == FRAGMA_F32) && farthest < 3.4e38)
        return (float)edge;
    return edge;
}

static double key_of_zero(fragma_type type)
{
    return type_in_shader(type) == FRAGMA_I32 ? 0x1p31 : 0;
}

/* The least key of a value that is at or above an edge; with `upper`, the greatest at or below it.
 * An integer's key may lie beyond 32 bits. */
static double key_at(fragma_type type, double edge, bool upper)
{
    if (!type_is_float(type))
        return (upper ? floor(edge) : ceil(edge)) + key_of_zero(type);
    float value = (float)edge;
    if (upper ? value > edge : value < edge)
        value = nextafterf(value, upper ? -INFINITY : INFINITY);
    if (value == 0)
        value = upper ? 0.0F : -0.0F;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return signbit(value) ? ~bits : bits | 0x80000000U;
}

/* How far, in bins, the shader's guess may stray. A key rounds its edge to f32, and the shader
 * rounds the origin and each step. */
static double float_margin(const struct bins *bins, int first, int count, double scale)
{
    const double start = bins_edge(bins, first);
    double margin = 0;
    for (int bin = 0; bin <= count; bin++) {
        const double edge = bins_edge(bins, first + bin);
        const double rounding = (fabs(edge) + fabs(start)) * scale + 4 * count;
        margin = fmax(margin, fabs((edge - start) * scale - bin) + rounding * 0x1p-23);
    }
    return margin;
}

/* Only the integers on either side of an edge matter, and they seldom need any margin. */
static double integer_margin(const struct bins *bins, int first, int count, double zero,
                             double scale, double rounding)
{
    double margin = 0;
    for (int bin = 1; bin < count; bin++) {
        const double place = (ceil(bins_edge(bins, first + bin)) - zero) * scale;
        margin = fmax(margin, fmax(bin - place, place - scale - bin) + rounding);
    }
    return margin;
}

/* Fits the line that guesses a bin. Edges that rounding has moved or merged widen its margin, and
 * numbers that a driver would flush leave it of no use. */
static void fit_guess(const struct bins *bins, int first, int count, struct band *band)
{
    const double scale = bins->count / (bins->high - bins->low), rounding = count * 0x1p-21;
    const bool floats = type_is_float(bins->type);
    /* An integer that lies on an edge is moved just clear of it. */
    const double zero = bins_edge(bins, first) - (floats ? 0 : 1.01 * rounding / scale);
    const double origin = floats ? zero : zero + key_of_zero(bins->type) - band->first_key;
    double margin = count;
    if (scale > 0x1p-100 && scale < 0x1p100 && fabs(origin) < 0x1p120)
        margin = floats ? float_margin(bins, first, count, scale)
                        : integer_margin(bins, first, count, zero, scale, rounding);
    if (margin < count) {
        band->origin = (float)origin;
        band->scale = (float)scale;
    }
    band->margin = (float)fmin(margin, count);
    while (2 * band->first_stride - 1 < fmin(ceil(2.001 * margin), count))
        band->first_stride *= 2;
}

struct band bins_band(const struct bins *bins, int first, int count, uint32_t *thresholds)
{
    const bool at_end = first + count == bins->count;
    const double lowest = fmax(key_at(bins->type, bins_edge(bins, first), false), 0);
    const double end = key_at(bins->type, bins_edge(bins, first + count), at_end);
    const double highest = fmin(at_end ? end : end - 1, UINT32_MAX);
    struct band band = {.first_key = 1, .first_stride = 1};
    memset(thresholds, 0, (size_t)count * sizeof *thresholds);
    if (lowest > highest)
        return band;

    band.first_key = (uint32_t)lowest;
    band.last_key = (uint32_t)highest;
    for (int bin = 0; bin < count; bin++) {
        const double key = key_at(bins->type, bins_edge(bins, first + bin), false);
        if (key > highest)
            break;
        thresholds[bin] = (uint32_t)fmax(key, 0);
        band.last_bin = (uint32_t)bin;
    }
    fit_guess(bins, first, count, &band);
    return band;
}
