/* Where a writer's values wait for the commit: in host memory or, for a large .npy, in the output
 * itself. Arrays that lie over a stage share it, and may outlive the writer on another thread. */
#ifndef IO_STAGE_H
#define IO_STAGE_H

#include "io/codec.h"

#include <stdatomic.h>

struct stage {
    atomic_int owners;
    fragma_image image;  /* Without data where the values are in the output. */
    fragma_sink *sink;   /* NULL once the writer is gone. */
    fragma_array *array; /* The latest from stage_create_array(). */
};

fragma_status stage_create(const struct encoding *encoding, struct shape shape,
                           struct stage **stage);

/* Gives up the writer's share. Accepts NULL. */
void stage_disown(struct stage *stage);

/* An array whose values are the stage's. */
fragma_status stage_create_array(struct stage *stage, fragma_context *context, fragma_alpha alpha,
                                 fragma_array **array);

/* Whether `array` lies over `stage`, which may be NULL. */
bool stage_is_under(const struct stage *stage, const fragma_array *array);

/* Copy in an array or rows of the stage's shape. */
fragma_status stage_fill_from_array(struct stage *stage, fragma_array *array);
fragma_status stage_fill_from_rows(struct stage *stage, const void *rows, size_t stride);

/* Makes a picture of a mask in memory: each u8 or u16 that is not 0 becomes white. */
void stage_whiten(struct stage *stage);

#endif
