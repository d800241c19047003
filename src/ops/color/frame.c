#include "ops/color/frame.h"

#include "base/sized.h"
#include "base/status.h"

#include <math.h>
#include <string.h>

static enum color_model model_of(const struct pixel_format *format)
{
    if (pixel_format_has(format, 'R'))
        return MODEL_RGB;
    return pixel_format_has(format, 'U') ? MODEL_YCBCR : MODEL_GREY;
}

static struct color_encoding encoding_of(const struct pixel_format *format, fragma_matrix matrix,
                                         bool limited)
{
    if (type_is_float(format->type))
        return color_encoding_of(model_of(format), matrix, limited, 8, 1);
    const double largest = ldexp(ldexp(1, format->bits) - 1, format->shift);
    return color_encoding_of(model_of(format), matrix, limited, format->bits,
                             largest / type_unit(format->type));
}

static void inherit(fragma_color_desc *color, const struct frame *source)
{
    if (!color->matrix)
        color->matrix = source->encoding.matrix;
    if (!color->range)
        color->range = source->encoding.black > 0 ? FRAGMA_RANGE_LIMITED : FRAGMA_RANGE_FULL;
    if (!color->alpha)
        color->alpha = source->alpha;
    if (!color->siting && source->across.site > 0)
        color->siting = FRAGMA_SITING_CENTER;
    if (!color->siting && source->down.step > 1 && source->down.site == 0)
        color->siting = FRAGMA_SITING_TOP_LEFT;
}

fragma_status frame_describe(const fragma_planes_desc *given, const struct frame *source,
                             fragma_planes_desc *desc, struct frame *frame)
{
    const struct pixel_format *format;
    fragma_color_desc color;
    TRY(READ_DESC(*desc, given));
    TRY(READ_DESC(color, desc->color));
    TRY(color_check(&color));
    TRY(pixel_format_find(desc->layout, &format));
    TRY(shape_check((struct shape){desc->width, desc->height, 4, format->type}));
    pixel_format_imply_color(desc->layout, &color);
    const bool ycbcr = model_of(format) == MODEL_YCBCR;
    if (source && source->encoding.model == model_of(format))
        inherit(&color, source);
    if (!color.matrix)
        color.matrix =
            ycbcr ? fragma_matrix_for_size(desc->width, desc->height) : FRAGMA_MATRIX_BT709;
    const bool limited = color.range ? color.range == FRAGMA_RANGE_LIMITED : ycbcr;
    *frame = (struct frame){.format = *format,
                            .width = desc->width,
                            .height = desc->height,
                            .encoding = encoding_of(format, color.matrix, limited),
                            .transfer = color.transfer,
                            .primaries = color.primaries,
                            .interlaced = color.fields > FRAGMA_FIELDS_PROGRESSIVE};
    if (pixel_format_has(format, 'A'))
        frame->alpha = color.alpha ? color.alpha : FRAGMA_ALPHA_STRAIGHT;
    chroma_grids(format, color.siting, &frame->across, &frame->down);
    return FRAGMA_OK;
}

static struct shape shape_of(const struct frame *frame, int plane)
{
    return plane_shape(&frame->format, plane, frame->width, frame->height);
}

static fragma_status check_arrays(const fragma_planes_desc *desc, const struct frame *frame)
{
    for (int plane = 0; plane < FRAGMA_MAX_PLANES; plane++) {
        const fragma_array *array = desc->arrays[plane];
        if (!array != !frame->format.planes[plane])
            return FAIL(FRAGMA_ERROR_ARGUMENT, "plane %d of a %s frame %s", plane,
                        frame->format.name, array ? "should be NULL" : "is missing");
        if (array && !shape_equal(array_shape(array), shape_of(frame, plane)))
            return FAIL(FRAGMA_ERROR_ARGUMENT,
                        "plane %d of a %dx%d %s frame is %s, and should be %s", plane, frame->width,
                        frame->height, frame->format.name, shape_name(array_shape(array)).text,
                        shape_name(shape_of(frame, plane)).text);
    }
    return FRAGMA_OK;
}

void frame_read(struct op *op, const fragma_planes_desc *desc, struct frame *frame)
{
    if (!op->status && op_check(op, check_arrays(desc, frame)))
        for (int plane = 0; plane < pixel_format_planes(&frame->format); plane++)
            frame->planes[plane] = op_input(op, desc->arrays[plane]);
}

void frame_write(struct op *op, const fragma_planes_desc *desc, struct frame *frame)
{
    if (op->status || !op_check(op, check_arrays(desc, frame)))
        return;
    for (int plane = 0; plane < pixel_format_planes(&frame->format); plane++) {
        const struct shape shape = shape_of(frame, plane);
        const bool last =
            shape.channels > 1 && frame->format.planes[plane][shape.channels - 1] == 'A';
        frame->planes[plane] = op_result(op, shape, last ? frame->alpha : FRAGMA_ALPHA_NONE,
                                         desc->arrays[plane], NULL);
    }
}

void frame_allocate(struct op *op, struct frame *frame, fragma_type type)
{
    memset(frame->planes, 0, sizeof frame->planes);
    for (int plane = 0; plane < pixel_format_planes(&frame->format); plane++) {
        struct shape shape = shape_of(frame, plane);
        shape.type = type;
        frame->planes[plane] = op_scratch(op, shape);
    }
}

void frame_set_grids(struct frame *frame, const struct frame *like)
{
    frame->across = like ? like->across : LUMA_GRID;
    frame->down = like ? like->down : LUMA_GRID;
    frame->format.subsample_x = frame->across.step;
    frame->format.subsample_y = frame->down.step;
}

struct frame frame_as_picture(const struct frame *frame, enum color_model model)
{
    static const char *const letters[][2] = {
        [MODEL_RGB] = {"RGB", "RGBA"}, [MODEL_YCBCR] = {"YUV", "YUVA"}, [MODEL_GREY] = {"Y", "YA"}};
    struct frame picture = *frame;
    picture.format = (struct pixel_format){
        .type = FRAGMA_F32, .bits = 32, .planes = {letters[model][frame->alpha != 0]}};
    picture.encoding = color_encoding_plain(model, frame->encoding.matrix);
    frame_set_grids(&picture, NULL);
    return picture;
}

struct frame frame_as_planar(const struct frame *frame)
{
    const char *const letters[] = {"Y", "U", "V", frame->alpha ? "A" : NULL};
    struct frame planar = *frame;
    memcpy(planar.format.planes, letters, sizeof letters);
    planar.format.shift = 0;
    planar.encoding =
        encoding_of(&planar.format, frame->encoding.matrix, frame->encoding.black > 0);
    return planar;
}

bool frame_is_subsampled(const struct frame *frame)
{
    return frame->across.step * frame->down.step > 1;
}

bool frame_grids_match(const struct frame *a, const struct frame *b)
{
    return a->across.step == b->across.step && a->across.site == b->across.site &&
           a->down.step == b->down.step && a->down.site == b->down.site;
}

bool frame_planes_match(const struct frame *a, const struct frame *b)
{
    for (int plane = 0; plane < FRAGMA_MAX_PLANES; plane++) {
        const char *own = a->format.planes[plane], *other = b->format.planes[plane];
        if (own && other ? strcmp(own, other) != 0 : own != other)
            return false;
    }
    const struct color_matrix matrix = color_matrix_between(&a->encoding, &b->encoding);
    for (int row = 0; row < (a->encoding.model == MODEL_GREY ? 1 : 3); row++)
        if (!color_row_is_identity(&matrix, row))
            return false;
    return !a->alpha || a->encoding.opaque == b->encoding.opaque;
}

struct mix_lane frame_lane(const struct frame *frame, char letter)
{
    for (int plane = 0; plane < pixel_format_planes(&frame->format); plane++) {
        const char *letters = frame->format.planes[plane], *found = strchr(letters, letter);
        if (found)
            return (struct mix_lane){frame->planes[plane], (int)(found - letters), false};
    }
    return (struct mix_lane){0};
}
