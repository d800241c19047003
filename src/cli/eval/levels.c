#include "cli/eval/levels.h"

#include "cli/console.h"
#include "cli/paths.h"
#include "cli/volume.h"

#include <stdlib.h>

static fragma_array_info info_of(const fragma_array *array)
{
    fragma_array_info info = {.size = sizeof info};
    (void)fragma_array_get_info(array, &info);
    return info;
}

/* The type of the file's own samples, or the default for NULL. */
static fragma_type depth_of(const struct binding *input)
{
    return input ? info_of(input->item->planes.arrays[0]).type : FRAGMA_TYPE_DEFAULT;
}

static bool is_float(fragma_type type)
{
    return type == FRAGMA_F16 || type == FRAGMA_F32 || type == FRAGMA_F64;
}

static bool is_level(fragma_type type)
{
    return type == FRAGMA_U8 || type == FRAGMA_U16;
}

/* The largest sample of frames that are stretched, or else 0. */
static uint64_t stretched_top(const struct binding *input)
{
    const int depth = input && input->item->video ? layout_of(input->item->video).bits : 0;
    return depth > 8 && depth < 16 ? (1U << depth) - 1 : 0;
}

static int64_t least_of(fragma_type type)
{
    const bool is_signed =
        type == FRAGMA_I8 || type == FRAGMA_I16 || type == FRAGMA_I32 || type == FRAGMA_I64;
    return is_signed ? -(INT64_MAX >> (64 - 8 * fragma_type_size(type))) - 1 : 0;
}

static uint64_t greatest_of(fragma_type type)
{
    return UINT64_MAX >> (64 - 8 * fragma_type_size(type) + (least_of(type) < 0));
}

/* Replaces `*node` by a text's value, in which it is x. Under the array API's rules floats keep
 * their precision, and casts are not checked. */
static fragma_status apply(fragma_context *context, const char *text, fragma_type type,
                           int64_t least, uint64_t top, fragma_node **node)
{
    fragma_node *operand = *node;
    const fragma_argument arguments[] = {
        FRAGMA_NODE(operand, .name = "x"),
        FRAGMA_TYPE(type, .name = "type"),
        FRAGMA_INTEGER(least, .name = "least"),
        {"top", top > INT64_MAX ? FRAGMA_ARGUMENT_UNSIGNED : FRAGMA_ARGUMENT_INTEGER,
         .as.unsigned_integer = top}};
    fragma_expression *expression = NULL;
    *node = NULL;
    fragma_status status =
        fragma_expression_create(FRAGMA_DESC(expression, .text = text), &expression);
    if (!status)
        status = fragma_expression_build(
            context, expression,
            FRAGMA_DESC(eval, .arguments = arguments, .count = COUNT_OF(arguments),
                        .rules = FRAGMA_RULES_ARRAY_API, .precision = FRAGMA_F32),
            NULL, 1, node);
    fragma_expression_destroy(expression);
    fragma_node_destroy(operand);
    return status;
}

fragma_status levels_of_input(const struct binding *input, fragma_node **node)
{
    TRY(fragma_node_from_array(input->array, node));
    const fragma_type depth = depth_of(input);
    const uint64_t top = stretched_top(input);
    fragma_context *context = input->item->context;
    /* What has been made RGB runs from 0 to 1. */
    if (is_level(depth) && is_float(info_of(input->array).type))
        return apply(context, "astype(rint(x * top), type)", depth, 0,
                     top ? top : greatest_of(depth), node);
    return top ? apply(context, "astype(rint(x * (top / 65535)), type)", depth, 0, top, node)
               : FRAGMA_OK;
}

bool levels_has_depth(const struct binding *input)
{
    const fragma_array_info info = info_of(input->array);
    return info.rank > 1 &&
           (is_level(depth_of(input)) || item_content(input->item) != FRAGMA_CONTENT_NUMBERS);
}

static fragma_type choose_type(const struct destination *destination, fragma_type own)
{
    const fragma_format format = destination->format;
    const fragma_type depth = depth_of(destination->picture);
    if (destination->type)
        return destination->type;
    if (!format_holds_pictures(format))
        return own == FRAGMA_BOOL && format != FRAGMA_FORMAT_NPY ? FRAGMA_U8 : own;
    if (format == FRAGMA_FORMAT_PFM || format == FRAGMA_FORMAT_EXR)
        return format == FRAGMA_FORMAT_EXR && depth == FRAGMA_F16 ? FRAGMA_F16 : FRAGMA_F32;
    if (format == FRAGMA_FORMAT_TIFF && own != FRAGMA_BOOL)
        return depth && format_holds_pictures(destination->picture->item->format) ? depth : own;
    /* The writer gives linear light the picture's curve and depth. */
    if (depth && (is_level(depth) || format_is_stream(format) ||
                  item_content(destination->picture->item) == FRAGMA_CONTENT_LINEAR))
        return depth;
    return is_level(own) ? own : FRAGMA_U8;
}

static fragma_status convert(fragma_context *context, fragma_type own, fragma_type type,
                             uint64_t top, fragma_node **node)
{
    if (is_float(type) || type == FRAGMA_BOOL || own == FRAGMA_BOOL)
        return apply(context, "astype(x, type)", type, 0, 0, node);
    const int64_t least = least_of(type);
    if (!is_float(own))
        return apply(context, "astype(clip(x, least, top), type)", type,
                     least > least_of(own) ? least : least_of(own),
                     top < greatest_of(own) ? top : greatest_of(own), node);
    if (own == FRAGMA_F16)
        TRY(apply(context, "astype(x, type)", FRAGMA_F32, 0, 0, node));
    if (is_level(type))
        return apply(context, "astype(rint(fmin(fmax(x, least), top)), type)", type, least, top,
                     node);
    /* As a float, the top of a wide type may lie above it. */
    return apply(context,
                 "inside = where(x < top, rint(fmax(x, least)), 0)\n"
                 "where(x >= top, top, astype(inside, type))",
                 type, least, top, node);
}

fragma_status levels_convert(fragma_context *context, fragma_type type, fragma_node **node)
{
    fragma_node_info info = {.size = sizeof info};
    TRY(fragma_node_get_info(*node, &info));
    return !type || type == info.type ? FRAGMA_OK
                                      : convert(context, info.type, type, greatest_of(type), node);
}

static fragma_status convert_for_file(fragma_context *context,
                                      const struct destination *destination, fragma_type own,
                                      fragma_node **node)
{
    const fragma_type type = choose_type(destination, own);
    if (!format_holds_pictures(destination->format))
        return levels_convert(context, type, node);
    if (destination->format == FRAGMA_FORMAT_TIFF && !destination->type && is_float(own) &&
        !is_float(type))
        print_notice(
            "%s gets the input's %s, so values are rounded and clipped; --type f32 keeps them",
            destination->path, fragma_type_name(type));
    if (own == FRAGMA_BOOL && is_level(type))
        return apply(context, "astype(x, type) * top", type, 0, greatest_of(type), node);
    const uint64_t top = type == FRAGMA_U16 ? stretched_top(destination->picture) : 0;
    if (!top)
        return levels_convert(context, type, node);
    TRY(convert(context, own, type, top, node));
    return apply(context, "astype(rint(x * (65535 / top)), type)", type, 0, top, node);
}

bool levels_is_picture(const fragma_node_info *info)
{
    for (int axis = 0; axis < info->rank; axis++)
        if (info->shape[axis] < 1 || info->shape[axis] > (axis < 2 ? INT32_MAX : 4))
            return false;
    return info->rank <= 3;
}

static fragma_status fail_shape(const struct destination *destination, const fragma_node_info *info)
{
    char *shape = shape_text(info->rank, info->shape);
    fragma_fail(FRAGMA_ERROR_ARGUMENT,
                "%s: the result has the shape %s, and %s needs (H, W) or (H, W, C) with 1 to 4 "
                "channels; a .npy or a TIFF holds more",
                destination->path, shape, fragma_format_name(destination->format));
    free(shape);
    return FRAGMA_ERROR_ARGUMENT;
}

fragma_status levels_for_output(fragma_context *context, const struct destination *destination,
                                fragma_node **node, fragma_node_info *info,
                                fragma_array_desc *shape)
{
    *info = (fragma_node_info){.size = sizeof *info};
    TRY(fragma_node_get_info(*node, info));
    const fragma_node_info own = *info;
    TRY(convert_for_file(context, destination, own.type, node));
    TRY(fragma_node_get_info(*node, info));
    *shape = (fragma_array_desc){.size = sizeof *shape, .type = info->type};
    if (destination->format == FRAGMA_FORMAT_NPY ||
        (destination->format == FRAGMA_FORMAT_TIFF && !levels_is_picture(info))) {
        shape->shape = info->shape;
        shape->rank = info->rank;
        return FRAGMA_OK;
    }
    if (!levels_is_picture(info))
        return fail_shape(destination, info);
    shape->height = own.rank > 1 ? (int32_t)own.shape[0] : 1;
    shape->width = own.rank ? (int32_t)own.shape[own.rank > 1] : 1;
    shape->channels = own.rank > 2 ? (int32_t)own.shape[2] : 1;
    shape->alpha = own.alpha;
    if (!own.alpha && destination->picture &&
        info_of(destination->picture->array).channels == shape->channels)
        shape->alpha = info_of(destination->picture->array).alpha;
    if (own.rank > 1 && (own.rank == 2 || shape->channels > 1))
        return FRAGMA_OK;
    return apply(context, "reshape(x, (top, -1))", info->type, 0, (uint64_t)shape->height, node);
}
