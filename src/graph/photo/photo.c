/* Choosing the steps of a photo, and the type between them. */
#include "base/numbers.h"
#include "base/sized.h"
#include "base/status.h"
#include "graph/photo/steps.h"
#include "graph/table.h"
#include "graph/views.h"
#include "plan/photo_layout.h"

#include <math.h>

struct photo {
    fragma_photo_desc desc;
    fragma_photo_layout layout;
    struct rect part;          /* Of the input: the pixels that may be read. */
    fragma_resize_desc resize; /* Of that part. */
    const struct color_map *to_light, *from_light, *conversion;
    bool crops, scales, finishes;
    fragma_type type;
};

static bool is_unit(fragma_type type)
{
    return type_unit(type) > 1 || type == FRAGMA_F16 || type == FRAGMA_F32;
}

static struct shape shape_of(const struct array_spec *spec)
{
    struct shape shape = {0};
    (void)dims_storage(&spec->dims, spec->type, &shape);
    return shape;
}

/* One axis of the full picture, and the same in the input. */
struct window {
    double start, length;
    int full, pixels;
};

/* Multiplying first keeps the ends exact. */
static double input_length(struct window window, double length)
{
    return length * window.length / window.full;
}

static bool is_inside(struct window window)
{
    return window.start >= 0 && window.length > 0 && window.start + window.length <= window.pixels;
}

static void find_pixels(struct window window, int first, int count, int *start, int *length)
{
    const double from = window.start + input_length(window, first),
                 to = from + input_length(window, count);
    *start = (int)CLAMP(floor(from), 0, window.pixels - 1);
    *length = (int)CLAMP(ceil(to), *start + 1, window.pixels) - *start;
}

static fragma_status plan_geometry(struct shape input, struct photo *photo)
{
    const fragma_photo_desc *desc = &photo->desc;
    const fragma_photo_layout *layout = &photo->layout;
    const bool reduced = desc->full_width || desc->full_height;
    const int width = reduced ? desc->full_width : input.width;
    const int height = reduced ? desc->full_height : input.height;
    photo->layout.size = sizeof photo->layout;
    TRY(fragma_photo_get_layout(width, height, desc, &photo->layout));
    struct window across = {0, width, width, input.width}, down = {0, height, height, input.height};
    if (reduced) {
        across = (struct window){desc->window_x, desc->window_width, width, input.width};
        down = (struct window){desc->window_y, desc->window_height, height, input.height};
    }
    if (!is_inside(across) || !is_inside(down))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the window is not a part of the %dx%d input",
                    input.width, input.height);
    const struct rect crop = photo_crop(width, height, desc);
    struct rect *part = &photo->part;
    find_pixels(across, crop.x, crop.width, &part->x, &part->width);
    find_pixels(down, crop.y, crop.height, &part->y, &part->height);
    fragma_resize_desc *resize = &photo->resize;
    *resize = (fragma_resize_desc){
        .size = sizeof *resize,
        .width = layout->scaled_width,
        .height = layout->scaled_height,
        .filter = desc->width || desc->height || desc->scale > 0 || reduced ? desc->filter
                                                                            : FRAGMA_FILTER_NEAREST,
        .source_x = across.start + input_length(across, layout->source_x) - part->x,
        .source_y = down.start + input_length(down, layout->source_y) - part->y,
        .source_width = input_length(across, layout->source_width),
        .source_height = input_length(down, layout->source_height)};
    photo->crops = part->width != input.width || part->height != input.height;
    photo->scales = resize->width != part->width || resize->height != part->height ||
                    resize->source_width != part->width || resize->source_height != part->height;
    return FRAGMA_OK;
}

static void plan_color(struct photo *photo)
{
    const fragma_color_transform *color = photo->desc.color;
    const bool linear = photo->desc.linear && !(color && color->is_light);
    photo->resize.linear = linear && !(color && color->to_light);
    if (!color)
        return;
    photo->conversion = color->conversion;
    /* Curves that only undo each other are spared where nothing lies between them. */
    if (color->to_light && ((linear && photo->scales) || color->to_light->table_points)) {
        photo->to_light = color->to_light;
        photo->from_light = color->from_light;
    }
}

static fragma_status plan_type(fragma_type given, struct photo *photo)
{
    const fragma_photo_desc *desc = &photo->desc;
    const bool picks = photo->resize.filter == FRAGMA_FILTER_NEAREST;
    const bool computes = photo->finishes || photo->conversion || photo->to_light || desc->type;
    if (desc->type && !is_unit(desc->type))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a photo's type is u8, u16, f16 or f32, not %s",
                    fragma_type_name(desc->type));
    if (computes && !is_unit(given) && given != FRAGMA_F64)
        return FAIL(
            FRAGMA_ERROR_ARGUMENT,
            "%s values can be cropped and scaled, but the other steps need u8, u16 or floats",
            fragma_type_name(given));
    photo->type = type_is_wide(given) && (computes || !picks) ? FRAGMA_F32 : given;
    if (desc->type)
        photo->type = desc->type;
    return FRAGMA_OK;
}

static fragma_status plan_photo(const struct array_spec *input, struct photo *photo)
{
    const fragma_photo_desc *desc = &photo->desc;
    if (!dims_are_picture(&input->dims))
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "a picture has the shape (H, W) or (H, W, C) with 1 to 4 channels, not %s",
                    dims_name(&input->dims).text);
    if (!(desc->sharpen >= 0 && isfinite(desc->sharpen)))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "cannot sharpen with a sigma of %g", desc->sharpen);
    TRY(plan_geometry(shape_of(input), photo));
    plan_color(photo);
    photo->finishes = desc->sharpen > 0 || desc->fit == FRAGMA_FIT_PAD || desc->overlay;
    return plan_type(input->type == FRAGMA_BOOL ? FRAGMA_U8 : input->type, photo);
}

static fragma_node *with_three_axes(struct builder *builder, fragma_node *node)
{
    const struct shape shape = shape_of(&node->spec);
    return build_picture(builder, node,
                         &(struct dims){3, {shape.height, shape.width, shape.channels}});
}

static fragma_node *load_overlay(struct builder *builder, fragma_array *overlay, fragma_node **held)
{
    if (!build_check(builder, fragma_node_from_array(overlay, held)))
        return NULL;
    const struct array_spec *spec = &(*held)->spec;
    if (!dims_are_picture(&spec->dims) || !is_unit(spec->type) ||
        picture_colors(with_three_axes(builder, *held)) % 2 == 0)
        build_fail(builder, "an overlay is a grey or RGB picture of u8, u16, f16 or f32, not %s %s",
                   dims_name(&spec->dims).text, fragma_type_name(spec->type));
    return with_three_axes(builder, *held);
}

/* Gives the picture, as f32, the channels that its background and overlay need. */
static fragma_node *widen(struct builder *builder, fragma_node *picture, const float *background,
                          const fragma_node *top)
{
    int colors = picture_colors(picture);
    fragma_alpha alpha = picture->spec.alpha;
    const bool translucent = background && background[3] < 1;
    if (colors % 2 == 0 && (top || translucent))
        return build_fail(builder, "a picture of %d channels without alpha is neither grey nor RGB",
                          colors);
    if (colors == 1 &&
        ((top && picture_colors(top) == 3) ||
         (background && (background[0] != background[1] || background[1] != background[2]))))
        colors = 3;
    return build_channels(builder, picture, colors,
                          !alpha && translucent ? FRAGMA_ALPHA_STRAIGHT : alpha);
}

static fragma_node *finish(struct builder *builder, const struct photo *photo, fragma_node *picture,
                           fragma_node *top)
{
    static const float white[] = {1, 1, 1, 1};
    const fragma_photo_desc *desc = &photo->desc;
    const float *background = desc->fit != FRAGMA_FIT_PAD ? NULL
                              : desc->background          ? desc->background
                                                          : white;
    if (desc->sharpen > 0)
        picture = build_function(
            builder, "sharpen",
            NODES(build_from_levels(builder, picture), build_real(builder, desc->sharpen)));
    if (!builder->status)
        picture = widen(builder, picture, background, top);
    if (background && !builder->status)
        picture = build_padded(builder, picture, &photo->layout, background);
    if (!top || builder->status)
        return picture;
    /* What a filter overshoots must not shine through. */
    if (type_unit(photo->type) > 1)
        picture = build_clipped(builder, picture);
    top = build_channels(builder, top, picture_colors(picture), FRAGMA_ALPHA_STRAIGHT);
    const fragma_gravity gravity = desc->overlay_gravity ? *desc->overlay_gravity : desc->gravity;
    if ((unsigned)gravity > FRAGMA_GRAVITY_NORTH_WEST)
        build_fail(builder, "%d is not a fragma_gravity", (int)gravity);
    return builder->status ? picture : build_overlaid(builder, picture, top, gravity);
}

/* The last step writes the result's type, and all before it f32. */
static fragma_node *scale_and_convert(struct builder *builder, const struct photo *photo,
                                      fragma_node *picture)
{
    const fragma_type last = photo->finishes ? FRAGMA_F32 : photo->type;
    if (photo->to_light)
        picture = build_color_map(builder, picture, photo->to_light, FRAGMA_F32);
    if (photo->scales)
        picture = build_scaled(builder, picture, &photo->resize,
                               photo->from_light || photo->conversion ? FRAGMA_F32 : last);
    if (photo->from_light)
        picture = build_color_map(builder, picture, photo->from_light,
                                  photo->conversion ? FRAGMA_F32 : last);
    return photo->conversion ? build_color_map(builder, picture, photo->conversion, last) : picture;
}

static fragma_node *build_photo(struct builder *builder, const struct photo *photo,
                                fragma_node *given, fragma_node *top)
{
    fragma_node *picture = with_three_axes(builder, given);
    struct view view = view_of_all(picture);
    view.dims.sides[AXIS_Y] = photo->part.height;
    view.dims.sides[AXIS_X] = photo->part.width;
    view.axes[AXIS_Y].offset = photo->part.y;
    view.axes[AXIS_X].offset = photo->part.x;
    picture = build_view(builder, picture, &view);
    if (given->spec.type == FRAGMA_BOOL)
        picture = build_cast(builder, picture, FRAGMA_U8);
    if (type_is_wide(given->spec.type) && !type_is_wide(photo->type) &&
        (!photo->scales || photo->to_light))
        picture = build_cast(builder, picture, FRAGMA_F32);
    picture = scale_and_convert(builder, photo, picture);
    if (photo->finishes && !builder->status)
        picture = finish(builder, photo, picture, top);
    if (picture->spec.type != photo->type)
        picture = build_to_levels(builder, build_from_levels(builder, picture), photo->type);
    const struct dims dims = dims_of_picture(shape_of(&picture->spec));
    return builder->status ? picture : build_picture(builder, picture, &dims);
}

static fragma_status make_node(fragma_context *context, const struct photo *photo,
                               fragma_node *picture, fragma_node **node)
{
    struct builder builder;
    fragma_node *held = NULL;
    builder_begin(&builder, context, FRAGMA_RULES_EVAL, FRAGMA_F32);
    fragma_node *top =
        photo->desc.overlay ? load_overlay(&builder, photo->desc.overlay, &held) : NULL;
    fragma_node *result = builder.status ? picture : build_photo(&builder, photo, picture, top);
    const fragma_status status = builder_end(&builder, result, node);
    fragma_node_destroy(held);
    return status;
}

fragma_status fragma_node_photo(fragma_context *context, fragma_node *picture,
                                const fragma_photo_desc *desc, fragma_node **node)
{
    REQUIRE(node);
    *node = NULL;
    REQUIRE(context);
    REQUIRE(picture);
    struct photo photo = {.type = FRAGMA_TYPE_DEFAULT};
    TRY(READ_DESC(photo.desc, desc));
    TRY(plan_photo(&picture->spec, &photo));
    return make_node(context, &photo, picture, node);
}

fragma_status fragma_photo(fragma_array *array, const fragma_photo_desc *desc,
                           fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(array);
    struct photo photo = {.type = FRAGMA_TYPE_DEFAULT};
    TRY(READ_DESC(photo.desc, desc));
    const struct array_spec input = array_spec(array);
    fragma_array *into = photo.desc.into;
    if (!photo.desc.type && into && is_unit(input.type) && is_unit(array_shape(into).type))
        photo.desc.type = array_shape(into).type;
    TRY(plan_photo(&input, &photo));
    /* A lone resize writes straight into its target, where a graph would copy its result. */
    if (!photo.crops && !photo.finishes && !photo.to_light && !photo.conversion &&
        (into || (photo.type == input.type && !type_is_wide(input.type)))) {
        photo.resize.job = photo.desc.job;
        photo.resize.into = into;
        return fragma_resize(array, &photo.resize, result);
    }
    fragma_context *context = fragma_array_context(array);
    fragma_node *picture = NULL, *node = NULL;
    TRY(fragma_node_from_array(array, &picture));
    fragma_status status = make_node(context, &photo, picture, &node);
    if (!status)
        status = fragma_compute(context, &node, 1,
                                FRAGMA_DESC(compute, .job = photo.desc.job, .into = &into), result);
    fragma_node_destroy(node);
    fragma_node_destroy(picture);
    return status;
}
