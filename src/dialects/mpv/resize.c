/* The public calls: they check the arrays, and describe them to the planner. */
#include "ops/resize.h"

#include "base/numbers.h"
#include "base/sized.h"
#include "dialects/mpv/automatic.h"
#include "dialects/mpv/lower.h"
#include "dialects/mpv/report.h"
#include "dialects/mpv/shaders.h"
#include "ops/color/recode.h"
#include "ops/color/scale.h"
#include "ops/convert.h"
#include "plan/resize_size.h"

#include <math.h>
#include <string.h>

struct call {
    fragma_mpv *mpv;
    fragma_resize_desc resize;
    struct mpv_request request;
    struct op *op;
    struct store *sources[MPV_PLANE_COUNT], *targets[MPV_PLANE_COUNT];
};

static fragma_status check_frame(const fragma_mpv_frame_desc *frame)
{
    if (frame->reach < 0)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "the reach cannot be %d", frame->reach);
    if (!(fabs(frame->time) <= INT32_MAX))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "a frame's time cannot be %g seconds", frame->time);
    if ((unsigned)frame->matrix > FRAGMA_MPV_BT2020)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "%d is not a fragma_mpv_matrix", (int)frame->matrix);
    if (frame->bits && (frame->bits < 8 || frame->bits > 16))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "samples have 8 to 16 bits, not %d", frame->bits);
    if ((unsigned)frame->chroma_shift_x > 2 || (unsigned)frame->chroma_shift_y > 2)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "chroma shifts lie from 0 to 2, not %d and %d",
                    frame->chroma_shift_x, frame->chroma_shift_y);
    if (!(fabs(frame->chroma_x) <= 2 && fabs(frame->chroma_y) <= 2))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "chroma cannot lie %g and %g pixels from its centre",
                    frame->chroma_x, frame->chroma_y);
    return FRAGMA_OK;
}

static fragma_status read_descs(struct call *call, fragma_mpv *mpv,
                                const fragma_resize_desc *resize,
                                const fragma_mpv_frame_desc *frame)
{
    *call = (struct call){.mpv = mpv,
                          .request = {.files = mpv->files,
                                      .file_count = mpv->file_count,
                                      .snapshot = &mpv->snapshot}};
    TRY(READ_DESC(call->resize, resize));
    TRY(READ_DESC(call->request.frame, frame));
    if (call->resize.max_value)
        return FAIL(FRAGMA_ERROR_ARGUMENT,
                    "mpv shaders take no max_value: give planes, and their depth as bits");
    return check_frame(&call->request.frame);
}

static fragma_status describe_sizes(struct call *call, struct shape from, struct shape to)
{
    if (type_unit(from.type) == 1 && !type_is_float(from.type))
        return FAIL(FRAGMA_ERROR_ARGUMENT, "mpv shaders need u8, u16 or float values, not %s",
                    fragma_type_name(from.type));
    const fragma_resize_desc *resize = &call->resize;
    struct axis across, down; /* Only to have the filter and the source rectangle checked. */
    TRY(resize_axes(from, to, resize, &across, &down));
    struct mpv_request *request = &call->request;
    request->width = from.width;
    request->height = from.height;
    request->target_width = to.width;
    request->target_height = to.height;
    const double x = resize->source_x / from.width, y = resize->source_y / from.height;
    request->part = (struct mpv_area){
        x, y, resize->source_width > 0 ? resize->source_width / from.width : 1 - x,
        resize->source_height > 0 ? resize->source_height / from.height : 1 - y};
    request->linear = resize->linear != 0;
    return FRAGMA_OK;
}

static void log_line(void *op, fragma_log_level level, const char *line)
{
    op_log(op, level, "%s", line);
}

static fragma_status report_changes(struct call *call, const struct mpv_plan *plan)
{
    bool changed = false;
    for (int i = 0; i < call->mpv->pass_count; i++) {
        changed |= call->mpv->logged[i] != plan->fates[i].outcome;
        call->mpv->logged[i] = plan->fates[i].outcome;
    }
    return changed ? mpv_report_skipped(plan, log_line, call->op) : FRAGMA_OK;
}

static void add_passes(struct call *call)
{
    struct op *op = call->op;
    struct mpv_plan plan = {0};
    for (int i = 0; i < call->mpv->file_count; i++)
        mpv_fill_params(&call->mpv->files[i], &call->request.frame);
    if (!op->status && op_check(op, mpv_plan_create(&plan, &call->request)) &&
        op_check(op, report_changes(call, &plan)))
        mpv_lower(op, &plan, call->resize.filter, call->sources, call->targets);
    mpv_plan_free(&plan);
}

/* The shaders see straight colour. */
static void add_premultiplied_passes(struct call *call)
{
    struct op *op = call->op;
    struct store *source = call->sources[0], *target = call->targets[0];
    struct shape from = store_shape(source), to = store_shape(target);
    from.type = to.type = FRAGMA_F32;
    call->sources[0] = op_scratch(op, from);
    call->targets[0] = op_scratch(op, to);
    op_convert(op, source, call->sources[0], FRAGMA_ALPHA_PREMULTIPLIED,
               FRAGMA_DESC(convert, .alpha = FRAGMA_ALPHA_STRAIGHT));
    add_passes(call);
    op_convert(op, call->targets[0], target, FRAGMA_ALPHA_STRAIGHT,
               FRAGMA_DESC(convert, .alpha = FRAGMA_ALPHA_PREMULTIPLIED));
}

fragma_status fragma_mpv_resize(fragma_mpv *mpv, fragma_array *array,
                                const fragma_resize_desc *resize,
                                const fragma_mpv_frame_desc *frame, fragma_array **result)
{
    if (result)
        *result = NULL;
    REQUIRE(mpv);
    REQUIRE(array);
    struct call call;
    TRY(read_descs(&call, mpv, resize, frame));
    struct shape shape;
    TRY(resize_shape(array, call.resize, &shape));
    TRY(describe_sizes(&call, array_shape(array), shape));
    const fragma_alpha alpha = array_alpha(array);
    call.request.channels[0] = shape.channels;
    call.request.transparent = alpha && shape.channels % 2 == 0;

    struct op own, *op = call.op = &own;
    TRY(op_begin(op, fragma_array_context(array), call.resize.job));
    call.sources[0] = op_narrow(op, op_input(op, array), "resize");
    shape.type = store_shape(call.sources[0]).type;
    call.targets[0] = op_result(op, shape, alpha, call.resize.into, result);
    if (call.request.transparent && alpha == FRAGMA_ALPHA_PREMULTIPLIED)
        add_premultiplied_passes(&call);
    else
        add_passes(&call);
    return op_end(op);
}

static fragma_array *plane_of(const fragma_mpv_planes *planes, int plane)
{
    fragma_array *const arrays[] = {planes->y, planes->cb, planes->cr, planes->alpha};
    return arrays[plane];
}

static fragma_status check_planes(const struct mpv_request *request, fragma_type type,
                                  const fragma_mpv_planes *planes, const char *whose)
{
    static const char *const names[] = {"y", "cb", "cr", "alpha"};
    const struct shape luma = array_shape(planes->y);
    const struct mpv_grid chroma = mpv_chroma_grid(&request->frame, luma.width, luma.height);
    for (int plane = 0; plane < MPV_PLANE_COUNT; plane++) {
        const fragma_array *array = plane_of(planes, plane);
        if (!array != !request->channels[plane])
            return FAIL(FRAGMA_ERROR_ARGUMENT, "the %s plane of the %s %s", names[plane], whose,
                        array ? "should be NULL" : "is missing");
        const bool is_chroma = plane == MPV_PLANE_CB || plane == MPV_PLANE_CR;
        const struct shape wanted = {is_chroma ? chroma.width : luma.width,
                                     is_chroma ? chroma.height : luma.height,
                                     request->channels[plane], type};
        if (array && !shape_equal(array_shape(array), wanted))
            return FAIL(FRAGMA_ERROR_ARGUMENT, "the %s plane of the %s is %s, and should be %s",
                        names[plane], whose, shape_name(array_shape(array)).text,
                        shape_name(wanted).text);
    }
    return FRAGMA_OK;
}

static fragma_status describe_planes(struct mpv_request *request, const fragma_mpv_planes *planes,
                                     const fragma_mpv_planes *into)
{
    const fragma_type type = array_shape(planes->y).type;
    const bool interleaved = planes->cb && array_shape(planes->cb).channels == 2;
    request->planar = true;
    request->channels[MPV_PLANE_Y] = 1;
    request->channels[MPV_PLANE_CB] = (planes->cb || planes->cr) + interleaved;
    request->channels[MPV_PLANE_CR] = request->channels[MPV_PLANE_CB] == 1;
    request->channels[MPV_PLANE_ALPHA] = planes->alpha != NULL;
    request->transparent = planes->alpha != NULL;
    request->bits = 8;
    if (type == FRAGMA_U16)
        request->bits = request->frame.bits ? request->frame.bits : 16;
    request->padded = type == FRAGMA_U16 && request->bits < 16;
    TRY(check_planes(request, type, planes, "input"));
    return check_planes(request, type, into, "result");
}

fragma_status fragma_mpv_resize_planes(fragma_mpv *mpv, const fragma_mpv_planes *planes,
                                       const fragma_resize_desc *resize,
                                       const fragma_mpv_frame_desc *frame,
                                       const fragma_mpv_planes *into)
{
    REQUIRE(mpv);
    REQUIRE(planes);
    REQUIRE(planes->y);
    REQUIRE(into);
    REQUIRE(into->y);
    struct call call;
    TRY(read_descs(&call, mpv, resize, frame));
    TRY(describe_sizes(&call, array_shape(planes->y), array_shape(into->y)));
    TRY(describe_planes(&call.request, planes, into));

    struct op own, *op = call.op = &own;
    TRY(op_begin(op, fragma_array_context(planes->y), call.resize.job));
    for (int plane = 0; plane < MPV_PLANE_COUNT; plane++)
        if (call.request.channels[plane])
            call.sources[plane] = op_input(op, plane_of(planes, plane));
    for (int plane = 0; plane < MPV_PLANE_COUNT; plane++) {
        fragma_array *array = plane_of(into, plane);
        if (array)
            call.targets[plane] = op_result(op, array_shape(array), FRAGMA_ALPHA_NONE, array, NULL);
    }
    add_passes(&call);
    return op_end(op);
}

/* How the planner sees the colour and the chroma of a frame. */
static void describe_colour(fragma_mpv_frame_desc *desc, const struct frame *frame)
{
    const fragma_matrix matrix = frame->encoding.matrix;
    desc->matrix = matrix == FRAGMA_MATRIX_BT601   ? FRAGMA_MPV_BT601
                   : matrix == FRAGMA_MATRIX_BT709 ? FRAGMA_MPV_BT709
                                                   : FRAGMA_MPV_BT2020;
    desc->full_range = frame->encoding.black == 0;
    desc->chroma_shift_x = frame->across.step / 2;
    desc->chroma_shift_y = frame->down.step / 2;
    desc->chroma_x = frame->across.site - (frame->across.step - 1) / 2.0;
    desc->chroma_y = frame->down.site - (frame->down.step - 1) / 2.0;
}

/* The shaders take RGB, or grey with alpha, as one image; and Y, Cb and Cr in that order. */
static struct frame suit_shaders(struct op *op, const struct frame *frame, bool planar)
{
    if (!planar)
        return frame_joined(op, frame);
    const char *second = frame->format.planes[1];
    if (frame->format.shift || (second && *second != 'U'))
        return frame_in_form(op, frame, frame_as_planar(frame), frame->format.type);
    return *frame;
}

static void shade_frame(struct op *op, const struct frame_work *work, const struct frame *from,
                        const struct frame *to)
{
    struct call call = *(const struct call *)work->data;
    struct mpv_request *request = &call.request;
    request->planar =
        from->encoding.model == MODEL_YCBCR || strcmp(from->format.planes[0], "Y") == 0;
    const struct frame source = suit_shaders(op, from, request->planar);
    const struct frame scaled = frame_scaled(op, &source, to);
    call.resize.source_x = work->across.start;
    call.resize.source_y = work->down.start;
    call.resize.source_width = work->across.length;
    call.resize.source_height = work->down.length;
    if (op->status || !op_check(op, describe_sizes(&call, store_shape(source.planes[0]),
                                                   store_shape(scaled.planes[0]))))
        return;
    fragma_mpv_frame_desc target_frame = {0};
    describe_colour(&request->frame, &source);
    describe_colour(&target_frame, &scaled);
    request->target_frame = &target_frame;
    request->transparent = source.alpha != FRAGMA_ALPHA_NONE;
    request->bits = source.format.type == FRAGMA_U16 ? source.format.bits : 8;
    request->padded = source.encoding.opaque < 1;
    for (int plane = 0; plane < pixel_format_planes(&source.format); plane++) {
        request->channels[plane] = store_shape(source.planes[plane]).channels;
        call.sources[plane] = source.planes[plane];
        call.targets[plane] = scaled.planes[plane];
    }
    if (source.alpha == FRAGMA_ALPHA_PREMULTIPLIED && request->planar)
        request->transparent = false;
    if (source.alpha == FRAGMA_ALPHA_PREMULTIPLIED && !request->planar)
        add_premultiplied_passes(&call);
    else
        add_passes(&call);
    frame_finish(op, &scaled, to);
}

fragma_status fragma_mpv_resize_frame(fragma_mpv *mpv, const fragma_planes_desc *planes,
                                      const fragma_resize_desc *resize,
                                      const fragma_mpv_frame_desc *frame,
                                      const fragma_planes_desc *into)
{
    REQUIRE(mpv);
    struct call call;
    struct frame_resize frames;
    TRY(read_descs(&call, mpv, resize, frame));
    TRY(frame_resize_begin(&frames, planes, resize, into));
    call.op = &frames.op;
    call.resize = frames.desc;
    frames.work.add_passes = shade_frame;
    frames.work.data = &call;
    frames.work.mixes_rows = true;
    frame_apply(call.op, &frames.work, &frames.from, &frames.to);
    return op_end(call.op);
}
