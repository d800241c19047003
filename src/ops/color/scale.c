#include "ops/color/scale.h"

#include "base/sized.h"
#include "base/status.h"
#include "ops/color/recode.h"
#include "ops/resize.h"
#include "plan/resize_size.h"

#include <string.h>

/* Whether scaled planes need nothing more, whatever the grids of their chroma. */
static bool is_final(const struct frame *from, const struct frame *to)
{
    return frame_planes_match(from, to) && !to->format.shift && !frame_changes_light(from, to);
}

/* Chroma is scaled once, straight to its last grid unless it has to meet luma on the way. */
static struct frame resized_like(const struct frame *from, const struct frame *to)
{
    struct frame scaled = *from;
    scaled.width = to->width;
    scaled.height = to->height;
    const bool apart = from->encoding.model == MODEL_YCBCR && !frame_changes_light(from, to) &&
                       !color_mixes_channels(&from->encoding, &to->encoding);
    frame_set_grids(&scaled, apart ? to : NULL);
    return scaled;
}

struct frame frame_scaled(struct op *op, const struct frame *from, const struct frame *to)
{
    if (is_final(from, to))
        return *to;
    struct frame scaled = resized_like(from, to);
    /* Channels that only change places afterwards can be rounded at once. */
    const fragma_type type = store_shape(from->planes[0]).type;
    const bool only_moves = from->encoding.model == MODEL_RGB && to->encoding.model == MODEL_RGB &&
                            from->encoding.span == 1 && to->encoding.span == 1 &&
                            type == store_shape(to->planes[0]).type &&
                            !frame_changes_light(from, to);
    frame_allocate(op, &scaled, only_moves ? type : FRAGMA_F32);
    return scaled;
}

void frame_finish(struct op *op, const struct frame *scaled, const struct frame *to)
{
    if (!op->status && scaled->planes[0] != to->planes[0])
        frame_recode(op, scaled, to, (struct recoding){0});
}

struct frame frame_joined(struct op *op, const struct frame *frame)
{
    const bool exact = frame->encoding.span == 1;
    return frame_in_form(op, frame, frame_as_picture(frame, frame->encoding.model),
                         exact ? store_shape(frame->planes[0]).type : FRAGMA_F32);
}

static void scale_planes(struct op *op, const struct frame_work *work, const struct frame *from,
                         const struct frame *to, bool weighs)
{
    const fragma_resize_desc *asked = work->data;
    for (int plane = 0; plane < pixel_format_planes(&from->format); plane++) {
        const bool chroma = plane_is_chroma(&from->format, plane);
        const struct interval x =
            plane_window(chroma ? from->across : LUMA_GRID, chroma ? to->across : LUMA_GRID,
                         work->across, to->width);
        const struct interval y = plane_window(
            chroma ? from->down : LUMA_GRID, chroma ? to->down : LUMA_GRID, work->down, to->height);
        const bool padded =
            store_shape(to->planes[plane]).type == FRAGMA_U16 && to->encoding.opaque < 1;
        op_resize(op, from->planes[plane], to->planes[plane],
                  weighs ? from->alpha : FRAGMA_ALPHA_NONE,
                  FRAGMA_DESC(resize, .filter = asked->filter, .linear = asked->linear,
                              .source_x = x.start, .source_y = y.start, .source_width = x.length,
                              .source_height = y.length,
                              .max_value = padded ? (1 << to->format.bits) - 1 : 0));
    }
}

/* Gives each plane of YCbCr the alpha of its own grid as a second channel. Black and neutral become
 * zero, which is what filtering leaves under transparent pixels. */
static struct frame with_alpha_beside(struct op *op, const struct frame *from)
{
    struct frame pairs = *from;
    memcpy(pairs.format.planes, (const char *[]){"YA", "UX", "VX", NULL},
           sizeof pairs.format.planes);
    pairs.encoding = color_encoding_plain(MODEL_YCBCR, from->encoding.matrix);
    pairs.encoding.neutral = 0;
    frame_allocate(op, &pairs, FRAGMA_F32);
    struct mix mix = {.lanes = {frame_lane(from, 'Y'), [3] = frame_lane(from, 'A')},
                      .effect = EFFECT_MATRIX,
                      .matrix = color_matrix_between(&from->encoding, &pairs.encoding),
                      .alpha_gain = (float)(1 / from->encoding.opaque),
                      .outputs = {{pairs.planes[0], "xw"}}};
    op_mix(op, &mix);
    mix.lanes[0] = (struct mix_lane){0};
    mix.lanes[1] = frame_lane(from, 'U');
    mix.lanes[2] = frame_lane(from, 'V');
    mix.lanes[3].resampled = frame_is_subsampled(from);
    mix.resampling = frame_is_subsampled(from) ? RESAMPLING_AVERAGE : RESAMPLING_NONE;
    mix.across = from->across;
    mix.down = from->down;
    mix.outputs[0] = (struct mix_output){pairs.planes[1], "yw"};
    mix.outputs[1] = (struct mix_output){pairs.planes[2], "zw"};
    op_mix(op, &mix);
    return pairs;
}

static void scale_frame(struct op *op, const struct frame_work *work, const struct frame *from,
                        const struct frame *to)
{
    if (work_keeps_size(work, from, to)) {
        frame_recode(op, from, to, (struct recoding){0});
        return;
    }
    const bool linear = ((const fragma_resize_desc *)work->data)->linear;
    const char *first = from->format.planes[0];
    const bool alpha_last = first[strlen(first) - 1] == 'A';
    const bool weighs = from->alpha == FRAGMA_ALPHA_STRAIGHT || (from->alpha && linear);
    struct frame source = *from;
    if (from->encoding.model == MODEL_YCBCR && weighs)
        source = with_alpha_beside(op, from);
    else if ((weighs && !alpha_last) || (linear && from->encoding.span != 1))
        source = frame_joined(op, from);
    const struct frame scaled = frame_scaled(op, &source, to);
    scale_planes(op, work, &source, &scaled, weighs);
    frame_finish(op, &scaled, to);
}

fragma_status frame_resize_begin(struct frame_resize *resize, const fragma_planes_desc *planes,
                                 const fragma_resize_desc *desc, const fragma_planes_desc *into)
{
    fragma_planes_desc given, wanted;
    struct frame *from = &resize->from, *to = &resize->to;
    TRY(READ_DESC(resize->desc, desc));
    TRY(frame_describe(planes, NULL, &given, from));
    TRY(frame_describe(into, from, &wanted, to));
    if (from->transfer == FRAGMA_TRANSFER_LINEAR)
        resize->desc.linear = 0;
    struct axis across, down;
    TRY(resize_axes((struct shape){from->width, from->height, 1, FRAGMA_U8},
                    (struct shape){to->width, to->height, 1, FRAGMA_U8}, &resize->desc, &across,
                    &down));
    resize->work = (struct frame_work){.across = {across.start, across.length},
                                       .down = {down.start, down.length}};
    TRY(op_begin(&resize->op, fragma_array_context(given.arrays[0]), resize->desc.job));
    frame_read(&resize->op, &given, from);
    frame_write(&resize->op, &wanted, to);
    return FRAGMA_OK;
}

fragma_status fragma_planes_resize(const fragma_planes_desc *planes,
                                   const fragma_resize_desc *resize, const fragma_planes_desc *into)
{
    struct frame_resize call;
    TRY(frame_resize_begin(&call, planes, resize, into));
    if (call.desc.linear && call.from.encoding.model == MODEL_YCBCR && !call.op.status)
        op_check(&call.op,
                 FAIL(FRAGMA_ERROR_ARGUMENT, "resizing in linear light needs RGB or grey, not %s",
                      call.from.format.name));
    call.work.add_passes = scale_frame;
    call.work.data = &call.desc;
    frame_apply(&call.op, &call.work, &call.from, &call.to);
    return op_end(&call.op);
}
