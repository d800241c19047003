/* Colour maps: curves, a table and a matrix, in one pass. */
#ifndef OPS_COLOR_TRANSFORM_H
#define OPS_COLOR_TRANSFORM_H

#include "engine/op.h"

#include <fragma/photo.h>

/* One block of memory without pointers, so that a node can copy it. */
struct color_map {
    size_t bytes;
    int32_t inputs, outputs, curve_points, table_points;
    bool has_input_curves, has_matrix, has_output_curves;
    float matrix[9];
    float values[]; /* The input curves and output curves that it has, and then its table. */
};

struct fragma_color_transform {
    struct color_map *to_light, *from_light, *conversion;
    bool is_light;
};

/* Both stores hold U8, U16 or floats of up to 32 bits, and have the map's channels and then alpha,
 * if `alpha` says so. */
void op_color_map(struct op *op, struct store *source, struct store *target, fragma_alpha alpha,
                  const struct color_map *map);

#endif
