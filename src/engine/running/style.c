#include "engine/running/style.h"

#include "base/numbers.h"
#include "engine/running/uniforms.h"
#include "gl/dispatch.h"
#include "gl/sync.h"

enum {
    LANES = 8,              /* Fragments that llvmpipe shades together. */
    LONGEST_RUN = 64,       /* Longer ones save nothing more. */
    FEWEST_FRAGMENTS = 8192 /* Enough to keep every thread busy. */
};

_Static_assert((int)MOST_DRAWS <= (int)FAULT_FLAGS, "each draw has a flag");

static enum style style_of(const struct bound_pass *pass)
{
    return (enum style)pass->compiled->variant.style;
}

static bool is_guarded(const struct bound_pass *pass)
{
    return pass->compiled->variant.guard_loops || pass->compiled->variant.guard_reach;
}

/* A row of a tile is dealt out to groups of fragments, which take its positions in turn. */
struct runs {
    int length, lanes;
    int64_t fragments;
};

static struct runs plan_runs(const struct bound_pass *pass, struct tile tile)
{
    const struct rect texels = tile.texels;
    if (tile.points || !pass->compiled->variant.runs || !texels.width)
        return (struct runs){1, 1, tile.points ? tile.points : (int64_t)rect_area(texels)};
    const int iterations =
        pass->task->pass.shader->source->iterations * MAX(pass->task->pass.elements, 1);
    const int allowed = MAX_FRAGMENT_ITERATIONS / (iterations + 1);
    const int longest =
        (int)CLAMP(rect_area(texels) / FEWEST_FRAGMENTS, 1, (uint64_t)MIN(allowed, LONGEST_RUN));
    const int lanes = texels.width >= 4 * LANES ? LANES : 1;
    const int groups = divide_up(texels.width, lanes * longest);
    return (struct runs){divide_up(texels.width, lanes * groups), lanes,
                         (int64_t)groups * lanes * texels.height};
}

static int draw_index(const struct submission *submission)
{
    return MAX(submission->draw_count - 1, 0);
}

void style_bind(struct device *device, const struct bound_pass *pass, struct tile tile,
                struct submission *submission)
{
    const struct program *program = &pass->compiled->program;
    struct draw_values values = {
        .points = tile.points, .tile = tile.texels, .fault_flag = draw_index(submission)};
    if (style_of(pass) == STYLE_DRAW) {
        draw_bind(device, program, &pass->bindings);
        values.tile = tile.points ? tile.texels : (struct rect){0};
    } else if (style_of(pass) == STYLE_COMPUTE) {
        dispatch_bind_images(device, program, &pass->bindings);
        for (int i = 0; i < 3 && pass->task->pass.dispatch; i++)
            values.run[i] = pass->task->pass.dispatch->groups.counts[i];
    } else {
        const struct runs runs = plan_runs(pass, tile);
        dispatch_bind_buffers(device, program, &pass->bindings);
        values.run[0] = runs.length;
        values.run[1] = runs.lanes;
        values.run[2] = dispatch_rows(runs.fragments);
    }
    if (style_of(pass) != STYLE_DRAW && is_guarded(pass))
        faults_bind(device, &submission->fault_flags);
    uniforms_supply(device, pass, &values);
}

/* A guard discards the fragments that have a fault, so a count of them shows it. Where no exact
 * count can be had, a second draw keeps only those. */
static void draw(struct device *device, const struct bound_pass *pass, struct tile tile,
                 struct submission *submission)
{
    const bool counts = device->can.counts_fragments;
    GLuint *query = &submission->queries[draw_index(submission)];
    if (tile.first)
        draw_invalidate(device, &pass->bindings);
    /* A probe's count is not needed, but without it llvmpipe would compile again. */
    if (is_guarded(pass) && counts)
        occlusion_begin(device, query);
    if (tile.points)
        draw_points(device, tile.texels, tile.points);
    else
        draw_cover(device, &pass->bindings, tile.texels);
    if (is_guarded(pass) && !counts && !tile.points) {
        uniforms_supply(device, pass, &(struct draw_values){.keeps_faults = true});
        occlusion_begin(device, query);
        draw_cover(device, &pass->bindings, tile.texels);
    }
    if (is_guarded(pass) && (counts || !tile.points))
        occlusion_end(device);
    submission->draws[draw_index(submission)].sound_count =
        counts ? (uint32_t)rect_area(tile.texels) : 0;
}

void style_run(struct device *device, const struct bound_pass *pass, struct tile tile,
               struct submission *submission)
{
    if (style_of(pass) == STYLE_DRAW)
        draw(device, pass, tile, submission);
    else if (style_of(pass) == STYLE_IN_PLACE)
        dispatch_in_place(device, plan_runs(pass, tile).fragments);
    else if (pass->task->pass.dispatch)
        dispatch_groups(device, MAX(tile.texels.width, 1), MAX(tile.texels.height, 1));
    else if (tile.points)
        dispatch_compute(device, tile.points, 1);
    else /* An empty dispatch would compile nothing. */
        dispatch_compute(device, MAX(tile.texels.width, 1), MAX(tile.texels.height, 1));
    if (style_of(pass) == STYLE_COMPUTE && is_guarded(pass))
        dispatch_barrier(device);
}

void style_begin(struct device *device, const struct bound_pass *pass)
{
    if (style_of(pass) == STYLE_COMPUTE)
        dispatch_barrier(device);
}

void style_finish(struct device *device, const struct bound_pass *pass)
{
    if (style_of(pass) != STYLE_DRAW)
        dispatch_barrier(device);
}

void style_count(const struct bound_pass *pass, fragma_counters *counters)
{
    uint64_t *const counts[] = {[STYLE_DRAW] = &counters->passes_drawn,
                                [STYLE_IN_PLACE] = &counters->passes_in_place,
                                [STYLE_COMPUTE] = &counters->passes_dispatched};
    ++*counts[style_of(pass)];
}
