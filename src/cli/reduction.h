/* How far a JPEG may be reduced before it is scaled, and the array that each photo starts from. */
#ifndef CLI_REDUCTION_H
#define CLI_REDUCTION_H

#include "cli/values.h"

#include <fragma/io.h>

enum { MOST_SIZES = 16 };

/* What each picture is to become, the largest first. */
struct reduction {
    fragma_photo_desc photos[MOST_SIZES];
    int count;
    bool is_allowed;
};

/* For a fragma_target_callback. */
struct extent reduction_target(const struct reduction *reduction, struct extent full);

/* A decoded file. */
struct original {
    const fragma_metadata *metadata;
    fragma_array *decoded;
    fragma_array *scaled; /* At the size of the first photo, or NULL. The owner destroys it. */
};

/* The array from which to make a photo, and in `desc` how far that is reduced. Where the decoder
 * would have reduced a JPEG for a smaller photo alone, that starts from the scaled first one.
 * `goes_on` says that other steps follow the scaling. */
fragma_status reduction_choose(const struct reduction *reduction, int index, bool goes_on,
                               struct original *original, fragma_photo_desc *desc,
                               fragma_array **array);

#endif
