/* Fitting an array and its metadata to what a format can hold. */
#ifndef IO_CONFORM_H
#define IO_CONFORM_H

#include "io/codec.h"

#include <fragma/convert.h>

/* How the values of one array get into one format. */
struct conformance {
    struct shape given, stored;
    fragma_alpha given_alpha, stored_alpha;
    fragma_convert_desc conversion;
    bool converts;
    bool may_widen; /* Whole numbers that turn out not to fit U8 are to be stored as U16. */
};

/* Refuses a type that the format does not have. */
fragma_status conform_check_type(const struct codec *codec, fragma_type type);

/* What a format takes values of this type for. */
fragma_content conform_content(const struct codec *codec, fragma_type type);

/* `origin` is the type of the file that the array came from, if any. */
fragma_status conform_plan(const struct codec *codec, const fragma_save_desc *options,
                           fragma_type origin, struct shape shape, fragma_alpha alpha,
                           struct conformance *plan);

/* Tells of each loss. */
void conform_report(const struct encoding *encoding, const struct conformance *plan,
                    const fragma_convert_report *report);

/* Copies what the file is to carry of `metadata` to `kept`. */
fragma_status conform_metadata(const struct encoding *encoding, const fragma_metadata *metadata,
                               fragma_metadata *kept);

#endif
