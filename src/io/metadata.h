/* What a file says besides its values. */
#ifndef IO_METADATA_H
#define IO_METADATA_H

#include "base/dims.h"
#include "io/bytes.h"
#include "io/colour_tags.h"

#include <fragma/io.h>

enum note_kind {
    NOTE_ICC,
    /* The kinds below are written only on request. */
    NOTE_EXIF, /* From the TIFF header on. */
    NOTE_XMP,
    NOTE_PHOTOSHOP, /* A JPEG's APP13 segment, which holds IPTC. */
    NOTE_TEXT,      /* UTF-8. */
    NOTE_LATIN1_TEXT
};

#define COMMENT_KEY "Comment"

struct note {
    struct note *next;
    enum note_kind kind;
    char key[80];
    size_t size;
    uint8_t data[]; /* With a zero after the end. */
};

/* Starts as {0}. */
struct fragma_metadata {
    fragma_metadata_info info; /* Without the pointers. */
    double dots_per_inch[2];   /* Zero where unknown. */
    bool is_mask;              /* The values were bool, and are 0 and 1. */
    bool lends_rank;           /* A .npy that is saved with it gets at least its rank. */
    struct dims dims;          /* Of what is no picture. Otherwise the rank is 0. */
    struct colour_tags tags;
    bool has_damaged_profile;
    const char *companion; /* Static: what lay beside the picture, such as "gain map"; or NULL. */
    bool is_georeferenced;
    bool has_unread_exif; /* A TIFF's own, or its description. */
    int bands;            /* Of a TIFF whose last channel is not alpha; else 0. */
    struct note *notes, *last_note;
};

fragma_status metadata_add(fragma_metadata *metadata, enum note_kind kind, const char *key,
                           struct bytes bytes);

/* The first note of a kind, or NULL. */
struct note *metadata_find(const fragma_metadata *metadata, enum note_kind kind);

/* Copies all but the notes whose kinds are in a set of bits into `to`, which is empty. */
fragma_status metadata_copy(fragma_metadata *to, const fragma_metadata *from, unsigned left_out);

void metadata_clear(fragma_metadata *metadata);

/* Adds EXIF data, altered to fit the picture once it has been turned upright, and gives the
 * orientation that it stated. What cannot be parsed is left out. */
fragma_status metadata_take_exif(fragma_metadata *metadata, struct bytes exif, int *orientation);

/* Adds EXIF data, altered to fit an upright picture of this size. */
fragma_status metadata_add_resized_exif(fragma_metadata *metadata, struct bytes exif, int width,
                                        int height);

/* Adds EXIF data that calls its colours sRGB, or else leaves them to a profile. */
fragma_status metadata_add_recoloured_exif(fragma_metadata *metadata, struct bytes exif, bool srgb);

/* Adds an ICC profile that says what the tags do, unless no profile can. Needs lcms2. */
fragma_status metadata_add_equal_profile(fragma_metadata *metadata, const struct colour_tags *tags,
                                         bool grey);

static inline struct bytes note_bytes(const struct note *note)
{
    return (struct bytes){note->data, note->size};
}

#endif
