/* One page of a TIFF: what it holds, and reading its values. */
#ifndef IO_TIFF_PAGE_H
#define IO_TIFF_PAGE_H

#include "io/tiff_file.h"

struct tiff_page {
    uint32_t width, height;
    uint16_t samples, bits, photometric, orientation;
    bool planar, tiled, has_checksums;
    bool through_rgba; /* Only libtiff's own conversion to 8-bit RGBA knows its colours. */
    bool by_lines;     /* Its strips are too large to decode whole. */
    uint32_t block_width, block_height; /* Of what is decoded at a time. */
    fragma_type sample_type;            /* The narrowest that holds a sample. */

    /* What it is read as. */
    fragma_type type;
    int channels;
    fragma_alpha alpha;
    bool is_picture, keeps_inks;
};

/* Describes the current page, or names what is not supported in it. */
fragma_status tiff_describe_page(struct tiff_file *file, struct tiff_page *page);

/* The memory that reading it takes, besides the image. Refuses a page that the file lacks part
 * of. */
fragma_status tiff_measure_page(struct tiff_file *file, const struct tiff_page *page,
                                uint64_t *bytes);

/* Reads it into the rows of the image from `top` on. */
fragma_status tiff_read_page(struct tiff_file *file, const struct tiff_page *page, int top);

#endif
