#include "ops/color/interleave.h"

#include "base/numbers.h"
#include "ops/color/recode.h"

#include <string.h>

static struct shader *interleave_shader(struct op *op, enum follows axis, const struct store *to,
                                        int even, int odd, bool interleaves)
{
    if (op->status)
        return NULL;
    const int channels = store_shape(to).channels;
    return op_shader(
        op, "color/interleave.glsl",
        "#define AXIS %c\n#define INTERLEAVES %d\n#define VALUE %s\n#define EVEN %.*s\n"
        "#define ODD %.*s\n",
        axis == FOLLOWS_X ? 'x' : 'y', interleaves, vector_name(FRAGMA_F32, channels), channels,
        &"xyzw"[even], channels, &"xyzw"[odd]);
}

/* Takes every second line from `first` on. The last of those fills what is left of `to`. */
static void take_lines(struct op *op, struct store *from, struct store *to, enum follows axis,
                       int first)
{
    const int lines = axis == FOLLOWS_X ? store_shape(from).width : store_shape(from).height;
    const int last = MAX(lines - 1 - (lines - 1 + first) % 2, 0);
    struct footprint footprint = footprint_blocks(1, 1);
    *(axis == FOLLOWS_X ? &footprint.x : &footprint.y) = (struct span){axis, 2, 2, 0};
    op_pass(op, &(struct pass_desc){
                    .shader = interleave_shader(op, axis, to, 0, 0, false),
                    .inputs = {{"even", from, .footprint = footprint}},
                    .outputs = {{to}},
                    .uniforms = {UNIFORM_INTS("first", first), UNIFORM_INTS("last", last)},
                    .work = 1});
}

static void interleave_lines(struct op *op, struct mix_lane even, struct mix_lane odd,
                             struct store *to, enum follows axis)
{
    const struct footprint half =
        axis == FOLLOWS_X ? footprint_blocks(0.5, 1) : footprint_blocks(1, 0.5);
    op_pass(op, &(struct pass_desc){
                    .shader = interleave_shader(op, axis, to, even.channel, odd.channel, true),
                    .inputs = {{"even", even.store, .footprint = half},
                               {"odd", odd.store, .footprint = half}},
                    .outputs = {{to}},
                    .work = 2});
}

static bool is_paired(const struct frame *frame)
{
    return strchr(frame->format.planes[0], 'Y') != strrchr(frame->format.planes[0], 'Y');
}

static struct frame planar_scratch(struct op *op, const struct frame *paired)
{
    struct frame planar = frame_as_planar(paired);
    frame_allocate(op, &planar, paired->format.type);
    return planar;
}

static struct frame unpack_pairs(struct op *op, const struct frame *paired)
{
    const struct frame planar = planar_scratch(op, paired);
    const struct mix_lane luma = frame_lane(paired, 'Y');
    interleave_lines(op, luma, (struct mix_lane){luma.store, luma.channel + 2, false},
                     planar.planes[0], FOLLOWS_X);
    op_mix(op, &(struct mix){.lanes = {frame_lane(paired, 'U'), frame_lane(paired, 'V')},
                             .outputs = {{planar.planes[1], "x"}, {planar.planes[2], "y"}}});
    return planar;
}

static void pack_pairs(struct op *op, const struct frame *planar, const struct frame *paired)
{
    struct mix mix = {.outputs = {{paired->planes[0], ""}}};
    for (int lane = 0; lane < 4; lane++) {
        const char letter = paired->format.planes[0][lane];
        mix.lanes[lane] = frame_lane(planar, letter);
        if (letter != 'Y')
            continue;
        mix.lanes[lane].store = op_scratch(op, store_shape(planar->planes[1]));
        take_lines(op, planar->planes[0], mix.lanes[lane].store, FOLLOWS_X, lane / 2);
    }
    op_mix(op, &mix);
}

/* Chroma rows belong to the fields in turn, and lie where they do in a progressive frame. */
static struct frame field_scratch(struct op *op, const struct frame *frame, int parity)
{
    struct frame field = *frame;
    field.interlaced = false;
    field.height = (frame->height - parity + 1) / 2;
    if (frame->down.step > 1)
        field.down.site = (frame->down.site + parity) / 2;
    frame_allocate(op, &field, store_shape(frame->planes[0]).type);
    return field;
}

static void apply_by_field(struct op *op, const struct frame_work *work, const struct frame *from,
                           const struct frame *to)
{
    struct frame results[2];
    for (int parity = 0; parity < 2; parity++) {
        const struct frame field = field_scratch(op, from, parity);
        for (int plane = 0; plane < pixel_format_planes(&from->format); plane++)
            take_lines(op, from->planes[plane], field.planes[plane], FOLLOWS_Y, parity);
        results[parity] = field_scratch(op, to, parity);
        /* A field is a plane with a sample on every second row. */
        const struct sample_grid rows = {2, parity};
        struct frame_work part = *work;
        part.down = plane_window(rows, rows, work->down, to->height);
        part.down.length = results[parity].height * work->down.length / to->height;
        if (!op->status)
            work->add_passes(op, &part, &field, &results[parity]);
    }
    for (int plane = 0; plane < pixel_format_planes(&to->format); plane++)
        interleave_lines(op, (struct mix_lane){.store = results[0].planes[plane]},
                         (struct mix_lane){.store = results[1].planes[plane]}, to->planes[plane],
                         FOLLOWS_Y);
}

static bool keeps_side(struct interval shown, int from, int to)
{
    return shown.start == 0 && shown.length == from && from == to;
}

bool work_keeps_size(const struct frame_work *work, const struct frame *from,
                     const struct frame *to)
{
    return keeps_side(work->across, from->width, to->width) &&
           keeps_side(work->down, from->height, to->height);
}

static bool mixes_rows(const struct frame_work *work, const struct frame *from,
                       const struct frame *to)
{
    const bool resamples_chroma = from->alpha || !frame_grids_match(from, to) ||
                                  color_mixes_channels(&from->encoding, &to->encoding) ||
                                  frame_changes_light(from, to);
    return work->mixes_rows || !keeps_side(work->down, from->height, to->height) ||
           (MAX(from->down.step, to->down.step) > 1 && resamples_chroma);
}

void frame_apply(struct op *op, const struct frame_work *work, const struct frame *from,
                 const struct frame *to)
{
    if (op->status || !op_check(op, frame_check_colors(from, to)))
        return;
    const struct frame source = is_paired(from) ? unpack_pairs(op, from) : *from;
    const struct frame target = is_paired(to) ? planar_scratch(op, to) : *to;
    if (op->status)
        return;
    if ((from->interlaced || to->interlaced) && MIN(from->height, to->height) > 1 &&
        mixes_rows(work, from, to))
        apply_by_field(op, work, &source, &target);
    else
        work->add_passes(op, work, &source, &target);
    if (is_paired(to))
        pack_pairs(op, &target, to);
}
