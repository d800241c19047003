#include "ops/cast.h"

#include <string.h>

enum value_kind value_kind(fragma_type type)
{
    if (type_is_float(type))
        return KIND_FLOAT;
    return type_is_signed_integer(type) ? KIND_SIGNED : KIND_UNSIGNED;
}

enum layout layout_choose(const struct op *op, const struct store *store)
{
    return op_prefers_pixels(op, store) ? LAYOUT_PIXELS : LAYOUT_PACKED;
}

const char *layout_sampler(fragma_type type, enum layout layout)
{
    return sampler_name(layout == LAYOUT_PIXELS ? type : FRAGMA_U32);
}

struct f64_bits f64_bits(double value)
{
    struct f64_bits bits;
    memcpy(bits.words, &value, sizeof value);
    return bits;
}

void op_cast(struct op *op, struct store *source, struct store *target)
{
    if (op->status)
        return;
    const fragma_type type = store_shape(source).type;
    const int from = (int)fragma_type_size(type);
    const int to = (int)fragma_type_size(store_shape(target).type);
    op_pass(
        op,
        &(struct pass_desc){
            .shader = op_shader(op, "cast.glsl",
                                "#define KIND %d\n#define BYTES %d\n#define TARGET_BYTES %d\n",
                                (int)value_kind(type), from, to),
            .inputs = {{"source", source, LAYOUT_PACKED, footprint_blocks((double)from / to, 1)}},
            .outputs = {{target, LAYOUT_PACKED}},
            .work = 64.0 / to,
            .any_storage = true});
}

struct store *op_cast_to(struct op *op, struct store *source, fragma_type type)
{
    struct shape shape = store_shape(source);
    if (shape.type == type)
        return source;
    shape.type = type;
    struct store *target = op_scratch(op, shape);
    op_cast(op, source, target);
    return target;
}
