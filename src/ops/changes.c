#include "ops/changes.h"

#include "base/numbers.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { BLOCK = 16 };

/* The largest difference of the type that is within the tolerance. */
static uint32_t bits_of_tolerance(double tolerance, fragma_type type)
{
    if (type != FRAGMA_F32)
        return (uint32_t)fmin(tolerance, UINT32_MAX);
    float limit = (float)fmin(tolerance, FLT_MAX);
    if (limit > tolerance)
        limit = nextafterf(limit, 0);
    uint32_t bits;
    memcpy(&bits, &limit, sizeof bits);
    return bits;
}

/* Completes and adds a pass whose first input is "after". Returns its answers. */
static struct store *add_level(struct op *op, struct pass_desc *pass)
{
    const struct rect grid =
        layout_grid(store_shape(pass->inputs[0].store), pass->inputs[0].layout);
    const int across = MIN(grid.width, BLOCK * BLOCK / MIN(grid.height, BLOCK));
    const int down = MIN(grid.height, BLOCK * BLOCK / across);
    pass->outputs[0].store =
        op_scratch(op, (struct shape){divide_up(grid.width, across), divide_up(grid.height, down),
                                      1, FRAGMA_U32});
    pass->inputs[0].footprint = pass->inputs[1].footprint = footprint_blocks(across, down);
    pass->uniforms[0] = (struct pass_uniform){"block", (const int32_t[]){across, down}, 2};
    pass->work = across * down;
    op_pass(op, pass);
    return pass->outputs[0].store;
}

static struct shader *find_shader(struct op *op, fragma_type seen, fragma_type type, bool flags)
{
    return op_shader(op, "changes.glsl", "#define SAMPLER %s\n#define TYPE %d\n#define FLAGS %d\n",
                     sampler_name(seen), type, flags);
}

struct store *op_find_change(struct op *op, struct store *before, struct store *after,
                             enum layout layout, const fragma_run_desc *run)
{
    if (op->status)
        return NULL;
    const struct shape shape = store_shape(after);
    const fragma_type type = type_in_shader(shape.type);
    const bool words = layout == LAYOUT_PACKED;
    const int last_values = words ? (int)((shape_row_bytes(shape) / 4 - 1) % 4) + 1 : 4;
    struct store *flags = add_level(
        op, &(struct pass_desc){
                .shader = find_shader(op, words ? FRAGMA_U32 : type, type, false),
                .inputs = {{"after", after, layout},
                           {"before", before ? before : op_zeros(op, shape), layout,
                            .carry = op_carry(op, after)}},
                .uniforms = {[1] = UNIFORM_UINTS("tolerance", bits_of_tolerance(*run->until, type)),
                             UNIFORM_INTS("forced", !before, run->first_step),
                             UNIFORM_INTS("last_values", last_values)}});
    while (!op->status && (store_shape(flags).width > 1 || store_shape(flags).height > 1))
        flags = add_level(
            op, &(struct pass_desc){.shader = find_shader(op, FRAGMA_U32, FRAGMA_U32, true),
                                    .inputs = {{"after", flags}}});
    return flags;
}
