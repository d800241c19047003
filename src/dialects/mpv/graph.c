#include "dialects/mpv/graph.h"

#include <math.h>

/* In pixels: the rounding of a few operations on doubles. */
static const double negligible = 1e-6;

/* One channel of a texture. One that the texture lacks reads from (0, 0, 0, 1). */
struct lane {
    struct mpv_step *step;
    int channel;
};

static bool same_area(struct mpv_area a, struct mpv_area b)
{
    return fabs(a.x - b.x) + fabs(a.y - b.y) + fabs(a.width - b.width) + fabs(a.height - b.height) <
           negligible;
}

bool mpv_is_computed(const struct mpv_step *step)
{
    if (step->kind != MPV_STEP_HOOK)
        return false;
    bool computed = step->hook.pass->block[0] > 0;
    for (int i = 0; i < step->input_count; i++) {
        const struct mpv_table *table = step->hook.bindings[i].table;
        computed |= table && (table->is_buffer || table->is_storage);
    }
    return computed;
}

struct mpv_grid mpv_whole_grid(int width, int height)
{
    return (struct mpv_grid){width, height, {0, 0, width, height}};
}

bool mpv_same_grid(struct mpv_grid a, struct mpv_grid b)
{
    return a.width == b.width && a.height == b.height && same_area(a.picture, b.picture);
}

struct mpv_step *mpv_add_step(struct mpv_graph *graph, enum mpv_step_kind kind,
                              struct mpv_grid grid, int channels)
{
    struct mpv_step *step = &graph->steps[graph->count++];
    step->kind = kind;
    step->grid = grid;
    step->channels = channels;
    return step;
}

/* Looks through a step that only moves channels. */
static struct lane origin(struct lane lane)
{
    const struct mpv_step *step = lane.step;
    if (step->kind != MPV_STEP_MIX || step->mix.effect != EFFECT_NONE ||
        lane.channel >= step->channels)
        return lane;
    return (struct lane){step->inputs[lane.channel], step->mix.channels[lane.channel]};
}

static struct mpv_step *add_mix(struct mpv_graph *graph, const struct lane *lanes, int count)
{
    struct mpv_step *step = mpv_add_step(graph, MPV_STEP_MIX, lanes[0].step->grid, count);
    step->input_count = count;
    for (int i = 0; i < count; i++) {
        const struct lane lane = origin(lanes[i]);
        step->inputs[i] = lane.step;
        step->mix.channels[i] = lane.channel;
    }
    return step;
}

/* A texture of `count` lanes. */
static struct mpv_step *gather(struct mpv_graph *graph, const struct lane *lanes, int count)
{
    struct mpv_step *first = origin(lanes[0]).step;
    bool copies = first->channels == count;
    for (int i = 0; i < count; i++) {
        const struct lane lane = origin(lanes[i]);
        copies = copies && lane.step == first && lane.channel == i;
    }
    return copies ? first : add_mix(graph, lanes, count);
}

struct mpv_step *mpv_pick(struct mpv_graph *graph, struct mpv_step *step, int first, int count)
{
    struct lane lanes[4];
    for (int i = 0; i < 4; i++)
        lanes[i] = (struct lane){step, first + i};
    return gather(graph, lanes, count);
}

struct mpv_step *mpv_join(struct mpv_graph *graph, struct mpv_step *step, int count,
                          struct mpv_step *other, int more)
{
    struct lane lanes[4];
    for (int i = 0; i < 4; i++)
        lanes[i] = i < count ? (struct lane){step, i} : (struct lane){other, i - count};
    return gather(graph, lanes, count + more);
}

struct mpv_step *mpv_apply(struct mpv_graph *graph, struct mpv_step *step, enum color_effect effect,
                           const struct color_matrix *matrix, int channels)
{
    const struct lane lanes[3] = {{step, 0}, {step, 1}, {step, 2}};
    struct mpv_step *result = add_mix(graph, lanes, step->channels < 3 ? step->channels : 3);
    result->channels = channels;
    result->mix.effect = effect;
    if (matrix)
        result->mix.matrix = *matrix;
    return result;
}

static double snap(double pixels)
{
    return fabs(pixels - round(pixels)) < negligible ? round(pixels) : pixels;
}

struct mpv_step *mpv_scale(struct mpv_graph *graph, struct mpv_step *step, struct mpv_area part,
                           struct mpv_grid grid, fragma_alpha alpha)
{
    const struct mpv_area from = step->grid.picture;
    const double across = part.width * from.width / grid.picture.width;
    const double down = part.height * from.height / grid.picture.height;
    const struct mpv_area area = {snap(from.x + part.x * from.width - grid.picture.x * across),
                                  snap(from.y + part.y * from.height - grid.picture.y * down),
                                  snap(grid.width * across), snap(grid.height * down)};
    if (grid.width == step->grid.width && grid.height == step->grid.height &&
        same_area(area, mpv_whole_grid(grid.width, grid.height).picture))
        return step;
    struct mpv_step *result = mpv_add_step(graph, MPV_STEP_SCALE, grid, step->channels);
    result->inputs[result->input_count++] = step;
    result->scale.area = area;
    result->scale.alpha = alpha;
    return result;
}

struct mpv_step *mpv_as_floats(struct mpv_graph *graph, struct mpv_step *step)
{
    if (step->kind != MPV_STEP_SOURCE)
        return step;
    const struct lane lanes[4] = {{step, 0}, {step, 1}, {step, 2}, {step, 3}};
    if (!step->source.as_floats)
        step->source.as_floats = add_mix(graph, lanes, step->channels);
    return step->source.as_floats;
}

void mpv_count_uses(struct mpv_graph *graph)
{
    for (int i = graph->count - 1; i >= 0; i--) {
        const struct mpv_step *step = &graph->steps[i];
        for (int j = 0; j < step->input_count && step->uses > 0; j++)
            if (step->inputs[j])
                step->inputs[j]->uses++;
    }
}
