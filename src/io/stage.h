/* Where a writer's values wait for the commit: in host memory, in a scratch file or, for a large
 * .npy, in the output itself. Arrays that lie over a stage share it, and may outlive the writer on
 * another thread. */
#ifndef IO_STAGE_H
#define IO_STAGE_H

#include "io/codec.h"

#include <stdatomic.h>

struct staged_file {
    atomic_int owners;
    fragma_image image;  /* Without data where the values are on disk. */
    fragma_sink *sink;   /* NULL once the writer is gone. */
    fragma_array *array; /* The latest from stage_create_array(). */
};

fragma_status stage_create(const struct encoding *encoding, struct shape shape,
                           struct staged_file **stage);

/* Gives up the writer's share. Accepts NULL. */
void stage_disown(struct staged_file *stage);

/* An array whose values are the stage's. */
fragma_status stage_create_array(struct staged_file *stage, fragma_context *context,
                                 fragma_alpha alpha, fragma_array **array);

static inline bool stage_is_in_output(const struct staged_file *stage)
{
    return !stage->image.data && !stage->image.write;
}

/* Whether `array` lies over `stage`, which may be NULL. */
bool stage_is_under(const struct staged_file *stage, const fragma_array *array);

/* Copy in an array or rows of the stage's shape. */
fragma_status stage_fill_from_array(struct staged_file *stage, fragma_array *array);
fragma_status stage_fill_from_rows(struct staged_file *stage, const void *rows, size_t stride);

/* The same through the device, for an array that is no picture and so cannot be read in parts. */
fragma_status stage_fill_by_pages(struct staged_file *stage, fragma_array *array);

/* Makes a picture of a mask: each u8 or u16 that is not 0 becomes white. */
fragma_status stage_whiten(struct staged_file *stage);

#endif
