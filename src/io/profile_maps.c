/* From two colour spaces to the curves, matrix and table that the device applies. The curves of a
 * simple space stay curves, and lcms2 is asked only for what lies between them. That is smooth and
 * not yet clipped, so a table interpolates it well. */
#include "base/numbers.h"
#include "io/codec.h"
#include "io/profile.h"

#include <math.h>
#include <stdlib.h>

/* For CMYK the grid is lcms2's own, so that the results are those of other programs. */
enum { RGB_POINTS = 49, CMYK_POINTS = 17 };

/* Light enters a table through this root, so that the shadows get their share of its points. */
#define TABLE_GAMMA 2.4F

struct work {
    struct space from, to;
    cmsHTRANSFORM transform;
    struct curves input, output, to_light, from_light;
    float matrix[9], *table;
    fragma_color_map_desc conversion, entering, leaving;
};

/* Of each light, the least value that reaches it. */
static void invert(const struct curves *light, struct curves *values)
{
    for (int channel = 0; channel < 3; channel++) {
        const float *at = light->at[channel];
        for (int i = 0, next = 1; i < CURVE_SAMPLES; i++) {
            const float wanted = curve_input(i);
            while (next < CURVE_SAMPLES - 1 && at[next] < wanted)
                next++;
            const float rise = at[next] - at[next - 1];
            const float way = rise > 0 ? CLAMP((wanted - at[next - 1]) / rise, 0, 1) : 0;
            values->at[channel][i] =
                curve_input(next - 1) + way * (curve_input(next) - curve_input(next - 1));
        }
    }
}

static bool is_srgb_curve(const struct curves *light)
{
    static const struct colour_tags srgb = {true, PRIMARIES_BT709, TRANSFER_SRGB, 0, true};
    for (int i = 0; i < CURVE_SAMPLES; i++) {
        const double wanted = tags_coded_light(&srgb, curve_input(i));
        for (int channel = 0; channel < 3; channel++)
            if (!(fabs(light->at[channel][i] - wanted) < 5e-5 + 1e-3 * wanted))
                return false;
    }
    return true;
}

static fragma_color_map_desc map_of(int inputs, int outputs)
{
    return (fragma_color_map_desc){sizeof(fragma_color_map_desc), inputs, outputs, CURVE_SAMPLES};
}

/* Leaves the maps empty where the curve is sRGB's, which a resize has by itself. */
static fragma_status plan_light(struct work *work, const struct space *space, int colours)
{
    if (space->stated->is_light)
        return FRAGMA_OK;
    TRY(space_sample_light(space, true, &work->to_light));
    if (work->from.channels < 4 && is_srgb_curve(&work->to_light))
        return FRAGMA_OK;
    for (int channel = 0; channel < 3; channel++) {
        float *at = work->to_light.at[channel];
        const float black = at[0], range = at[CURVE_SAMPLES - 1] - black;
        if (!(range > 0 && isfinite(range)))
            return FAIL_FORMAT("the colour profile has no curve that rises from black to white");
        for (int i = 0; i < CURVE_SAMPLES; i++)
            at[i] = fmaxf((at[i] - black) / range, i ? at[i - 1] : 0);
    }
    invert(&work->to_light, &work->from_light);
    work->entering = work->leaving = map_of(colours, colours);
    work->entering.output_curves = work->to_light.at[0];
    work->leaving.output_curves = work->from_light.at[0];
    return FRAGMA_OK;
}

static fragma_status link_spaces(struct work *work, bool floats)
{
    struct space *blamed = work->from.context ? &work->from : &work->to;
    work->transform = cmsCreateTransformTHR(
        blamed->context, work->from.profile, pixel_format_of(work->from.channels, floats),
        work->to.profile, pixel_format_of(work->to.channels, floats), INTENT_PERCEPTUAL,
        floats ? cmsFLAGS_NOOPTIMIZE : 0);
    return work->transform ? FRAGMA_OK : space_fail_damaged(blamed);
}

/* Gives three values, also for grey. */
static void convert_color(const struct work *work, const float from[3], float to[3])
{
    cmsDoTransform(work->transform, from, to, 1);
    if (work->to.channels == 1)
        to[1] = to[2] = to[0];
}

static fragma_status allocate_table(struct work *work, int points, int count)
{
    work->conversion.table_points = points;
    work->conversion.table = work->table = malloc(3 * (size_t)count * sizeof(float));
    return work->table ? FRAGMA_OK : FAIL_MEMORY();
}

static fragma_status tabulate_inks(struct work *work)
{
    const int count = CMYK_POINTS * CMYK_POINTS * CMYK_POINTS * CMYK_POINTS;
    TRY(link_spaces(work, false));
    TRY(allocate_table(work, CMYK_POINTS, count));
    for (int i = 0; i < count; i++) {
        uint16_t inks[4], color[3];
        for (int axis = 3, rest = i; axis >= 0; axis--, rest /= CMYK_POINTS)
            inks[axis] = (uint16_t)lround(rest % CMYK_POINTS * 65535.0 / (CMYK_POINTS - 1));
        cmsDoTransform(work->transform, inks, color, 1);
        for (int channel = 0; channel < 3; channel++)
            work->table[3 * i + channel] = (float)color[channel % work->to.channels] / 65535;
    }
    return FRAGMA_OK;
}

static fragma_status tabulate_colors(struct work *work)
{
    const int count = RGB_POINTS * RGB_POINTS * RGB_POINTS;
    const float gamma = work->from.is_simple ? TABLE_GAMMA : 1;
    float places[RGB_POINTS];
    TRY(allocate_table(work, RGB_POINTS, count));
    for (int i = 0; i < RGB_POINTS; i++)
        places[i] = powf((float)i / (RGB_POINTS - 1), gamma);
    for (int i = 0; i < count; i++)
        convert_color(work,
                      (float[]){places[i / RGB_POINTS / RGB_POINTS],
                                places[i / RGB_POINTS % RGB_POINTS], places[i % RGB_POINTS]},
                      work->table + 3 * (size_t)i);
    for (int i = 0; work->from.is_simple && i < 3 * CURVE_SAMPLES; i++) {
        float *at = &work->input.at[i / CURVE_SAMPLES][i % CURVE_SAMPLES];
        *at = powf(fmaxf(*at, 0), 1 / gamma);
    }
    return FRAGMA_OK;
}

static void tabulate_greys(struct work *work)
{
    for (int i = 0; i < CURVE_SAMPLES; i++) {
        float color[3];
        convert_color(
            work, (float[3]){work->from.is_simple ? work->input.at[0][i] : curve_input(i)}, color);
        for (int channel = 0; channel < 3; channel++)
            work->input.at[channel][i] = color[channel];
    }
    work->conversion.input_curves = work->input.at[0];
}

/* Returns whether it is the identity, as far as two profiles of one space agree. */
static bool find_matrix(struct work *work)
{
    float errors[3] = {0};
    for (int column = 0; column < 3; column++) {
        float primary[3] = {0}, color[3];
        primary[column] = 1;
        convert_color(work, primary, color);
        for (int row = 0; row < 3; row++) {
            work->matrix[3 * row + column] = color[row];
            errors[row] += fabsf(color[row] - primary[row]);
        }
    }
    work->conversion.matrix = work->matrix;
    return errors[0] < 8e-4F && errors[1] < 8e-4F && errors[2] < 8e-4F;
}

static fragma_status plan_colors(struct work *work)
{
    const struct space *from = &work->from, *to = &work->to;
    fragma_color_map_desc *map = &work->conversion;
    bool both_srgb = false;
    if (to->is_simple) {
        TRY(space_sample_light(to, true, &work->input));
        TRY(space_straighten(to));
        both_srgb = is_srgb_curve(&work->input);
        invert(&work->input, &work->output);
        map->output_curves = to->stated->is_light ? NULL : work->output.at[0];
    }
    if (from->is_simple) {
        TRY(space_sample_light(from, false, &work->input));
        TRY(space_straighten(from));
        map->input_curves = from->stated->is_light && to->is_simple ? NULL : work->input.at[0];
    }
    TRY(link_spaces(work, true));
    if (from->channels == 1)
        tabulate_greys(work);
    else if (!from->is_simple || !to->is_simple)
        return tabulate_colors(work);
    else if (find_matrix(work) && both_srgb && is_srgb_curve(&work->input) &&
             map->inputs == map->outputs)
        *map = (fragma_color_map_desc){0};
    return FRAGMA_OK;
}

/* Inks have no curve of their own, so they are converted first and take the result's. */
static fragma_status plan_inks(struct work *work, bool linear)
{
    TRY(tabulate_inks(work));
    if (linear)
        TRY(plan_light(work, &work->to, work->to.channels));
    if (!work->entering.size)
        return FRAGMA_OK;
    work->conversion.output_curves = work->entering.output_curves;
    work->entering = work->conversion;
    work->conversion = (fragma_color_map_desc){0};
    return FRAGMA_OK;
}

static const char *model_name(int channels)
{
    return channels == 1 ? "grey" : channels == 3 ? "RGB" : "CMYK";
}

static fragma_status plan(struct work *work, const struct color_space *from,
                          const struct color_space *to, int colours, bool linear)
{
    TRY(space_open(&work->from, from, colours));
    const int own = work->from.channels;
    if (own != colours && !(own == 3 && colours == 1))
        return FAIL_FORMAT("the colour profile is for %s, and the picture is %s", model_name(own),
                           model_name(colours));
    if (linear && own < 4)
        TRY(plan_light(work, &work->from, colours));
    if (!to)
        return FRAGMA_OK;
    TRY(space_open(&work->to, to, MIN(colours, 3)));
    if (work->to.channels == 4)
        return FAIL_FORMAT("converting to CMYK is not supported");
    work->conversion = map_of(colours, work->to.channels);
    return own == 4 ? plan_inks(work, linear) : plan_colors(work);
}

static const fragma_color_map_desc *unless_empty(const fragma_color_map_desc *map)
{
    return map->size ? map : NULL;
}

fragma_status profile_make_transform(const struct color_space *from, const struct color_space *to,
                                     int colours, bool linear, fragma_color_transform **transform,
                                     int *converted)
{
    struct work *work = calloc(1, sizeof *work);
    if (!work)
        return FAIL_MEMORY();
    fragma_status status = plan(work, from, to, colours, linear);
    if (!status)
        status = fragma_color_transform_create(
            FRAGMA_DESC(color_transform, .to_light = unless_empty(&work->entering),
                        .from_light = unless_empty(&work->leaving),
                        .conversion = unless_empty(&work->conversion), .is_light = from->is_light),
            transform);
    *converted = to ? work->to.channels : colours;
    if (work->transform)
        cmsDeleteTransform(work->transform);
    space_close(&work->from);
    space_close(&work->to);
    free(work->table);
    free(work);
    return status;
}

fragma_status profile_check_target(const struct color_space *space, int *channels)
{
    fragma_color_transform *trial = NULL;
    const fragma_status status =
        profile_make_transform(&(struct color_space){0}, space, 1, false, &trial, channels);
    fragma_color_transform_destroy(trial);
    return status;
}
