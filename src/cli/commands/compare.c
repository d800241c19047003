/* fragma compare: how two files differ. */
#include "cli/command.h"
#include "cli/volume.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct settings {
    const char *diff;
    double tolerance, peak;
};

static fragma_status print_comparison_json(const fragma_comparison *result, const struct item *item)
{
    cJSON *line = cJSON_CreateObject();
    cJSON_AddItemToObject(line, "max_abs", json_number(result->max_abs));
    cJSON_AddItemToObject(line, "rmse", json_number(result->rmse));
    cJSON_AddItemToObject(line, "psnr", json_number(result->psnr));
    cJSON_AddItemToObject(line, "ssim", json_number(result->ssim));
    cJSON_AddItemToObject(line, "peak", json_number(result->peak));
    cJSON_AddItemToObject(line, "differing", json_unsigned(result->differing));
    cJSON_AddItemToObject(line, "worst", item_position(item, result->worst));
    return print_json(line);
}

static fragma_status print_comparison(const fragma_comparison *result, const struct item *item,
                                      double tolerance)
{
    cJSON *position = item_position(item, result->worst);
    char *worst = NULL;
    for (const cJSON *part = position->child; part; part = part->next)
        append_text(&worst, "%s%s", worst ? ", " : "", part->valuestring);
    const fragma_status status =
        print_line("max_abs    %s at [%s]\nrmse       %s\npsnr       %s dB (peak %s)\n"
                   "ssim       %s\ndiffering  %" PRIu64 " of %" PRId64 " (tolerance %s)",
                   number_text(result->max_abs).text, worst, number_text(result->rmse).text,
                   number_text(result->psnr).text, number_text(result->peak).text,
                   number_text(result->ssim).text, result->differing,
                   (int64_t)item->width * item->height, number_text(tolerance).text);
    free(worst);
    cJSON_Delete(position);
    return status;
}

static fragma_status check_volumes(const struct item *const *items, bool has_diff)
{
    if (!item_is_volume(items[0]) && !item_is_volume(items[1]))
        return FRAGMA_OK;
    char *first = item_shape_text(items[0]), *second = item_shape_text(items[1]);
    fragma_status status = FRAGMA_OK;
    if (strcmp(first, second) != 0)
        status = FAIL_USAGE("%s has the shape %s, and %s has %s", items[0]->path, first,
                            items[1]->path, second);
    else if (has_diff)
        status = FAIL_USAGE("--diff is a picture, and the arrays have the shape %s; 'fragma eval' "
                            "computes abs(a - b)",
                            first);
    free(first);
    free(second);
    return status;
}

/* A frame is taken as RGB of its own depth where the other's channels are not the same as its own.
 * The array lasts as long as the context. */
static fragma_status array_beside(const struct item *item, const struct item *other,
                                  fragma_array **array)
{
    if (!item->video || !items_differ_in_color(item, other))
        return item_array(item, array);
    if (video_is_ycbcr(item->video))
        print_notice("%s is compared as RGB", item->path);
    fragma_color_desc color;
    const fragma_planes_desc planes = planes_describe(item->video, &item->planes, &color);
    return fragma_planes_join(&planes, NULL, array);
}

/* The float that a decimal stands for, if printing that float can give it. Otherwise itself. */
static double printed_float(double decimal)
{
    if (!(fabs(decimal) <= FLT_MAX * (1 + 1e-7)))
        return decimal;
    const double nearest = (float)fmax(-FLT_MAX, fmin(decimal, FLT_MAX));
    char text[40];
    for (int digits = 1; nearest != decimal && digits < DBL_DECIMAL_DIG; digits++)
        if (snprintf(text, sizeof text, "%.*g", digits, nearest) > 0 &&
            strtod(text, NULL) == decimal)
            return nearest;
    return decimal;
}

/* A table has no type, so nothing but the other file tells that its digits were meant for floats.
 */
static fragma_status read_beside(const struct item *item, fragma_array *table, fragma_array *other)
{
    fragma_array_info own = {.size = sizeof own}, others = own;
    TRY(fragma_array_get_info(table, &own));
    TRY(fragma_array_get_info(other, &others));
    if ((item->format != FRAGMA_FORMAT_CSV && item->format != FRAGMA_FORMAT_TSV) ||
        own.type != FRAGMA_F64 || others.type != FRAGMA_F32)
        return FRAGMA_OK;
    const size_t count = (size_t)own.width * (size_t)own.height * (size_t)own.channels;
    double *cells = allocate(count * sizeof *cells);
    fragma_status status = fragma_array_read(table, NULL, cells);
    for (size_t i = 0; i < count; i++)
        cells[i] = printed_float(cells[i]);
    if (!status)
        status = fragma_array_write(table, NULL, cells);
    free(cells);
    return status;
}

static fragma_status run(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    const struct item *items[2];
    fragma_array *a, *b, *heat_map = NULL;
    struct output *diff = NULL;
    const struct output_options picture = {.content = FRAGMA_CONTENT_PICTURE,
                                           .side_format = FRAGMA_FORMAT_PNG};
    bool prints;
    TRY(output_leaves_text(session, settings->diff, &prints));
    if (settings->diff)
        TRY(output_open(session, settings->diff, NULL, &picture, &diff));
    TRY(inputs_load(session, 2, arguments->operands.items, &(struct input_hints){.flatten = true},
                    items));
    TRY(check_volumes(items, diff != NULL));
    TRY(array_beside(items[0], items[1], &a));
    TRY(array_beside(items[1], items[0], &b));
    TRY(read_beside(items[0], a, b));
    TRY(read_beside(items[1], b, a));
    if (diff)
        TRY(output_create_array(diff,
                                FRAGMA_DESC(array, .width = items[0]->width,
                                            .height = items[0]->height, .channels = 3,
                                            .type = FRAGMA_U8),
                                &heat_map));

    fragma_comparison result = {.size = sizeof result};
    TRY(fragma_compare(a, b,
                       FRAGMA_DESC(compare, .into = heat_map, .tolerance = settings->tolerance,
                                   .peak = settings->peak, .skip_ssim = item_is_volume(items[0])),
                       &result, NULL));
    if (result.differing)
        session_mismatch(session);
    if (prints)
        TRY(arguments->shared.json ? print_comparison_json(&result, items[0])
                                   : print_comparison(&result, items[0], settings->tolerance));
    if (!diff)
        return FRAGMA_OK;
    TRY(output_put(diff, heat_map));
    return output_finish(diff);
}

static const struct option options[] = {
    {"tolerance", 0, "X", "The largest difference that passes, in the files' units; 0 by default",
     OPTION_NUMBER(struct settings, tolerance, 0, INFINITY)},
    {"diff", 0, "OUT.png", "Write a heat map of the differences",
     OPTION_PATH(struct settings, diff)},
    {"peak", 0, "X", "The span of values for PSNR and SSIM; by default an integer type's, or 1",
     OPTION_POSITIVE(struct settings, peak)},
    {0}};

static const struct example examples[] = {
    {"Check a render, allowing for rounding", "fragma compare got.png wanted.png --tolerance 1"},
    {"See where a JPEG lost detail", "fragma compare photo.png photo.jpg --diff where.png"},
    {0}};

const struct command compare_command = {
    .name = "compare",
    .summary = "Measure how two images or arrays differ",
    .usage = "A B [--tolerance X] [--diff OUT.png] [--json] [OPTION]...",
    .description = "Prints the largest difference and its position, RMSE, PSNR, SSIM, and how many "
                   "pixels differ by more than the tolerance. Exits with 1 if any does. NaN "
                   "differs from everything, itself included. Of .npy files with more dimensions "
                   "or bands, each value counts as a pixel, and there is no SSIM.\n"
                   "The heat map shows A in dim grey where the two match, differences from red to "
                   "yellow as they grow, and NaN or infinite ones in cyan.\n",
    .examples = examples,
    .traits = READS_FILES | PRINTS_JSON,
    .least_operands = 2,
    .most_operands = 2,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
