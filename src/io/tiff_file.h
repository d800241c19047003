/* libtiff over a source or a sink, with its complaints as statuses. */
#ifndef IO_TIFF_FILE_H
#define IO_TIFF_FILE_H

#include "io/codec.h"

#include <tiffio.h>

/* Starts with `decoding` or `sink` set, and must not move while it is open. */
struct tiff_file {
    struct decoding *decoding;
    fragma_sink *sink;
    TIFF *tiff;
    uint64_t offset, size;
    fragma_status status; /* Of the source or the sink. */
    bool ran_out;         /* A read went past the end. */
    bool in_pixels;       /* Every complaint now means that values are missing or made up. */
    char message[256];    /* libtiff's first complaint since the last check. */
};

/* The mode is libtiff's. */
fragma_status tiff_open(struct tiff_file *file, const char *mode, uint64_t budget);

/* Fails, with the cause, unless a call to libtiff `succeeded`. */
fragma_status tiff_check(struct tiff_file *file, bool succeeded);

void tiff_close(struct tiff_file *file);

#endif
