/* Moving a band of a surface to or from a backing: wrapping, folding, layers and the driver's
 * packings. */
#ifndef ENGINE_BAND_H
#define ENGINE_BAND_H

#include "engine/data/surface.h"
#include "gl/buffer.h"

/* It refers to no surface, so it can be collected after that has gone on to other work. */
struct band {
    bool upload;
    struct form form;
    int pitch, layers;
    struct packing packing;
    struct backing backing; /* A copy, which owns nothing. */
    struct strip held;      /* The part of the array that the backing stands for. */
    struct rect all;        /* The texels of the whole transfer, before folding. */
    struct rect texels;     /* Whole rows of those, or a part of one. */
};

/* As the driver moves them. */
size_t band_bytes(const struct band *band);

/* Whether the transfer's bands need no copy of their own on the host. */
bool band_is_direct(const struct band *band);

/* Through an unpack buffer, or without one if it is NULL. */
fragma_status band_upload(fragma_context *context, const struct band *band, struct texture *texture,
                          const struct buffer *buffer);

/* Waits for the device. */
fragma_status band_download(fragma_context *context, const struct band *band,
                            struct texture *texture);

/* A download that does not wait: the second follows once a fence after the first is passed. */
fragma_status band_request(fragma_context *context, const struct band *band,
                           struct texture *texture, const struct buffer *buffer);
fragma_status band_collect(fragma_context *context, const struct band *band,
                           const struct buffer *buffer);

/* The download of a buffer texture that the device has finished writing. */
fragma_status band_copy_out(const struct band *band, const struct texture *texture);

#endif
