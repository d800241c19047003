#include "ops/volumes.h"

#include "base/numbers.h"
#include "base/status.h"

#include <inttypes.h>

fragma_status volume_check_depth(int height, int64_t depth)
{
    if (depth < 0 || depth > INT32_MAX / MAX(height, 1))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a volume cannot have %" PRId64 " slices of %d rows",
                    depth, height);
    return FRAGMA_OK;
}

fragma_status volume_of_array(const fragma_array *array, const char *name, struct volume *volume)
{
    const struct dims dims = array_spec(array).dims;
    *volume = (struct volume){array_shape(array)};
    if (dims_are_picture(&dims))
        return FRAGMA_OK;
    const int64_t *sides = dims.sides, channels = dims.rank == 4 ? sides[3] : 1;
    if (dims.rank < 3 || dims.rank > 4 || channels > 4 || !dims_count(&dims))
        return FAIL(
            FRAGMA_ERROR_ARGUMENT,
            "%s has the shape %s, and a shader takes pictures, or volumes of the shape (depth, "
            "height, width) or (depth, height, width, 1 to 4)",
            name, dims_name(&dims).text);
    const int64_t row = (int64_t)volume->slice.width * volume->slice.channels;
    if (sides[0] * sides[1] > INT32_MAX || row % (sides[2] * channels))
        return FAIL(FRAGMA_ERROR_UNSUPPORTED,
                    "%s has the shape %s, which is too large for a shader", name,
                    dims_name(&dims).text);
    *volume = (struct volume){{(int)sides[2], (int)sides[1], (int)channels, volume->slice.type},
                              (int)sides[0]};
    return FRAGMA_OK;
}

struct shape volume_rows(struct volume volume)
{
    volume.slice.height *= MAX(volume.depth, 1);
    return volume.slice;
}

struct array_spec volume_spec(struct volume volume)
{
    const struct shape slice = volume.slice;
    return (struct array_spec){
        {slice.channels > 1 ? 4 : 3, {volume.depth, slice.height, slice.width, slice.channels}},
        slice.type};
}

struct store *op_input_volume(struct op *op, fragma_array *array, struct volume volume)
{
    struct store *store = op_input_nd(op, array);
    struct shape rows = volume_rows(volume);
    struct store *view =
        op->status || shape_equal(store_shape(store), rows) ? store : op_reshape(op, store, rows);
    store = op_narrow(op, view ? view : store, "a shader");
    if (view || op->status)
        return store;
    rows.type = store_shape(store).type;
    struct store *regrouped = op_scratch(op, rows);
    op_regroup(op, store, regrouped);
    return regrouped;
}

void op_regroup(struct op *op, struct store *from, struct store *to)
{
    if (op->status)
        return;
    const struct shape has = store_shape(from), wants = store_shape(to);
    const int splits = MAX(wants.height / has.height, 1), joins = MAX(has.height / wants.height, 1);
    if ((int64_t)has.height * splits != (int64_t)wants.height * joins ||
        (int64_t)MAX(has.width, wants.width) * MAX(has.channels, wants.channels) > INT32_MAX) {
        op_check(op, FAIL(FRAGMA_ERROR_UNSUPPORTED, "the rows of a volume of %s are too long",
                          shape_name(has).text));
        return;
    }
    /* The margins are for the rounding in a scale. */
    struct footprint footprint = {.y = {FOLLOWS_Y, (double)joins / splits, 1e-3, 1e-3}};
    if (splits == joins)
        footprint.x = (struct span){FOLLOWS_X, (double)wants.channels / has.channels, 1, 1};
    op_pass(op,
            &(struct pass_desc){
                .shader = op_shader(
                    op, "regroup.glsl",
                    "#define SAMPLER %s\n#define VECTOR %s\n#define FROM %d\n#define TO %d\n",
                    sampler_name(has.type), vector_name(has.type, 4), has.channels, wants.channels),
                .inputs = {{"source", from, LAYOUT_PIXELS, footprint}},
                .outputs = {{to}},
                .uniforms = {UNIFORM_INTS("splits", splits), UNIFORM_INTS("joins", joins)},
                .work = wants.channels,
            });
}
