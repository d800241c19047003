/* The steps of a photo, as nodes. Each takes and gives a picture of the shape (H, W, C). */
#ifndef GRAPH_PHOTO_STEPS_H
#define GRAPH_PHOTO_STEPS_H

#include "graph/builder.h"
#include "ops/color/transform.h"

enum { AXIS_Y, AXIS_X, AXIS_CHANNEL };

static inline int picture_side(const fragma_node *picture, int axis)
{
    return (int)picture->spec.dims.sides[axis];
}

/* The channels that are not alpha. */
static inline int picture_colors(const fragma_node *picture)
{
    return picture_side(picture, AXIS_CHANNEL) - (picture->spec.alpha != FRAGMA_ALPHA_NONE);
}

/* Another shape of the same picture, with its alpha. */
fragma_node *build_picture(struct builder *builder, fragma_node *node, const struct dims *dims);

/* These three are passes of their own, which also change the type: U8 and U16 stand for 0 to 1. */
fragma_node *build_scaled(struct builder *builder, fragma_node *picture,
                          const fragma_resize_desc *desc, fragma_type type);
fragma_node *build_color_map(struct builder *builder, fragma_node *picture,
                             const struct color_map *map, fragma_type type);
/* To f32. Grey may become RGB, and alpha may be added or change its form. */
fragma_node *build_channels(struct builder *builder, fragma_node *picture, int colors,
                            fragma_alpha alpha);

/* Between U8, U16 or floats and f32, in a form that fuses. */
fragma_node *build_from_levels(struct builder *builder, fragma_node *picture);
fragma_node *build_to_levels(struct builder *builder, fragma_node *picture, fragma_type type);

/* These take f32. The first clips to 0-1. */
fragma_node *build_clipped(struct builder *builder, fragma_node *picture);
fragma_node *build_padded(struct builder *builder, fragma_node *picture,
                          const fragma_photo_layout *layout, const float background[4]);
/* `top` has the picture's colours, and straight alpha. */
fragma_node *build_overlaid(struct builder *builder, fragma_node *picture, fragma_node *top,
                            fragma_gravity gravity);

#endif
