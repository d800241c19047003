/* Takes an image through the stages. A conversion that no pass needs is left without a use, so the
 * picture only goes through YCbCr, RGB or linear light where a shader changes it there. */
#include "dialects/mpv/plan.h"

#include "base/numbers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* More than the steps that this file adds on any path. */
enum { OWN_STEPS = 64 };

static const struct mpv_area everything = {0, 0, 1, 1};

/* The picture, as RGB or as planes. Alpha travels beside it, so that a shader that knows nothing of
 * alpha cannot damage it. What is absent is NULL. */
struct picture {
    struct mpv_step *rgb, *luma, *chroma, *alpha;
    struct color_encoding encoding;
};

struct mpv_grid mpv_chroma_grid(const fragma_mpv_frame_desc *frame, int width, int height)
{
    const int across = 1 << frame->chroma_shift_x;
    const int down = 1 << frame->chroma_shift_y;
    return (struct mpv_grid){divide_up(width, across),
                             divide_up(height, down),
                             {-frame->chroma_x / across, -frame->chroma_y / down,
                              (double)width / across, (double)height / down}};
}

static struct mpv_grid target_grid(const struct mpv_plan *plan)
{
    return mpv_whole_grid(plan->request->target_width, plan->request->target_height);
}

static struct mpv_step *transform(struct mpv_plan *plan, struct mpv_step *step,
                                  struct color_matrix matrix, int channels)
{
    return mpv_apply(&plan->graph, step, EFFECT_MATRIX, &matrix, channels);
}

static struct mpv_step *to_rgb(struct mpv_plan *plan, struct mpv_step *step,
                               const struct color_encoding *encoding)
{
    const struct color_encoding rgb = color_encoding_plain(MODEL_RGB, encoding->matrix);
    return transform(plan, step, color_matrix_between(encoding, &rgb), 3);
}

/* Luma, or else the two channels of chroma. */
static struct mpv_step *from_rgb(struct mpv_plan *plan, struct mpv_step *step,
                                 const struct color_encoding *encoding, bool luma)
{
    const struct color_encoding rgb = color_encoding_plain(MODEL_RGB, encoding->matrix);
    struct color_matrix matrix = color_matrix_between(&rgb, encoding);
    if (!luma)
        memmove(matrix.rows[0], matrix.rows[1], 2 * sizeof matrix.rows[0]);
    return transform(plan, step, matrix, luma ? 1 : 2);
}

/* Of planes as the shaders see them, or of those that an image is split into. */
static struct color_encoding encoding_of(const struct mpv_request *request)
{
    static const fragma_matrix matrices[] = {[FRAGMA_MPV_BT709] = FRAGMA_MATRIX_BT709,
                                             [FRAGMA_MPV_BT601] = FRAGMA_MATRIX_BT601,
                                             [FRAGMA_MPV_BT2020] = FRAGMA_MATRIX_BT2020};
    const fragma_matrix matrix = matrices[request->frame.matrix];
    const bool colour = request->channels[MPV_PLANE_Y] >= 3 || request->channels[MPV_PLANE_CB];
    const enum color_model model = colour ? MODEL_YCBCR : MODEL_GREY;
    return request->planar
               ? color_encoding_of(model, matrix, !request->frame.full_range, request->bits, 1)
               : color_encoding_plain(model, matrix);
}

static double padded_white(const struct mpv_request *request)
{
    return (ldexp(1, request->bits) - 1) / UINT16_MAX;
}

static struct mpv_step *read_plane(struct mpv_plan *plan, enum mpv_plane plane)
{
    const struct mpv_request *request = plan->request;
    if (!request->channels[plane])
        return NULL;
    const struct mpv_grid grid =
        plane == MPV_PLANE_CB || plane == MPV_PLANE_CR
            ? mpv_chroma_grid(&request->frame, request->width, request->height)
            : mpv_whole_grid(request->width, request->height);
    struct mpv_step *step =
        mpv_add_step(&plan->graph, MPV_STEP_SOURCE, grid, request->channels[plane]);
    step->source.plane = (int)plane;
    if (!request->padded)
        return step;
    return transform(plan, step, color_matrix_gain(1 / padded_white(request)), step->channels);
}

static void write_plane(struct mpv_plan *plan, enum mpv_plane plane, struct mpv_step *step)
{
    if (plan->request->padded) {
        const struct color_matrix gain = color_matrix_gain(padded_white(plan->request));
        step = mpv_apply(&plan->graph, step, EFFECT_CLAMPED_MATRIX, &gain, step->channels);
    }
    plan->results[plane] = step;
    step->uses++;
}

static struct picture read_picture(struct mpv_plan *plan)
{
    const struct mpv_request *request = plan->request;
    struct picture picture = {.encoding = encoding_of(request)};
    struct mpv_step *first = read_plane(plan, MPV_PLANE_Y);
    if (first->channels >= 3)
        picture.rgb = mpv_pick(&plan->graph, first, 0, 3);
    else
        picture.luma = mpv_pick(&plan->graph, first, 0, 1);
    picture.chroma = read_plane(plan, MPV_PLANE_CB);
    struct mpv_step *cr = read_plane(plan, MPV_PLANE_CR);
    if (picture.chroma && cr)
        picture.chroma = mpv_join(&plan->graph, picture.chroma, 1, cr, 1);
    picture.alpha = first->channels % 2 == 0 ? mpv_pick(&plan->graph, first, first->channels - 1, 1)
                                             : read_plane(plan, MPV_PLANE_ALPHA);
    return picture;
}

static bool is_ycbcr_name(const char *name)
{
    static const char *const names[] = {"LUMA", "CHROMA", "CHROMA_SCALED"};
    return mpv_find_word(name, names, COUNT_OF(names)) >= 0;
}

static bool pass_needs_ycbcr(const struct mpv_pass *pass)
{
    bool needs = pass->stages & (1U << MPV_LUMA | 1U << MPV_CHROMA | 1U << MPV_CHROMA_SCALED);
    for (int i = 0; i < pass->bind_count; i++)
        needs = needs || is_ycbcr_name(pass->binds[i]);
    const struct mpv_expression *expressions[] = {&pass->width, &pass->height, &pass->when};
    for (size_t i = 0; i < COUNT_OF(expressions); i++)
        for (int j = 0; j < expressions[i]->count; j++)
            needs = needs || is_ycbcr_name(expressions[i]->terms[j].word);
    return needs;
}

static bool needs_ycbcr(const struct mpv_request *request)
{
    for (int i = 0; i < request->file_count; i++)
        for (int j = 0; j < request->files[i].pass_count; j++)
            if (pass_needs_ycbcr(&request->files[i].passes[j]))
                return true;
    return false;
}

/* RGB to ALPHA. Returns whether luma and chroma still are what `picture->rgb` was split into. */
static bool run_plane_stages(struct mpv_plan *plan, struct picture *picture)
{
    mpv_name_texture(plan, "ALPHA", picture->alpha);
    picture->rgb = mpv_run_stage(plan, MPV_RGB, picture->rgb);
    if (picture->rgb && needs_ycbcr(plan->request)) {
        picture->luma = from_rgb(plan, picture->rgb, &picture->encoding, true);
        picture->chroma = from_rgb(plan, picture->rgb, &picture->encoding, false);
    }
    mpv_name_texture(plan, "CHROMA", picture->chroma);
    plan->stages_changed = false;
    picture->luma = mpv_run_stage(plan, MPV_LUMA, picture->luma);
    picture->chroma = mpv_run_stage(plan, MPV_CHROMA, picture->chroma);
    const bool untouched = !plan->stages_changed;
    picture->alpha = mpv_run_stage(plan, MPV_ALPHA, picture->alpha);
    return untouched;
}

/* CHROMA_SCALED to NATIVE. Returns RGB, and leaves `stages_changed` telling whether it has come to
 * differ from the planes. */
static struct mpv_step *join_planes(struct mpv_plan *plan, struct picture *picture, bool untouched)
{
    struct mpv_graph *graph = &plan->graph;
    struct mpv_step *native = picture->luma ? picture->luma : picture->rgb;
    const struct mpv_grid grid = native->grid;
    plan->stages_changed = false;
    if (picture->chroma) {
        struct mpv_step *chroma =
            mpv_scale(graph, picture->chroma, everything, grid, FRAGMA_ALPHA_NONE);
        native = mpv_join(graph, native, 1, mpv_run_stage(plan, MPV_CHROMA_SCALED, chroma), 2);
    }
    if (picture->alpha) {
        const bool changed = plan->stages_changed;
        struct mpv_step *before =
            mpv_scale(graph, picture->alpha, everything, grid, FRAGMA_ALPHA_NONE);
        struct mpv_step *after = mpv_run_stage(plan, MPV_ALPHA_SCALED, before);
        if (after != before)
            picture->alpha = after;
        plan->stages_changed = changed;
    }
    native = mpv_run_stage(plan, MPV_NATIVE, native);
    if (!picture->luma)
        return native;
    if (picture->rgb && untouched && !plan->stages_changed)
        return picture->rgb;
    return to_rgb(plan, native, &picture->encoding);
}

/* The main scaler. Alpha weighs the colour where the two still lie on one grid; where they do not,
 * the colour has been spread under the transparent parts instead. */
static struct mpv_step *scale_colour(struct mpv_plan *plan, struct mpv_step *colour, int channels,
                                     struct mpv_step **alpha)
{
    struct mpv_graph *graph = &plan->graph;
    const struct mpv_area part = plan->request->part;
    const struct mpv_grid grid = target_grid(plan);
    if (*alpha && plan->request->transparent) {
        if (mpv_same_grid(colour->grid, (*alpha)->grid)) {
            struct mpv_step *both = mpv_scale(graph, mpv_join(graph, colour, channels, *alpha, 1),
                                              part, grid, FRAGMA_ALPHA_STRAIGHT);
            *alpha = mpv_pick(graph, both, channels, 1);
            return mpv_pick(graph, both, 0, channels);
        }
        plan->wants_bleed = true;
    }
    if (*alpha)
        *alpha = mpv_scale(graph, mpv_pick(graph, *alpha, 0, 1), part, grid, FRAGMA_ALPHA_NONE);
    return mpv_scale(graph, colour, part, grid, FRAGMA_ALPHA_NONE);
}

/* LINEAR to POSTKERNEL, from and to encoded RGB. */
static struct mpv_step *run_scaler_stages(struct mpv_plan *plan, struct mpv_step *rgb,
                                          struct mpv_step **alpha)
{
    struct mpv_graph *graph = &plan->graph;
    const struct mpv_request *request = plan->request;
    mpv_follow_offset(plan, rgb->grid);
    plan->view.width = request->part.width * rgb->grid.picture.width;
    plan->view.height = request->part.height * rgb->grid.picture.height;

    struct mpv_step *const untouched = mpv_apply(graph, rgb, EFFECT_TO_LINEAR, NULL, 3);
    struct mpv_step *linear = mpv_run_stage(plan, MPV_LINEAR, untouched);
    struct mpv_step *before = mpv_apply(graph, linear, EFFECT_TO_SIGMOID, NULL, 3);
    struct mpv_step *after = mpv_run_stage(plan, MPV_SIGMOID, before);
    if (after != before)
        linear = mpv_apply(graph, after, EFFECT_FROM_SIGMOID, NULL, 3);
    if (linear != untouched)
        rgb = mpv_apply(graph, linear, EFFECT_FROM_LINEAR, NULL, 3);

    struct mpv_step *step = mpv_run_stage(plan, MPV_PREKERNEL, request->linear ? linear : rgb);
    step = mpv_run_stage(plan, MPV_POSTKERNEL, scale_colour(plan, step, 3, alpha));
    if (!request->linear)
        return step;
    return step == untouched ? rgb : mpv_apply(graph, step, EFFECT_FROM_LINEAR, NULL, 3);
}

static void write_chroma(struct mpv_plan *plan, struct mpv_step *chroma, struct mpv_area part)
{
    const struct mpv_request *request = plan->request;
    const struct mpv_grid grid =
        mpv_chroma_grid(request->target_frame ? request->target_frame : &request->frame,
                        request->target_width, request->target_height);
    for (int i = 0; i < 2 && request->channels[MPV_PLANE_CB + i]; i++) {
        struct mpv_step *plane =
            mpv_pick(&plan->graph, chroma, i, request->channels[MPV_PLANE_CB + i]);
        write_plane(plan, (enum mpv_plane)(MPV_PLANE_CB + i),
                    mpv_scale(&plan->graph, plane, part, grid, FRAGMA_ALPHA_NONE));
    }
}

/* Writes grey or RGB, and alpha, which all have the target's size. */
static void write_colour(struct mpv_plan *plan, struct mpv_step *colour, int channels,
                         struct mpv_step *alpha)
{
    const bool apart = alpha && plan->request->planar;
    write_plane(plan, MPV_PLANE_Y,
                mpv_join(&plan->graph, colour, channels, alpha, alpha && !apart ? 1 : 0));
    if (apart)
        write_plane(plan, MPV_PLANE_ALPHA, mpv_pick(&plan->graph, alpha, 0, 1));
}

static struct mpv_step *add_bleed(struct mpv_plan *plan, struct mpv_step *colour,
                                  struct mpv_step *alpha)
{
    if (!colour)
        return NULL;
    struct mpv_step *step =
        mpv_add_step(&plan->graph, MPV_STEP_BLEED, colour->grid, colour->channels);
    step->inputs[step->input_count++] = colour;
    step->inputs[step->input_count++] = alpha;
    return step;
}

static void plan_picture(struct mpv_plan *plan, bool bleed)
{
    const struct mpv_request *request = plan->request;
    struct picture picture = read_picture(plan);
    if (bleed) {
        picture.rgb = add_bleed(plan, picture.rgb, picture.alpha);
        picture.luma = add_bleed(plan, picture.luma, picture.alpha);
    }
    struct mpv_step *rgb = join_planes(plan, &picture, run_plane_stages(plan, &picture));
    rgb = mpv_run_stage(plan, MPV_MAIN, mpv_run_stage(plan, MPV_MAINPRESUB, rgb));
    struct mpv_step *alpha = picture.alpha;
    rgb = run_scaler_stages(plan, rgb, &alpha);
    for (int stage = MPV_SCALED; stage <= MPV_OUTPUT; stage++)
        rgb = mpv_run_stage(plan, (enum mpv_stage)stage, rgb);

    if (picture.rgb) {
        write_colour(plan, rgb, 3, alpha);
    } else if (plan->stages_changed || request->linear) {
        write_colour(plan, from_rgb(plan, rgb, &picture.encoding, true), 1, alpha);
        write_chroma(plan, from_rgb(plan, rgb, &picture.encoding, false), everything);
    } else {
        struct mpv_step *luma = scale_colour(plan, picture.luma, 1, &picture.alpha);
        write_colour(plan, luma, 1, picture.alpha);
        write_chroma(plan, picture.chroma, request->part);
    }
}

static fragma_status plan_once(struct mpv_plan *plan, const struct mpv_request *request, bool bleed)
{
    size_t passes = 0;
    size_t hooks = 0;
    for (int i = 0; i < request->file_count; i++) {
        for (int j = 0; j < request->files[i].pass_count; j++, passes++)
            for (int stage = 0; stage < MPV_STAGE_COUNT; stage++)
                hooks += request->files[i].passes[j].stages >> stage & 1;
    }
    *plan = (struct mpv_plan){.request = request,
                              .graph.steps = calloc(OWN_STEPS + hooks, sizeof *plan->graph.steps),
                              .fates = calloc(passes + 1, sizeof *plan->fates),
                              .names = calloc(MPV_STAGE_COUNT + passes, sizeof *plan->names),
                              .view = {0, 0, request->part.width * request->width,
                                       request->part.height * request->height}};
    if (!plan->graph.steps || !plan->fates || !plan->names)
        return FAIL_MEMORY();
    plan_picture(plan, bleed);
    return plan->status;
}

fragma_status mpv_plan_create(struct mpv_plan *plan, const struct mpv_request *request)
{
    TRY(plan_once(plan, request, false));
    if (plan->wants_bleed) {
        mpv_plan_free(plan);
        TRY(plan_once(plan, request, true));
    }
    mpv_count_uses(&plan->graph);
    for (int i = 0; i < plan->graph.count; i++) {
        const struct mpv_step *step = &plan->graph.steps[i];
        if (step->kind == MPV_STEP_HOOK && step->uses > 0)
            plan->fates[step->hook.pass_index] = (struct mpv_fate){.outcome = MPV_RAN};
    }
    return FRAGMA_OK;
}

void mpv_plan_free(struct mpv_plan *plan)
{
    free(plan->graph.steps);
    free(plan->fates);
    free(plan->names);
    *plan = (struct mpv_plan){0};
}
