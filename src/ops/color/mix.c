#include "ops/color/mix.h"

#include "base/status.h"
#include "base/text.h"

#include <stdlib.h>

static bool enlarges(const struct mix *mix)
{
    return mix->resampling == RESAMPLING_INTERPOLATE || mix->resampling == RESAMPLING_REPEAT;
}

static int taps_along(const struct mix *mix, struct sample_grid grid)
{
    if (grid.step <= 1 || !mix->resampling || mix->resampling == RESAMPLING_REPEAT)
        return 1;
    if (mix->resampling == RESAMPLING_INTERPOLATE)
        return 2;
    return mix->resampling == RESAMPLING_DECIMATE ? 2 * grid.step : grid.step;
}

static struct span span_along(const struct mix *mix, struct sample_grid grid, enum follows follows)
{
    const double margin = grid.step == 1 ? 0 : enlarges(mix) ? 1 : grid.step;
    return (struct span){follows, enlarges(mix) ? 1.0 / grid.step : grid.step, margin, margin};
}

/* Gives the name under which the pass reads a lane's store. */
static const char *add_input(struct pass_desc *pass, const struct mix *mix, struct mix_lane lane)
{
    static const char *const names[] = {"first", "second", "third", "fourth"};
    int index = 0;
    while (pass->inputs[index].name && pass->inputs[index].store != lane.store)
        index++;
    struct pass_input *input = &pass->inputs[index];
    *input = (struct pass_input){names[index], lane.store, .footprint = footprint_blocks(1, 1)};
    if (lane.resampled)
        input->footprint = (struct footprint){span_along(mix, mix->across, FOLLOWS_X),
                                              span_along(mix, mix->down, FOLLOWS_Y)};
    /* Edges are mirrored, as in zimg. For one tap beyond them, clamping is the same and cheaper. */
    if (lane.resampled && mix->resampling == RESAMPLING_DECIMATE && mix->across.step > 2)
        input->border = FRAGMA_BORDER_MIRROR;
    return input->name;
}

static void define_lanes(struct text *macros, struct pass_desc *pass, const struct mix *mix,
                         bool resampled)
{
    text_add(macros, resampled ? "#define RESAMPLED_LANES " : "#define LANES ");
    for (int i = 0; i < 4; i++) {
        const struct mix_lane lane = mix->lanes[i];
        if (lane.store && lane.resampled == resampled)
            text_format(macros, "LANE(%s, %d)", add_input(pass, mix, lane), lane.channel);
        else
            text_add(macros, i == 3 && !lane.store && !resampled ? "1.0" : "0.0");
        text_add(macros, i < 3 ? ", " : "\n");
    }
}

static void define_outputs(struct text *macros, struct pass_desc *pass, const struct mix *mix)
{
    int count = 0;
    for (; count < FRAGMA_MAX_PLANES && mix->outputs[count].store; count++) {
        const struct mix_output *output = &mix->outputs[count];
        const int channels = store_shape(output->store).channels;
        const char *lanes = *output->lanes ? output->lanes : "xyzw";
        pass->outputs[count].store = output->store;
        text_format(macros, "#define TYPE_%d %s\n#define VALUE_%d ", count,
                    vector_name(FRAGMA_F32, channels), count);
        for (int i = 0; i < channels; i++) {
            if (lanes[i] == '1')
                text_add(macros, "1.0");
            else
                text_format(macros, "value.%c", lanes[i]);
            text_add(macros, i + 1 < channels ? ", " : "\n");
        }
    }
    text_format(macros, "#define OUTPUTS %d\n", count);
}

void op_mix(struct op *op, const struct mix *mix)
{
    if (op->status)
        return;
    const int across = taps_along(mix, mix->across), taps = across * taps_along(mix, mix->down);
    struct pass_desc pass = {
        .uniforms = {{"rows", mix->matrix.rows, 12},
                     {"alpha_gain", &mix->alpha_gain, 1},
                     {"largest", &mix->largest, 1},
                     {"levels", &mix->levels, 1},
                     UNIFORM_FLOATS("site", (float)mix->across.site, (float)mix->down.site)},
        .work = 2 * taps};
    struct text macros = {0};
    define_lanes(&macros, &pass, mix, false);
    define_outputs(&macros, &pass, mix);
    if (mix->resampling) {
        define_lanes(&macros, &pass, mix, true);
        text_format(&macros,
                    "#define STEP_X %d\n#define STEP_Y %d\n#define TAPS_X %d\n#define TAPS %d\n",
                    mix->across.step, mix->down.step, across, taps);
    }
    if (op_check(op, macros.failed ? FAIL_MEMORY() : FRAGMA_OK))
        pass.shader = op_shader(op, "color/mix.glsl",
                                "%s#define RESAMPLING %d\n#define EFFECT %d\n"
                                "#define SCALES_ALPHA %d\n#define CLAMPS %d\n#define ROUNDS %d\n"
                                "#define KEEPS_NAN %d\n",
                                macros.data, mix->resampling, mix->effect, mix->alpha_gain != 0,
                                mix->largest != 0, mix->levels != 0, mix->keeps_nan);
    free(macros.data);
    op_pass(op, &pass);
}
