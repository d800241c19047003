/* Values in host memory, or behind a callback. */
#ifndef IO_IMAGE_H
#define IO_IMAGE_H

#include "base/dims.h"

#include <fragma/io.h>

/* What an array is to NumPy, where a picture's shape does not say it. Starts as {0}, for none. */
struct image_form {
    struct dims dims;
    fragma_type type;
};

/* Starts as {0}. */
struct fragma_image {
    struct shape shape; /* Of the bytes: see dims_storage(). */
    struct image_form form;
    fragma_alpha alpha;
    uint8_t *data;
    size_t stride;
    /* In place of `data`, for a file that stays on disk. */
    fragma_read_callback read;
    fragma_write_callback write; /* Only for a scratch file. */
    void (*close)(void *stream);
    void *stream;
};

/* Makes room, laid out so that the engine can read it in place. The values are not cleared. Set
 * `form` first: only a picture's rows may be padded. */
fragma_status image_allocate(fragma_image *image, struct shape shape);

/* Frees what the image holds, and leaves it empty. */
void image_clear(fragma_image *image);

/* Copies in rows that lie `stride` apart. */
void image_fill(fragma_image *image, const void *rows, size_t stride);

/* How to get an upright picture from one stored with an orientation: transpose, then flip. */
struct turn {
    bool transpose, flip_x, flip_y;
};
struct turn orientation_turn(int orientation);

/* A grid of items anywhere in memory. The steps are in bytes, and may be negative. */
struct grid {
    uint8_t *first;
    ptrdiff_t step_x, step_y;
};

/* Copies in blocks, so that a transposition stays in the cache. */
void grid_copy(struct grid to, struct grid from, int width, int height, size_t item_bytes);

static inline bool form_is_picture(const struct image_form *form)
{
    return !form->type || dims_are_picture(&form->dims);
}

static inline uint8_t *image_row(const fragma_image *image, int y)
{
    return image->data + (size_t)y * image->stride;
}

static inline size_t image_row_bytes(const fragma_image *image)
{
    return (size_t)shape_row_bytes(image->shape);
}

#endif
