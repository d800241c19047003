/* What a stencil computes. */
#ifndef OPS_FILTER_TAPS_H
#define OPS_FILTER_TAPS_H

#include "base/shape.h"

/* As in shaders/filter/values.glsl. */
enum stencil_kind { STENCIL_SUM, STENCIL_LEAST, STENCIL_GREATEST, STENCIL_RANK };

/* The border modes of scipy.ndimage. */
enum extension { EXTEND_REFLECT, EXTEND_CONSTANT, EXTEND_NEAREST, EXTEND_MIRROR, EXTEND_WRAP };

/* The element that lies so many planes, rows and pixels further on. */
struct tap {
    int32_t plane, row, column;
    double weight; /* For a rank, how many times it counts. */
};

/* Patterns up to this size are spelled out in a shader of their own. */
enum { MOST_SPELLED_TAPS = 81 };

struct stencil {
    enum stencil_kind kind;
    int channels;
    int source_rows, target_rows; /* Of a plane. */
    /* Not EXTEND_WRAP. No tap reaches further out of a plane than the plane is long. */
    enum extension extension;
    uint64_t outside; /* The bits of an element, for EXTEND_CONSTANT. */
    bool large;       /* The work is worth a shader that takes long to compile. */
    /* Results before element `left` of a row are those of the edges, and so are those from `right`
     * on, which start at element `right_in_edges` there. All are multiples of stencil_unit(). */
    bool has_edges;
    int64_t left, right, right_in_edges;
    int32_t rank; /* Counted from 0. */
    /* For a rank of integers: all lie within 2^bits of `lowest`. 0 bits stand for any value. */
    int32_t lowest, bits;
    size_t tap_count;
    /* If not 0, a sum in f32 is the product of two lines: the taps, which all lie in row 0, and so
     * many more after them, in consecutive rows of column 0. Each has MOST_SPELLED_TAPS at most. */
    size_t down_count;
    struct tap taps[]; /* Sorted by plane, row and column. Planes are not negative. */
};

static inline size_t stencil_size(size_t taps)
{
    return sizeof(struct stencil) + taps * sizeof(struct tap);
}

static inline int cell_elements(fragma_type type)
{
    return 16 / (int)fragma_type_size(type);
}

/* The fewest elements that fill whole cells of both types: 4, 8 or 16. */
static inline int stencil_unit(fragma_type source, fragma_type target)
{
    const int most = cell_elements(cell_elements(source) > cell_elements(target) ? source : target);
    return most < 4 ? 4 : most;
}

#endif
