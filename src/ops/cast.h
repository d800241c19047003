/* Values by their bits, as shaders/wide.glsl takes them. */
#ifndef OPS_CAST_H
#define OPS_CAST_H

#include "engine/op.h"

/* FLOAT, SIGNED or UNSIGNED, as the shaders number them. */
enum value_kind { KIND_FLOAT, KIND_SIGNED, KIND_UNSIGNED };
enum value_kind value_kind(fragma_type type);
#define UNIFORM_TYPE(name, type)                                                                   \
    UNIFORM_INTS(name, (int32_t)value_kind(type), (int32_t)fragma_type_size(type))

/* For a pass that can take a store either way: the layout that costs less, and its sampler. */
enum layout layout_choose(const struct op *op, const struct store *store);
const char *layout_sampler(fragma_type type, enum layout layout);

/* A double as the two words of a uvec2. */
struct f64_bits {
    uint32_t words[2];
};
struct f64_bits f64_bits(double value);

/* Rounds each value to the nearest of `target`, which has the same size and a float type. Values
 * are never scaled. */
void op_cast(struct op *op, struct store *source, struct store *target);

/* The same into a new intermediate, or the store itself if it has that type. */
struct store *op_cast_to(struct op *op, struct store *source, fragma_type type);

#endif
