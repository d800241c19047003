/* Element-wise nodes on operands that already have their types, and the primitives that many
 * functions are composed of. */
#ifndef GRAPH_MAPS_H
#define GRAPH_MAPS_H

#include "graph/builder.h"

/* What a pass can report, as in shaders/graph/arithmetic.glsl. */
enum fault {
    FAULT_OVERFLOW = 1,
    FAULT_DIVISION_BY_ZERO = 2,
    FAULT_NEGATIVE_POWER = 4,
    FAULT_CAST = 8,
    FAULT_ALL_NAN = 16
};

/* For floats and integers. */
extern const struct primitive map_add, map_subtract, map_multiply, map_floor_divide, map_remainder,
    map_fmod, map_minimum, map_maximum, map_less, map_less_equal, map_equal;
/* For integers. */
extern const struct primitive map_power, map_left_shift, map_right_shift;
/* For integers and bool. */
extern const struct primitive map_and, map_or, map_xor;
/* For floats. */
extern const struct primitive map_isnan;
/* From a float and the key of NaN to an integer as wide, in the floats' order; and back. */
extern const struct primitive map_order_key, map_float_of_key, map_double_of_key;

/* Broadcasts the operands. An i64 result that may overflow is checked if `checked`, and otherwise
 * wraps, as one of u64 does. Narrower integer types must hold every result. */
fragma_node *build_map(struct builder *builder, const struct primitive *primitive, fragma_type type,
                       bool checked, fragma_node *const *operands, int count);

/* A comparison or a property, which gives bool. */
fragma_node *build_test(struct builder *builder, const struct primitive *primitive,
                        fragma_node *const *operands, int count);
fragma_node *build_not(struct builder *builder, fragma_node *truth);

/* Between two nodes of one type. */
fragma_node *build_select(struct builder *builder, fragma_node *condition, fragma_node *chosen,
                          fragma_node *otherwise);

/* The node's values, with a fault wherever the condition is false. */
fragma_node *build_require(struct builder *builder, fragma_node *node, fragma_node *condition,
                           enum fault fault);

/* A cast with FAULT_CAST or FAULT_OVERFLOW where an integer type does not hold a value. */
fragma_node *build_checked_cast(struct builder *builder, fragma_node *node, fragma_type type);

/* Joins nodes of one type, whose shapes differ only along the axis. */
fragma_node *build_concatenate(struct builder *builder, fragma_node *const *nodes, int count,
                               int axis);

#endif
