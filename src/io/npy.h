/* The header of NumPy's .npy files. */
#ifndef IO_NPY_H
#define IO_NPY_H

#include "base/shape.h"
#include "io/bytes.h"

#define NPY_MAGIC "\x93NUMPY"

struct npy_layout {
    struct shape shape;
    int rank;
    size_t stored_size; /* Of a value in the file. Only long double differs from its type's size. */
    bool swapped;       /* Not in the host's byte order. */
    bool fortran;
    bool is_mask; /* Of bool. */
};

/* Parses the Python dictionary that follows the header's length. */
fragma_status npy_parse_header(struct bytes dictionary, struct npy_layout *layout);

/* Everything that comes before the values, for an array of at least `rank` dimensions. */
struct npy_header {
    char bytes[128];
};
struct npy_header npy_make_header(struct shape shape, int rank);

#endif
