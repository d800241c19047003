/* Between a frame's planes and a picture in one array. */
#include "base/sized.h"
#include "base/status.h"
#include "ops/color/interleave.h"
#include "ops/color/recode.h"
#include "ops/convert.h"

#include <math.h>

fragma_matrix fragma_matrix_for_size(int32_t width, int32_t height)
{
    return width >= 1280 || height > 576 ? FRAGMA_MATRIX_BT709 : FRAGMA_MATRIX_BT601;
}

fragma_status fragma_color_get_display_width(const fragma_color_desc *color, int32_t width,
                                             int32_t *display_width)
{
    REQUIRE(display_width);
    fragma_color_desc own;
    TRY(READ_DESC(own, color));
    TRY(color_check(&own));
    const bool known = own.aspect_numerator && own.aspect_denominator;
    const double wanted =
        known ? round((double)width * own.aspect_numerator / own.aspect_denominator) : width;
    if (width < 1 || wanted > INT32_MAX)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a picture cannot be %.10g pixels wide", wanted);
    *display_width = (int32_t)fmax(wanted, 1);
    return FRAGMA_OK;
}

static fragma_status check_channels(fragma_channels channels)
{
    if ((unsigned)channels > FRAGMA_CHANNELS_NATIVE)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_channels", (int)channels);
    return FRAGMA_OK;
}

static bool is_unit_type(fragma_type type)
{
    return type == FRAGMA_U8 || type == FRAGMA_U16 || type == FRAGMA_F16 || type == FRAGMA_F32;
}

/* The frame's samples in one plane of this model, multiplied by `gain`. */
static struct frame native_picture(const struct frame *frame, enum color_model model, double gain)
{
    struct frame picture = frame_as_picture(frame, model);
    const struct color_encoding *own = &frame->encoding;
    picture.encoding = (struct color_encoding){model,
                                               own->matrix,
                                               own->black * gain,
                                               own->span * gain,
                                               own->neutral * gain,
                                               own->chroma_span * gain,
                                               own->opaque * gain};
    if (fabs(picture.encoding.opaque - 1) < 1e-12)
        picture.encoding.opaque = 1;
    return picture;
}

static void recode(struct op *op, const struct frame_work *work, const struct frame *from,
                   const struct frame *to)
{
    frame_recode(op, from, to, *(const struct recoding *)work->data);
}

static void add_recoding(struct op *op, const struct frame *from, const struct frame *to,
                         struct recoding how)
{
    const struct frame_work work = {
        .add_passes = recode, .data = &how, .across = {0, from->width}, .down = {0, from->height}};
    frame_apply(op, &work, from, to);
}

/* `type` is the default. */
static fragma_status read_join(fragma_join_desc *desc, const fragma_join_desc *given,
                               fragma_type type)
{
    TRY(READ_DESC(*desc, given));
    if (!desc->type)
        desc->type = desc->into ? array_shape(desc->into).type : type;
    if (!is_unit_type(desc->type))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a frame's picture is u8, u16, f16 or f32");
    return check_channels(desc->channels);
}

static void write_picture(struct op *op, struct frame *picture, const fragma_join_desc *desc,
                          fragma_array **result)
{
    struct shape shape = plane_shape(&picture->format, 0, picture->width, picture->height);
    shape.type = desc->type;
    picture->planes[0] = op_result(op, shape, picture->alpha, desc->into, result);
}

fragma_status fragma_planes_join(const fragma_planes_desc *planes, const fragma_join_desc *desc,
                                 fragma_array **picture)
{
    if (picture)
        *picture = NULL;
    fragma_planes_desc given;
    fragma_join_desc wanted;
    struct frame from;
    TRY(frame_describe(planes, NULL, &given, &from));
    TRY(read_join(&wanted, desc, from.format.type));
    const bool native = wanted.channels == FRAGMA_CHANNELS_NATIVE;
    struct frame to = native ? native_picture(&from, from.encoding.model, 1 / from.encoding.opaque)
                             : frame_as_picture(&from, MODEL_RGB);
    struct op op;
    TRY(op_begin(&op, fragma_array_context(given.arrays[0]), wanted.job));
    frame_read(&op, &given, &from);
    write_picture(&op, &to, &wanted, picture);
    add_recoding(&op, &from, &to, (struct recoding){.repeats = native});
    return op_end(&op);
}

/* An array as the picture of a frame like `like`. */
static struct frame read_picture(struct op *op, fragma_array *array, struct frame like, bool native)
{
    struct shape shape = array_shape(array);
    struct store *store = op_input(op, array);
    const bool samples = !is_unit_type(shape.type) && shape.type != FRAGMA_F64;
    if (samples) {
        struct store *numbers = store;
        shape.type = like.format.type;
        store = op_scratch(op, shape);
        op_convert(op, numbers, store, FRAGMA_ALPHA_NONE, &(fragma_convert_desc){0});
    }
    store = op_narrow(op, store, "a video frame");
    like.width = shape.width;
    like.height = shape.height;
    like.alpha = array_alpha(array) ? array_alpha(array) : FRAGMA_ALPHA_STRAIGHT;
    if (shape.channels % 2)
        like.alpha = FRAGMA_ALPHA_NONE;
    const enum color_model colour =
        native && like.encoding.model != MODEL_RGB ? MODEL_YCBCR : MODEL_RGB;
    const enum color_model model = shape.channels < 3 ? MODEL_GREY : colour;
    const double gain = samples ? 1 << like.format.shift : 1;
    struct frame picture =
        native ? native_picture(&like, model, 1 / (samples ? gain : like.encoding.opaque))
               : frame_as_picture(&like, model);
    if (samples && !native)
        picture.encoding.span = picture.encoding.opaque = like.encoding.opaque / gain;
    picture.planes[0] = store;
    return picture;
}

fragma_status fragma_planes_split(fragma_array *picture, const fragma_split_desc *desc,
                                  const fragma_planes_desc *into)
{
    REQUIRE(picture);
    fragma_planes_desc given;
    fragma_split_desc wanted;
    struct frame to;
    TRY(READ_DESC(wanted, desc));
    TRY(check_channels(wanted.channels));
    TRY(frame_describe(into, NULL, &given, &to));
    const struct shape shape = array_shape(picture);
    if (shape.width != to.width || shape.height != to.height)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a picture of %dx%d does not fit a frame of %dx%d",
                    shape.width, shape.height, to.width, to.height);
    const bool native = wanted.channels == FRAGMA_CHANNELS_NATIVE;
    struct op op;
    TRY(op_begin(&op, fragma_array_context(picture), wanted.job));
    struct frame from = read_picture(&op, picture, to, native);
    from.transfer = wanted.transfer;
    frame_write(&op, &given, &to);
    add_recoding(&op, &from, &to, (struct recoding){.repeats = native});
    return op_end(&op);
}

fragma_status fragma_picture_to_rgb(fragma_array *picture, const fragma_planes_desc *like,
                                    const fragma_join_desc *desc, fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(picture);
    fragma_planes_desc given;
    fragma_join_desc wanted;
    struct frame frame;
    const fragma_type type = array_shape(picture).type;
    TRY(frame_describe(like, NULL, &given, &frame));
    TRY(read_join(&wanted, desc, is_unit_type(type) ? type : FRAGMA_F32));
    struct op op;
    TRY(op_begin(&op, fragma_array_context(picture), wanted.job));
    const struct frame from = read_picture(&op, picture, frame, true);
    struct frame to = frame_as_picture(&from, MODEL_RGB);
    write_picture(&op, &to, &wanted, result);
    add_recoding(&op, &from, &to,
                 (struct recoding){.keeps_nan = type_is_float(type) && type_is_float(wanted.type)});
    return op_end(&op);
}
