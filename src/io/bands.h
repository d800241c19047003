/* Images that are too large for memory: they lie in a scratch file, and codecs see a band of them
 * at a time. All of this works on images in memory too, without a copy where it can. */
#ifndef IO_BANDS_H
#define IO_BANDS_H

#include "io/image.h"

enum { BAND_ROOM = 4 << 20 };

/* As image_allocate(), but in a scratch file. The values start as zeros. */
fragma_status image_spill(fragma_image *image, struct shape shape);

/* Copy a rectangle out of or into an image. The caller's rows lie `stride` apart. */
fragma_status image_get(const fragma_image *image, struct rect part, uint8_t *to, size_t stride);
fragma_status image_put(const fragma_image *image, struct rect part, const uint8_t *from,
                        size_t stride);

/* Turns an image upright, given an EXIF orientation from 1 to 8, into a scratch file if `spill`. */
fragma_status image_orient(fragma_image *image, int orientation, bool spill);

/* Starts with `image` and `writes` set. It holds BAND_ROOM bytes, or one row if that is more. */
struct band {
    const fragma_image *image;
    bool writes;
    uint8_t *rows;
    int top, height;
    int written; /* Rows from here on have never been stored. */
};

/* A row, valid until the next call. It is fastest to ask for rows in order. */
fragma_status band_row(struct band *band, int y, uint8_t **row);

/* Stores the rows that were changed last. */
fragma_status band_flush(struct band *band);

void band_clear(struct band *band);

#endif
