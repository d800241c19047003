#include "graph/photo/steps.h"

#include "graph/maps.h"
#include "graph/table.h"
#include "graph/views.h"
#include "ops/convert.h"
#include "ops/resize.h"
#include "plan/photo_layout.h"

#include <math.h>

static fragma_node *with_alpha(fragma_node *fresh, fragma_alpha alpha)
{
    fresh->spec.alpha = alpha;
    return fresh;
}

fragma_node *build_picture(struct builder *builder, fragma_node *node, const struct dims *dims)
{
    if (dims_equal(&node->spec.dims, dims))
        return node;
    fragma_node *made = build_node(builder, NODE_RESHAPE, node->spec.type, dims, &node, 1);
    made->range = node->range;
    return with_alpha(made, node->spec.alpha);
}

static struct store *start_result(struct opaque_call *call)
{
    struct shape shape = {0};
    op_check(call->op, dims_storage(&call->node->spec.dims, call->node->spec.type, &shape));
    return call->results[0] = op_scratch(call->op, shape);
}

static void record_scaled(struct opaque_call *call)
{
    struct store *source = call->operands[0];
    if (!type_is_wide(call->node->spec.type))
        source = op_narrow(call->op, source, "resize");
    op_resize(call->op, source, start_result(call), call->node->spec.alpha, call->data);
}

fragma_node *build_scaled(struct builder *builder, fragma_node *picture,
                          const fragma_resize_desc *desc, fragma_type type)
{
    static const struct opaque kind = {"resize", record_scaled};
    const struct array_spec spec = {
        {3, {desc->height, desc->width, picture_side(picture, AXIS_CHANNEL)}},
        type,
        picture->spec.alpha};
    return build_opaque(builder, &kind, (void *)desc, sizeof *desc, &spec, &picture, 1);
}

static void record_color_map(struct opaque_call *call)
{
    op_color_map(call->op, call->operands[0], start_result(call), call->node->spec.alpha,
                 call->data);
}

static struct array_spec spec_with(const fragma_node *picture, int colors, fragma_alpha alpha,
                                   fragma_type type)
{
    struct array_spec spec = {picture->spec.dims, type, alpha};
    spec.dims.sides[AXIS_CHANNEL] = colors + (alpha != FRAGMA_ALPHA_NONE);
    return spec;
}

fragma_node *build_color_map(struct builder *builder, fragma_node *picture,
                             const struct color_map *map, fragma_type type)
{
    static const struct opaque kind = {"color", record_color_map};
    if (picture_colors(picture) != map->inputs)
        return build_fail(builder, "the colour transform takes %d channels besides alpha, not %d",
                          map->inputs, picture_colors(picture));
    const struct array_spec spec = spec_with(picture, map->outputs, picture->spec.alpha, type);
    return build_opaque(builder, &kind, (void *)map, map->bytes, &spec, &picture, 1);
}

static void record_channels(struct opaque_call *call)
{
    op_convert(call->op, call->operands[0], start_result(call), call->node->operands[0]->spec.alpha,
               FRAGMA_DESC(convert, .alpha = call->node->spec.alpha));
}

fragma_node *build_channels(struct builder *builder, fragma_node *picture, int colors,
                            fragma_alpha alpha)
{
    static const struct opaque kind = {"convert", record_channels};
    if (picture_colors(picture) == colors && picture->spec.alpha == alpha)
        return build_from_levels(builder, picture);
    const struct array_spec spec = spec_with(picture, colors, alpha, FRAGMA_F32);
    return build_opaque(builder, &kind, NULL, 0, &spec, &picture, 1);
}

static fragma_node *real(struct builder *builder, double value)
{
    return build_constant(builder, FRAGMA_F32, value);
}

static fragma_node *apply(struct builder *builder, const struct primitive *primitive,
                          fragma_node *a, fragma_node *b)
{
    return build_map(builder, primitive, FRAGMA_F32, false, NODES(a, b));
}

fragma_node *build_from_levels(struct builder *builder, fragma_node *picture)
{
    const int unit = type_unit(picture->spec.type);
    picture = build_cast(builder, picture, FRAGMA_F32);
    return unit > 1 ? apply(builder, &map_multiply, picture, real(builder, 1.0 / unit)) : picture;
}

/* NaN gives 0. */
static fragma_node *within(struct builder *builder, fragma_node *values, double top)
{
    fragma_node *zero = real(builder, 0);
    return build_select(builder, build_test(builder, &map_less, NODES(zero, values)),
                        apply(builder, &map_minimum, values, real(builder, top)), zero);
}

fragma_node *build_to_levels(struct builder *builder, fragma_node *picture, fragma_type type)
{
    const int unit = type_unit(type);
    if (unit == 1)
        return build_cast(builder, picture, type);
    fragma_node *levels = apply(builder, &map_multiply, picture, real(builder, unit));
    levels = apply(builder, &map_add, levels, real(builder, 0.5));
    return build_cast(builder, within(builder, levels, unit), type);
}

static fragma_node *is_below(struct builder *builder, const struct dims *dims, int axis, int end)
{
    return build_test(
        builder, &map_less,
        NODES(build_coordinate(builder, dims, axis), build_constant(builder, FRAGMA_I64, end)));
}

/* A picture with its corner at (x, y) on a canvas of these sides, and `around` elsewhere. */
static fragma_node *place(struct builder *builder, fragma_node *picture, const struct dims *canvas,
                          int x, int y, fragma_node *around)
{
    struct view view = view_of_all(picture);
    const int corner[] = {y, x};
    for (int axis = AXIS_Y; axis <= AXIS_X; axis++) {
        view.dims.sides[axis] = canvas->sides[axis];
        view.axes[axis].offset = -corner[axis];
        view.axes[axis].edge = EDGE_REPEAT;
    }
    fragma_node *placed = build_view(builder, picture, &view);
    for (int axis = AXIS_Y; axis <= AXIS_X; axis++) {
        const int end = corner[axis] + picture_side(picture, axis);
        placed = build_select(builder, is_below(builder, canvas, axis, end), placed, around);
        placed =
            build_select(builder, is_below(builder, canvas, axis, corner[axis]), around, placed);
    }
    return placed;
}

fragma_node *build_padded(struct builder *builder, fragma_node *picture,
                          const fragma_photo_layout *layout, const float background[4])
{
    const struct dims canvas = {
        3, {layout->height, layout->width, picture_side(picture, AXIS_CHANNEL)}};
    const float weight = picture->spec.alpha == FRAGMA_ALPHA_PREMULTIPLIED ? background[3] : 1;
    fragma_node *around = real(builder, background[3]);
    for (int channel = picture_colors(picture) - 1; channel >= 0; channel--)
        around = build_select(builder, is_below(builder, &canvas, AXIS_CHANNEL, channel + 1),
                              real(builder, background[channel] * weight), around);
    return place(builder, picture, &canvas, layout->x, layout->y, around);
}

static fragma_node *alpha_of(struct builder *builder, fragma_node *picture)
{
    return build_slice(builder, picture, AXIS_CHANNEL, picture_colors(picture), 1, EDGE_NEVER);
}

fragma_node *build_overlaid(struct builder *builder, fragma_node *picture, fragma_node *top,
                            fragma_gravity gravity)
{
    const struct dims *canvas = &picture->spec.dims;
    const struct shares shares = gravity_shares(gravity);
    const int x =
        (int)floor((picture_side(picture, AXIS_X) - picture_side(top, AXIS_X)) * shares.x);
    const int y =
        (int)floor((picture_side(picture, AXIS_Y) - picture_side(top, AXIS_Y)) * shares.y);
    const fragma_alpha alpha = picture->spec.alpha;
    fragma_node *zero = real(builder, 0), *one = real(builder, 1);
    fragma_node *cover = place(builder, alpha_of(builder, top), canvas, x, y, zero);
    fragma_node *color = place(
        builder,
        build_slice(builder, top, AXIS_CHANNEL, 0, picture_side(picture, AXIS_CHANNEL), EDGE_NEVER),
        canvas, x, y, zero);
    fragma_node *is_color = is_below(builder, canvas, AXIS_CHANNEL, picture_colors(picture));
    fragma_node *covered = build_test(builder, &map_less, NODES(zero, cover));
    if (alpha)
        color = build_select(builder, is_color, color, one);
    if (alpha == FRAGMA_ALPHA_STRAIGHT) {
        /* Straight colour mixes by the overlay's share of the joint alpha. */
        fragma_node *below =
            apply(builder, &map_multiply, within(builder, alpha_of(builder, picture), 1),
                  apply(builder, &map_subtract, one, cover));
        fragma_node *share =
            build_function(builder, "divide", NODES(cover, apply(builder, &map_add, cover, below)));
        cover = build_select(builder, is_color, share, cover);
    }
    fragma_node *mixed =
        apply(builder, &map_add, apply(builder, &map_multiply, color, cover),
              apply(builder, &map_multiply, picture, apply(builder, &map_subtract, one, cover)));
    return with_alpha(build_select(builder, covered, mixed, picture), alpha);
}

fragma_node *build_clipped(struct builder *builder, fragma_node *picture)
{
    return within(builder, picture, 1);
}
