/* Where an array's bytes lie on the host. */
#ifndef ENGINE_BACKING_H
#define ENGINE_BACKING_H

#include "base/shape.h"

enum backing_kind { BACKING_NONE, BACKING_ZEROS, BACKING_MEMORY, BACKING_STREAM };

struct backing {
    enum backing_kind kind;
    uint64_t row_bytes;
    uint8_t *data;
    size_t stride;
    fragma_read_callback read;
    fragma_write_callback write;
    void (*release)(void *user);
    void *user;
};

/* Bytes [left, left + bytes) of some rows. */
struct strip {
    uint64_t left;
    size_t bytes;
    int top, rows;
};

struct strip strip_of(struct shape shape, struct rect rect);
struct strip strip_of_all(struct shape shape);

/* Refuses a caller's stride that is neither 0 nor room for a row. */
fragma_status check_stride(size_t stride, struct shape shape);

/* Whether the rows are long, and need padding to start on multiples of 16. */
bool backing_pads_rows(struct shape shape);

/* Memory that is not cleared. With `padded`, such rows get that padding. */
fragma_status backing_allocate(struct backing *backing, struct shape shape, bool padded);
fragma_status backing_open_temporary(struct backing *backing, struct shape shape);
void backing_release(struct backing *backing);

/* The first byte of a strip of a backing in memory. */
uint8_t *backing_address(const struct backing *backing, struct strip strip);

fragma_status backing_read(const struct backing *backing, struct strip strip, void *to,
                           size_t stride);
fragma_status backing_write(const struct backing *backing, struct strip strip, const void *from,
                            size_t stride);

#endif
