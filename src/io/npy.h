/* The header of NumPy's .npy files. */
#ifndef IO_NPY_H
#define IO_NPY_H

#include "io/bytes.h"
#include "io/image.h"

#define NPY_MAGIC "\x93NUMPY"

struct npy_layout {
    struct shape shape;
    struct dims dims;
    size_t stored_size; /* Of a value in the file. Only long double differs from its type's size. */
    bool swapped;       /* Not in the host's byte order. */
    bool fortran;
    bool is_mask; /* Of bool. */
};

/* Parses the Python dictionary that follows the header's length. */
fragma_status npy_parse_header(struct bytes dictionary, struct npy_layout *layout);

/* Everything that comes before the values. An image without a form gets at least `rank`
 * dimensions. */
struct npy_header {
    char bytes[128];
};
struct npy_header npy_make_header(const fragma_image *image, int rank);

/* Without the placeholder that stands for an empty array. */
uint64_t npy_value_bytes(const fragma_image *image);

/* Copies values of two or more dimensions from Fortran order to C order. */
void npy_reorder(const struct dims *dims, size_t value_bytes, uint8_t *fortran, uint8_t *to);

/* The same from file to file, a block at a time. A failure leaves its cause in errno. */
struct npy_values {
    int descriptor;
    uint64_t start;
};
bool npy_reorder_file(const struct npy_layout *layout, const struct npy_values *from,
                      const struct npy_values *to, uint64_t buffer_bytes);

#endif
