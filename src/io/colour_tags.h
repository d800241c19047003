/* What a file says of its colours in place of a profile, as PNG's cICP, sRGB, gAMA and cHRM do. */
#ifndef IO_COLOUR_TAGS_H
#define IO_COLOUR_TAGS_H

#include <stdbool.h>
#include <stdint.h>

/* CIE x and y of white, red, green and blue. All zeros where they are not stated. */
struct chromaticities {
    double xy[4][2];
};

/* Code points of ITU-T H.273. */
enum { PRIMARIES_BT709 = 1, CODE_UNSPECIFIED = 2 };
enum { TRANSFER_POWER = 0, TRANSFER_SRGB = 13, TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

/* Starts as {0}. Each group takes precedence over those after it. */
struct colour_tags {
    bool coded;
    uint8_t primaries, transfer, matrix, full_range;

    bool srgb;
    uint8_t intent;

    double gamma; /* A value is its light to this power. Zero for the sRGB curve. */
    struct chromaticities chromaticities;
};

/* The primaries that the tags come to: sRGB's where they state none, and zeros for unknown codes.
 */
struct chromaticities tags_chromaticities(const struct colour_tags *tags);

/* Whether viewers take the tags for sRGB, as they do a gamma of 1/2.2. */
bool tags_have_srgb_primaries(const struct colour_tags *tags);
bool tags_have_srgb_curve(const struct colour_tags *tags);

bool tags_are_high_range(const struct colour_tags *tags);

/* The light, from 0 to 1, of a value under coded tags. PQ and HLG are tone-mapped. NaN for an
 * unknown curve. */
double tags_coded_light(const struct colour_tags *tags, double value);

/* The same without tone mapping: 1 is diffuse white, and PQ and HLG go beyond it. */
double tags_exact_light(const struct colour_tags *tags, double value);

/* Such as "gamma 0.551" or "the PQ curve and cICP primaries 9", for messages. */
struct tags_name {
    char text[96];
};
struct tags_name tags_name(const struct colour_tags *tags);

#endif
