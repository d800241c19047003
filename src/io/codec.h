/* What a format implements, and what it may call. A codec's messages leave out the file's name,
 * which its caller puts in front; only FRAGMA_ERROR_FILE arrives with the name already there. */
#ifndef IO_CODEC_H
#define IO_CODEC_H

#include "base/status.h"
#include "io/bands.h"
#include "io/bytes.h"
#include "io/metadata.h"

#define FAIL_FORMAT(...) FAIL(FRAGMA_ERROR_FORMAT, __VA_ARGS__)
#define FAIL_TRUNCATED(format) FAIL_FORMAT("the %s file is truncated", format)

/* Where notices about one file go. */
struct notices {
    const char *name;
    fragma_log_callback log;
    void *user;
};

void notify(const struct notices *notices, const char *format, ...) FRAGMA_PRINTF(2, 3);

#define CMYK_PROFILE_NOTICE                                                                        \
    "CMYK was converted to RGB without its colour profile; `keep_inks` applies it"
#define MORE_IMAGES_NOTICE "only the first of the file's images is read"

/* Puts a file's name in front of the message of a codec's failure. */
fragma_status name_failure(fragma_status status, const char *name);

/* What a codec may take of memory, given the caller's `max_memory` or 0. */
uint64_t codec_budget(uint64_t max_memory);

/* Whether an image that may lie in a scratch file should. */
static inline bool exceeds_share(uint64_t budget, uint64_t image_bytes)
{
    return image_bytes > budget / 4;
}

struct decoding {
    fragma_load_desc options; /* With the defaults filled in. */
    struct notices notices;
    fragma_source *source;
    struct bytes file; /* All of it, or nothing where it is not in memory. */
    uint64_t file_size;
    uint64_t budget; /* From codec_budget(). */
    bool bounded;    /* The caller gave `max_memory`. */
    bool measures; /* Only the size is wanted: making room may stop with FRAGMA_ERROR_CANCELLED. */
    struct band band; /* Writes `image`. The caller flushes it. */
    /* The results, which the caller frees also after a failure. */
    fragma_image *image;
    fragma_metadata *metadata;
    int orientation; /* As in EXIF. */
    /* For a reduced image: the stored size, and how many of its pixels make one, each way. */
    int full_width, full_height, reduction;
};

/* Refuses an empty or unaddressable size, and one over the pixel limit if `compressed`. */
fragma_status decoding_check_size(const struct decoding *decoding, uint64_t width, uint64_t height,
                                  bool compressed);

/* Refuses to take so many bytes, besides the file's, where they are over the budget. */
fragma_status decoding_check_memory(const struct decoding *decoding, uint64_t bytes);

/* Make room for `image`, unless that and what the codec needs besides are over the budget. The
 * second puts a large image in a scratch file, so it is filled through `band` or image_put(). */
fragma_status decoding_allocate(struct decoding *decoding, struct shape shape,
                                uint64_t working_bytes);
fragma_status decoding_allocate_bands(struct decoding *decoding, struct shape shape,
                                      uint64_t working_bytes);

void decoding_skip_profile(struct decoding *decoding);

/* Says that the image holds four inks. */
void decoding_keep_inks(struct decoding *decoding);

/* For a codec that reads the source itself: prepares source_read_at(), and sets `file_size`. */
fragma_status decoding_hold_file(struct decoding *decoding);

struct encoding {
    fragma_save_desc options; /* With the defaults filled in. A rank of 0 is a scalar's. */
    struct notices notices;
    fragma_sink *sink;
    const fragma_image *image; /* Of a type and channels that the codec has. */
    struct image_form form;    /* That the image is to have, in a .npy or as a volume. */
    struct band *band; /* Reads `image`, which has no `data` if the codec `encodes_bands`. */
    const fragma_metadata *metadata; /* Only what is to be written. */
    fragma_alpha alpha;              /* Of the image. */
    uint64_t budget;
};

/* Refuses to encode `what` where the image and so many bytes more are over the budget. */
fragma_status encoding_check_memory(const struct encoding *encoding, const char *what,
                                    uint64_t bytes);

#define BIT(number) (1U << (number))

struct codec {
    const char *title; /* For messages. */
    const char *extensions[3];
    const char *library; /* What this build lacks where a function is NULL that should not be. */
    fragma_content content;
    fragma_alpha alpha; /* What the last of two or four channels is. */
    bool reads_source;  /* It does without `decoding->file`. */
    bool knows_turn;    /* It has set the orientation by the time that it makes room. */
    bool encodes_bands;
    bool holds_volumes; /* Arrays that are no pictures. */
    bool holds_numbers; /* Types other than u8 and u16 are stored as they are, with no curve. */
    unsigned notes;     /* The set of BIT(note_kind) that it holds. */
    int quality;        /* The default, where the format is lossy. */
    bool holds_codes;   /* Those of cICP. */
    bool (*recognise)(struct bytes start);
    fragma_status (*decode)(struct decoding *decoding);
    fragma_status (*encode)(const struct encoding *encoding);
    /* What can be written: sets of BIT(type) and BIT(count), and the longest side if it has one. */
    unsigned types, channels;
    int longest_side;
};

/* NULL for what is no format. */
const struct codec *codec_of(fragma_format format);

/* Why a source that starts with these bytes is of no format. */
fragma_status fail_unrecognised(struct bytes start);

/* Names the library that this build lacks for a format. */
fragma_status fail_not_built(fragma_status status, const struct codec *codec);

bool recognise_avif(struct bytes start);
bool recognise_bmp(struct bytes start);
bool recognise_exr(struct bytes start);
bool recognise_gif(struct bytes start);
bool recognise_hdr(struct bytes start);
bool recognise_jpeg(struct bytes start);
bool recognise_npy(struct bytes start);
bool recognise_pfm(struct bytes start);
bool recognise_png(struct bytes start);
bool recognise_pnm(struct bytes start);
bool recognise_tga(struct bytes start);
bool recognise_tiff(struct bytes start);
bool recognise_webp(struct bytes start);

fragma_status decode_avif(struct decoding *decoding);
fragma_status decode_bmp(struct decoding *decoding);
fragma_status decode_csv(struct decoding *decoding);
fragma_status decode_exr(struct decoding *decoding);
fragma_status decode_gif(struct decoding *decoding);
fragma_status decode_hdr(struct decoding *decoding);
fragma_status decode_jpeg(struct decoding *decoding);
fragma_status decode_npy(struct decoding *decoding);
fragma_status decode_pfm(struct decoding *decoding);
fragma_status decode_png(struct decoding *decoding);
fragma_status decode_pnm(struct decoding *decoding);
fragma_status decode_tga(struct decoding *decoding);
fragma_status decode_tiff(struct decoding *decoding);
fragma_status decode_webp(struct decoding *decoding);

fragma_status encode_avif(const struct encoding *encoding);
fragma_status encode_csv(const struct encoding *encoding);
fragma_status encode_exr(const struct encoding *encoding);
fragma_status encode_jpeg(const struct encoding *encoding);
fragma_status encode_npy(const struct encoding *encoding);
fragma_status encode_pfm(const struct encoding *encoding);
fragma_status encode_png(const struct encoding *encoding);
fragma_status encode_pnm(const struct encoding *encoding);
fragma_status encode_tiff(const struct encoding *encoding);
fragma_status encode_webp(const struct encoding *encoding);

#endif
