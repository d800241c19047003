#include "io/colour_tags.h"

#include "base/numbers.h"

#include <math.h>
#include <stdio.h>

/* The nits of diffuse white in a picture of high dynamic range, by ITU-R BT.2408. */
#define REFERENCE_WHITE 203.0

/* By their code in ITU-T H.273. */
static const struct chromaticities coded_primaries[] = {
    [1] = {{{0.3127, 0.3290}, {0.640, 0.330}, {0.300, 0.600}, {0.150, 0.060}}},
    [4] = {{{0.310, 0.316}, {0.670, 0.330}, {0.210, 0.710}, {0.140, 0.080}}},
    [5] = {{{0.3127, 0.3290}, {0.640, 0.330}, {0.290, 0.600}, {0.150, 0.060}}},
    [6] = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}},
    [7] = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.310, 0.595}, {0.155, 0.070}}},
    [8] = {{{0.310, 0.316}, {0.681, 0.319}, {0.243, 0.692}, {0.145, 0.049}}},
    [9] = {{{0.3127, 0.3290}, {0.708, 0.292}, {0.170, 0.797}, {0.131, 0.046}}},
    [10] = {{{1.0 / 3, 1.0 / 3}, {1, 0}, {0, 1}, {0, 0}}},
    [11] = {{{0.314, 0.351}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}},
    [12] = {{{0.3127, 0.3290}, {0.680, 0.320}, {0.265, 0.690}, {0.150, 0.060}}},
    [22] = {{{0.3127, 0.3290}, {0.630, 0.340}, {0.295, 0.605}, {0.155, 0.077}}},
};

struct chromaticities tags_chromaticities(const struct colour_tags *tags)
{
    if (tags->coded && tags->primaries != CODE_UNSPECIFIED)
        return coded_primaries[tags->primaries < COUNT_OF(coded_primaries) ? tags->primaries : 0];
    if (!tags->coded && !tags->srgb && tags->chromaticities.xy[0][1] > 0)
        return tags->chromaticities;
    return coded_primaries[PRIMARIES_BT709];
}

bool tags_have_srgb_primaries(const struct colour_tags *tags)
{
    const struct chromaticities own = tags_chromaticities(tags);
    for (int i = 0; i < 8; i++)
        if (!(fabs(own.xy[i / 2][i % 2] - coded_primaries[PRIMARIES_BT709].xy[i / 2][i % 2]) <
              2e-3))
            return false;
    return true;
}

bool tags_have_srgb_curve(const struct colour_tags *tags)
{
    if (tags->coded)
        return tags->full_range &&
               (tags->transfer == TRANSFER_SRGB || tags->transfer == CODE_UNSPECIFIED);
    return tags->srgb || tags->gamma == 0 || fabs(tags->gamma - 1 / 2.2) < 0.005;
}

bool tags_are_high_range(const struct colour_tags *tags)
{
    return tags->coded && (tags->transfer == TRANSFER_PQ || tags->transfer == TRANSFER_HLG);
}

/* Keeps light up to 0.6 of diffuse white as it is, and bends all above into what is left. */
static double tone_map(double light)
{
    const double knee = 0.6, over = (light - knee) / (1 - knee);
    return over <= 0 ? light : knee + (1 - knee) * over / (1 + over);
}

static double pq_nits(double value)
{
    const double power = pow(value, 32.0 / 2523);
    return 1e4 *
           pow(fmax(power - 107.0 / 128, 0) / (2413.0 / 128 - 2392.0 / 128 * power), 8192.0 / 1305);
}

/* Of grey, on a display of 1000 nits. */
static double hlg_nits(double value)
{
    const double scene = value <= 0.5 ? value * value / 3
                                      : (exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return 1000 * pow(scene, 1.2);
}

static double power_with_toe(double value, double knee, double slope, double offset, double power)
{
    return value <= knee ? value / slope : pow((value + offset) / (1 + offset), power);
}

double tags_exact_light(const struct colour_tags *tags, double value)
{
    if (!tags->full_range)
        value = CLAMP((value * 255 - 16) / 219, 0, 1);
    switch (tags->transfer) {
    case 1:
    case 6:
    case 11:
    case 12:
    case 14:
    case 15:
        return power_with_toe(value, 0.081, 4.5, 0.099, 1 / 0.45);
    case CODE_UNSPECIFIED:
    case TRANSFER_SRGB:
        return power_with_toe(value, 0.04045, 12.92, 0.055, 2.4);
    case 4:
        return pow(value, 2.2);
    case 5:
        return pow(value, 2.8);
    case 7:
        return power_with_toe(value, 0.0912, 4, 0.1115, 1 / 0.45);
    case 8:
        return value;
    case TRANSFER_PQ:
        return pq_nits(value) / REFERENCE_WHITE;
    case 17:
        return fmin(pow(value, 2.6) * 52.37 / 48, 1);
    case TRANSFER_HLG:
        return hlg_nits(value) / REFERENCE_WHITE;
    default:
        return NAN;
    }
}

double tags_coded_light(const struct colour_tags *tags, double value)
{
    const double light = tags_exact_light(tags, value);
    return tags_are_high_range(tags) ? tone_map(light) : light;
}

struct tags_name tags_name(const struct colour_tags *tags)
{
    char curve[40] = "", primaries[40] = "";
    if (tags_are_high_range(tags))
        (void)snprintf(curve, sizeof curve, "the %s curve",
                       tags->transfer == TRANSFER_PQ ? "PQ" : "HLG");
    else if (tags->coded && !tags_have_srgb_curve(tags))
        (void)snprintf(curve, sizeof curve, "cICP curve %d%s", tags->transfer,
                       tags->full_range ? "" : " in narrow range");
    else if (!tags_have_srgb_curve(tags))
        (void)snprintf(curve, sizeof curve, "gamma %.5g", tags->gamma);
    if (!tags_have_srgb_primaries(tags))
        (void)snprintf(primaries, sizeof primaries,
                       tags->coded ? "cICP primaries %d" : "chromaticities other than sRGB's",
                       tags->primaries);
    struct tags_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%s%s", curve,
                   *curve && *primaries ? " and " : "", primaries);
    return name;
}
