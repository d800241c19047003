/* Interpolates an N-D array at coordinates that are given, or that an affine map gives. */
#ifndef OPS_FILTER_WARP_H
#define OPS_FILTER_WARP_H

#include "engine/op.h"

/* The modes of scipy.ndimage.map_coordinates, as in shaders/filter/warp_axis.glsl. */
enum warp_mode {
    WARP_CONSTANT,
    WARP_GRID_CONSTANT,
    WARP_NEAREST,
    WARP_WRAP,
    WARP_REFLECT,
    WARP_MIRROR,
    WARP_GRID_WRAP
};

/* No coordinate of an affine map, and no side, may be further from 0. */
enum { FARTHEST_COORDINATE = (1 << 30) - 64 };

struct warp {
    int order; /* 0, 1 or 3. */
    enum warp_mode mode;
    uint64_t outside; /* The bits of a result. */
    struct dims source, target;
    /* For each axis of the source, the axis of the target whose index it takes as it is, or -1
     * where it is interpolated. At least one is. */
    int follows[FRAGMA_MAX_RANK];
    /* Coordinate k is offsets[k] plus its given value, or else matrix[k] times the target's index.
     */
    double offsets[FRAGMA_MAX_RANK], matrix[FRAGMA_MAX_RANK][FRAGMA_MAX_RANK];
};

/* At order 0 elements are copied, those narrower than 32 bits into i32. Otherwise f64 gives f64,
 * and f32 and integers of up to 16 bits give f32. */
fragma_type warp_result_type(int order, fragma_type source);

/* `coordinates` is NULL, or has a store of f32 or f64 in the target's shape for each axis, whose
 * offsets are then whole. Gives a scratch store. */
struct store *warp_record(struct op *op, const struct warp *warp, struct store *source,
                          struct store *const *coordinates);

#endif
