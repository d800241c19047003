/* Arrays: width x height x 1-4 channels, of any size. Row 0 comes first in memory and has
 * gl_FragCoord.y 0.5.
 *
 * An array also has a shape as in NumPy, and its values lie in C order. A picture's shape is
 * (height, width), or (height, width, channels) with 1 to 4 channels; the shapes (width,) and ()
 * count as pictures of one row. Arrays of any other shape, empty ones included, serve
 * <fragma/graph.h>, and operations on pictures refuse them.
 *
 * See <fragma/base.h> for errors, ownership and threads. */
#ifndef FRAGMA_ARRAY_H
#define FRAGMA_ARRAY_H

#include <fragma/base.h>

#define FRAGMA_MAX_RANK 8

FRAGMA_BEGIN_DECLARATIONS

/* Kernels read U8 and U16 as floats from 0 to 1, I8, I16 and I32 through an isampler2D, U32
 * through a usampler2D, and the 64-bit types narrowed to 32-bit floats. */
typedef enum fragma_type {
    FRAGMA_TYPE_DEFAULT = 0,
    FRAGMA_U8 = 1,
    FRAGMA_U16 = 2,
    FRAGMA_F16 = 3,
    FRAGMA_F32 = 4,
    FRAGMA_I32 = 5,
    FRAGMA_U32 = 6,
    FRAGMA_I8 = 7,
    FRAGMA_I16 = 8,
    FRAGMA_F64 = 9,
    FRAGMA_I64 = 10,
    FRAGMA_U64 = 11,
    FRAGMA_BOOL =
        12 /* A byte of 0 or 1. Operations on pictures read it as U8, and never write it. */
} fragma_type;

/* What the last of two or four channels means. */
typedef enum fragma_alpha {
    FRAGMA_ALPHA_NONE = 0, /* A plain number. */
    FRAGMA_ALPHA_STRAIGHT = 1,
    FRAGMA_ALPHA_PREMULTIPLIED = 2
} fragma_alpha;

typedef enum fragma_storage {
    /* The array starts as a copy of `data`, or as zeros. */
    FRAGMA_STORAGE_COPY = 0,
    /* The array takes over `data`, and calls `release` when it is done with it. */
    FRAGMA_STORAGE_TAKE = 1,
    /* `data` is the array: each job reads it as it is, and results written into the array are there
     * when the job ends. Nothing is copied, least of all where rows start on multiples of 16. */
    FRAGMA_STORAGE_BORROW = 2,
    /* As BORROW, but the bytes pass through `read` and `write` a band at a time. */
    FRAGMA_STORAGE_STREAM = 3
} fragma_storage;

/* Move `size` bytes at `offset` of the array, taken as rows without padding. Pieces come in any
 * order, and may come twice. They report a failure through fragma_fail(). */
typedef fragma_status (*fragma_read_callback)(void *user, uint64_t offset, size_t size, void *to);
typedef fragma_status (*fragma_write_callback)(void *user, uint64_t offset, size_t size,
                                               const void *from);

typedef struct fragma_array_desc {
    size_t size;
    int32_t width;
    int32_t height;   /* Default 1. */
    int32_t channels; /* Default 1. */
    fragma_type type; /* Default FRAGMA_F32. */
    fragma_alpha alpha;
    fragma_storage storage;
    const void *data; /* Must be writable for TAKE, and for BORROW if results go into it. */
    size_t stride;    /* Bytes from one row of `data` to the next. Default: no padding. */
    fragma_read_callback read;
    fragma_write_callback write;
    /* Called once, when neither the array nor a job needs `data` or the stream any longer. Not
     * called for COPY, or if creation fails. */
    void (*release)(void *user);
    void *user;
    /* If not NULL, `rank` sides that take the place of `width`, `height` and `channels`, which must
     * then be 0. Any pointer serves for rank 0. Only a picture can have a `stride` or `alpha`. */
    const int64_t *shape;
    int32_t rank;
    int32_t reserved;
} fragma_array_desc;

typedef struct fragma_array_info {
    size_t size;
    int32_t width, height, channels; /* All 0 unless it is a picture. */
    fragma_type type;
    fragma_alpha alpha;
    int32_t reserved;
    uint64_t bytes; /* Without padding. */
    int64_t shape[FRAGMA_MAX_RANK];
    int32_t rank;
    int32_t is_picture;
} fragma_array_info;

/* A rectangle of an array, and its layout in the caller's memory. An array that is no picture moves
 * whole and without padding. */
typedef struct fragma_transfer_desc {
    size_t size;
    /* Reads only: adds the read to this job. The memory must stay until the job has ended. */
    fragma_job *job;
    int32_t x, y;
    int32_t width, height; /* Default: up to the array's edge. */
    size_t stride;         /* Default: no padding. */
} fragma_transfer_desc;

/* The bytes in one value, or 0 for no valid type; and its name, such as "u8". Static; any
 * thread. */
size_t fragma_type_size(fragma_type type);
const char *fragma_type_name(fragma_type type);

/* Creates an array that the context owns. Uses no device memory until a job needs it. Errors: only
 * the common ones. One thread at a time. */
fragma_status fragma_array_create(fragma_context *context, const fragma_array_desc *desc,
                                  fragma_array **array);

/* Accepts NULL. Jobs that use the array keep what they need. One thread at a time. */
void fragma_array_destroy(fragma_array *array);

/* Fails only on a bad argument. One thread at a time. */
fragma_status fragma_array_get_info(const fragma_array *array, fragma_array_info *info);

/* The context that owns an array, or NULL for NULL. One thread at a time. */
fragma_context *fragma_array_context(const fragma_array *array);

/* Says what the last channel means. Fails only on a bad argument. One thread at a time. */
fragma_status fragma_array_set_alpha(fragma_array *array, fragma_alpha alpha);

/* Copy a rectangle out of or into an array, in the array's own type. Errors: device errors, a
 * stream's own, and FRAGMA_ERROR_NOT_READY while another job has yet to write the array (or, for a
 * write, to read it). One thread at a time. */
fragma_status fragma_array_read(fragma_array *array, const fragma_transfer_desc *desc, void *to);
fragma_status fragma_array_write(fragma_array *array, const fragma_transfer_desc *desc,
                                 const void *from);

FRAGMA_END_DECLARATIONS

#endif
