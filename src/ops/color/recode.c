#include "ops/color/recode.h"

#include "base/status.h"
#include "ops/convert.h"

#include <string.h>

static const char *lane_letters(const struct frame *frame)
{
    return frame->encoding.model == MODEL_RGB ? "RGBA" : "YUVA";
}

static bool holds_floats(const struct frame *frame)
{
    return type_is_float(store_shape(frame->planes[0]).type);
}

/* Makes the planes on one grid the outputs. Returns a bit for each lane that they take. */
static unsigned add_outputs(struct mix *mix, const struct frame *to, bool subsampled)
{
    const char *lanes = lane_letters(to);
    struct mix_output *output = mix->outputs;
    unsigned taken = 0;
    for (int plane = 0; plane < pixel_format_planes(&to->format); plane++) {
        if ((frame_is_subsampled(to) && plane_is_chroma(&to->format, plane)) != subsampled)
            continue;
        const char *letters = to->format.planes[plane];
        for (int i = 0; letters[i]; i++) {
            const char *lane = strchr(lanes, letters[i]);
            output->lanes[i] = "xyzw1"[lane ? lane - lanes : 4];
            taken |= lane ? 1U << (lane - lanes) : 0;
        }
        (output++)->store = to->planes[plane];
    }
    return taken;
}

/* Reads only the lanes that the outputs depend on. */
static void add_lanes(struct mix *mix, const struct frame *from, unsigned taken, bool subsampled)
{
    for (int lane = 0; lane < 4; lane++) {
        bool needed = lane == 3 && taken >> 3;
        for (int row = 0; row < 3 && lane < 3; row++)
            needed = needed || (taken >> row & 1 && mix->matrix.rows[row][lane] != 0);
        if (!needed)
            continue;
        const bool coarse = frame_is_subsampled(from) && (lane == 1 || lane == 2);
        mix->lanes[lane] = frame_lane(from, lane_letters(from)[lane]);
        mix->lanes[lane].resampled = mix->lanes[lane].store && coarse != subsampled;
    }
}

static void choose_resampling(struct mix *mix, const struct frame *coarse, bool shrinks,
                              bool repeats)
{
    for (int lane = 0; lane < 4; lane++)
        if (mix->lanes[lane].resampled && shrinks)
            mix->resampling = repeats ? RESAMPLING_AVERAGE : RESAMPLING_DECIMATE;
        else if (mix->lanes[lane].resampled)
            mix->resampling = repeats ? RESAMPLING_REPEAT : RESAMPLING_INTERPOLATE;
    mix->across = coarse->across;
    mix->down = coarse->down;
}

/* One pass for the planes of `to` that are subsampled, or for those that are not. */
static void recode_grid(struct op *op, const struct frame *from, const struct frame *to,
                        struct recoding how, bool subsampled)
{
    struct mix mix = {.matrix = color_matrix_between(&from->encoding, &to->encoding),
                      .keeps_nan = how.keeps_nan};
    const unsigned taken = add_outputs(&mix, to, subsampled);
    add_lanes(&mix, from, taken, subsampled);
    choose_resampling(&mix, subsampled ? to : from, subsampled, how.repeats);
    const bool clamps_first =
        from->encoding.model != MODEL_YCBCR && holds_floats(from) && !holds_floats(to);
    for (int row = 0; row < 3; row++)
        if (taken >> row & 1 && !color_row_is_identity(&mix.matrix, row))
            mix.effect = clamps_first ? EFFECT_CLAMPED_MATRIX : EFFECT_MATRIX;
    const double opaque = from->alpha ? from->encoding.opaque : 1;
    if (to->alpha && opaque != to->encoding.opaque)
        mix.alpha_gain = (float)(to->encoding.opaque / opaque);
    const bool decodes = from->encoding.black > 0 || from->encoding.model == MODEL_YCBCR;
    if (holds_floats(to) ? decodes && to->encoding.model == MODEL_RGB : to->encoding.opaque < 1)
        mix.largest = (float)to->encoding.opaque;
    if (to->format.shift && !holds_floats(to))
        mix.levels = (float)UINT16_MAX / (float)(1 << to->format.shift);
    op_mix(op, &mix);
}

fragma_status frame_check_colors(const struct frame *from, const struct frame *to)
{
    if (from->primaries && to->primaries && from->primaries != to->primaries)
        return FAIL(FRAGMA_ERROR_ARGUMENT, "cannot convert the primaries %d to %d",
                    (int)from->primaries, (int)to->primaries);
    const fragma_transfer_function own = from->transfer, other = to->transfer;
    if (!own || !other || own == other ||
        (own == FRAGMA_TRANSFER_LINEAR && other == FRAGMA_TRANSFER_SRGB) ||
        (own == FRAGMA_TRANSFER_SRGB && other == FRAGMA_TRANSFER_LINEAR))
        return FRAGMA_OK;
    return FAIL(FRAGMA_ERROR_ARGUMENT, "cannot convert the transfer function %d to %d", (int)own,
                (int)other);
}

static fragma_curve curve_between(const struct frame *from, const struct frame *to)
{
    if (!from->transfer || !to->transfer || from->transfer == to->transfer)
        return FRAGMA_CURVE_NONE;
    return from->transfer == FRAGMA_TRANSFER_LINEAR ? FRAGMA_CURVE_LINEAR_TO_SRGB
                                                    : FRAGMA_CURVE_SRGB_TO_LINEAR;
}

/* Colour that loses its alpha is straight. */
static fragma_alpha alpha_towards(const struct frame *from, const struct frame *to)
{
    return from->alpha && !to->alpha ? FRAGMA_ALPHA_STRAIGHT
           : from->alpha             ? to->alpha
                                     : from->alpha;
}

bool frame_changes_light(const struct frame *from, const struct frame *to)
{
    return curve_between(from, to) || alpha_towards(from, to) != from->alpha;
}

static bool only_changes_type(const struct frame *from, const struct frame *to)
{
    return frame_planes_match(from, to) && frame_grids_match(from, to) &&
           (to->encoding.opaque == 1 ||
            store_shape(from->planes[0]).type == store_shape(to->planes[0]).type);
}

/* Where both are subsampled, they share a grid and a matrix. */
static void recode_samples(struct op *op, const struct frame *from, const struct frame *to,
                           struct recoding how)
{
    if (only_changes_type(from, to)) {
        for (int plane = 0; plane < pixel_format_planes(&to->format); plane++)
            op_convert(op, from->planes[plane], to->planes[plane], FRAGMA_ALPHA_NONE,
                       &(fragma_convert_desc){0});
        return;
    }
    recode_grid(op, from, to, how, false);
    if (frame_is_subsampled(to))
        recode_grid(op, from, to, how, true);
}

struct frame frame_in_form(struct op *op, const struct frame *from, struct frame form,
                           fragma_type type)
{
    if (frame_planes_match(from, &form) && frame_grids_match(from, &form))
        return *from;
    frame_allocate(op, &form, type);
    recode_samples(op, from, &form, (struct recoding){0});
    return form;
}

static struct frame change_light(struct op *op, const struct frame *from, const struct frame *to)
{
    const enum color_model model = from->encoding.model == MODEL_GREY ? MODEL_GREY : MODEL_RGB;
    const struct frame before = frame_in_form(op, from, frame_as_picture(from, model), FRAGMA_F32);
    struct frame after = frame_as_picture(from, model);
    after.alpha = alpha_towards(from, to);
    frame_allocate(op, &after, FRAGMA_F32);
    op_convert(op, before.planes[0], after.planes[0], from->alpha,
               FRAGMA_DESC(convert, .alpha = after.alpha, .curve = curve_between(from, to)));
    return after;
}

void frame_recode(struct op *op, const struct frame *from, const struct frame *to,
                  struct recoding how)
{
    struct frame source = *from;
    if (frame_changes_light(from, to))
        source = change_light(op, from, to);
    else if (frame_is_subsampled(from) && frame_is_subsampled(to) &&
             (!frame_grids_match(from, to) || color_mixes_channels(&from->encoding, &to->encoding)))
        source = frame_in_form(op, from, frame_as_picture(from, MODEL_YCBCR), FRAGMA_F32);
    recode_samples(op, &source, to, how);
}
