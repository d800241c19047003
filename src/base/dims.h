/* The shape of an array as NumPy has it, and the 2-D shape that holds the same bytes. */
#ifndef BASE_DIMS_H
#define BASE_DIMS_H

#include "base/shape.h"

struct dims {
    int rank;
    int64_t sides[FRAGMA_MAX_RANK];
};

/* Refuses a bad rank, a negative side, and more elements than can be addressed. */
fragma_status dims_make(int64_t rank, const int64_t *sides, struct dims *dims);

/* The elements in the axes from `first` up to `end`, and in all of them. */
int64_t dims_product(const struct dims *dims, int first, int end);
int64_t dims_count(const struct dims *dims);

bool dims_equal(const struct dims *a, const struct dims *b);

/* Such as "(2, 3)" or "(5,)", for messages. */
struct dims_name {
    char text[FRAGMA_MAX_RANK * 22 + 3];
};
struct dims_name dims_name(const struct dims *dims);

bool dims_are_picture(const struct dims *dims);
struct dims dims_of_picture(struct shape shape);

/* The store of such an array. Its rows hold the last axes, and an empty array gets one element. */
fragma_status dims_storage(const struct dims *dims, fragma_type type, struct shape *shape);

#endif
