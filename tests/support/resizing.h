/* Resizing values on a context, and holding the result against the reference. */
#ifndef SUPPORT_RESIZING_H
#define SUPPORT_RESIZING_H

#include "support/testing.h"

/* What decides which shaders a resize needs. */
struct kind {
    fragma_type type;
    int channels;
    fragma_alpha alpha;
    bool linear;
    bool as_gpu; /* Takes the passes that a GPU would. */
};

/* A third of the values each are the type's lowest, its highest, and anything between. Floats go
 * from 0 to 1. The caller frees them. */
double *resize_noise(uint64_t *seed, struct kind kind, int width, int height);

/* `desc` gives both sides. The caller frees the result. */
double *resize_values(fragma_context *context, struct kind kind, int width, int height,
                      const double *values, const fragma_resize_desc *desc);

void check_resize(fragma_context *context, struct kind kind, int width, int height,
                  const double *values, const fragma_resize_desc *desc);

#endif
