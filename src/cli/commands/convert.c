/* fragma convert: another format or type for files and streams. */
#include "cli/batch/batch.h"
#include "cli/command.h"
#include "cli/photo/colors.h"

#include <stdlib.h>

struct settings {
    const char *output;
    int type;
    struct color_settings colors;
};

struct task {
    const struct settings *settings;
    struct colors *colors;
};

static const struct choice types[] = {
    {"u8", FRAGMA_U8}, {"u16", FRAGMA_U16}, {"f16", FRAGMA_F16}, {"f32", FRAGMA_F32}, {0}};

static const struct option options[] = {
    {"output", 'o', "OUT",
     "The file to write; for several inputs a folder, or a pattern with {name}",
     OPTION_PATH(struct settings, output), .required = true},
    {"type", 0, NULL,
     "The type to store (default: the input's, or the nearest that the format has)",
     OPTION_CHOICE(struct settings, type, types)},
    COLOR_OPTIONS(
        struct settings,
        "The colour under alpha that the format lacks: white (the default), black or #rrggbb"),
    {0}};

static fragma_status convert_frame(const struct item *item, struct output *output)
{
    struct extent extent;
    fragma_color_desc color;
    fragma_planes_desc into;
    fragma_job *job;
    const fragma_planes_desc planes = planes_describe(item->video, &item->planes, &color);
    TRY(output_frame_extent(output, &extent));
    TRY(output_create_planes(output, extent, &into, &job));
    TRY(fragma_planes_resize(&planes, FRAGMA_DESC(resize, .job = job), &into));
    return output_put_planes(output);
}

static fragma_status begin_file(void *user, const struct item *item, struct output_options *saving)
{
    const struct task *task = user;
    return colors_begin(task->colors, item, false, NULL, saving);
}

/* The output converts as its format and type require. */
static fragma_status convert_item(void *user, const struct item *item, struct output *output)
{
    const struct task *task = user;
    if (item->video)
        return convert_frame(item, output);
    if (!task->settings->colors.profile)
        return output_put(output, item->planes.arrays[0]);
    /* The colours are rounded once, unless the output has yet to apply a curve. */
    const bool keeps_floats = item_content(item) == FRAGMA_CONTENT_LINEAR;
    return put_photo(item->planes.arrays[0],
                     *FRAGMA_DESC(photo, .color = task->colors->transform,
                                  .type = keeps_floats ? FRAGMA_TYPE_DEFAULT
                                                       : (fragma_type)task->settings->type),
                     output);
}

static fragma_status run_convert(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    struct task task = {settings};
    struct batch batch = {
        .inputs = arguments->operands,
        .output = settings->output,
        .output_options = {.type = (fragma_type)settings->type},
        .hints = {.takes_stacks = true, .keep_inks = settings->colors.profile},
        .begin = begin_file,
        .visit = convert_item,
        .user = &task,
    };
    TRY(colors_open(session, &settings->colors, &task.colors));
    colors_list_sources(&settings->colors, &batch.sources);
    const fragma_status status = batch_run(session, &batch);
    free((void *)batch.sources.items);
    return status;
}

static const struct example examples[] = {
    {"Turn a photo upright and store it as PNG", "fragma convert photo.jpg -o photo.png"},
    {"Convert a print file's colours for the web",
     "fragma convert print.tif --to-profile srgb -o web.jpg"},
    {"Get floats from 0 to 1 for NumPy", "fragma convert photo.jpg --type f32 -o photo.npy"},
    {"Make 16-bit pictures of linear renders",
     "fragma convert renders/*.exr --type u16 -o 'pictures/{name}.png'"},
    {"Print an array as a table", "fragma convert values.npy --format csv -o -"},
    {0}};

const struct command convert_command = {
    .name = "convert",
    .summary = "Change a file's format or type",
    .usage = "IN... -o OUT [OPTION]...",
    .description =
        "Reads and writes PNG, JPEG, WebP, AVIF, TIFF, PNM, PFM, EXR, NPY, CSV, TSV, Y4M and raw "
        "frames. Also reads "
        "BMP, TGA, GIF and HDR.\n"
        "u8 and u16 stand for 0 to 1 when they become floats, and the reverse. Linear images (HDR, "
        "EXR) get the sRGB curve when they become pictures, and the reverse. Whatever a format "
        "cannot hold is named on standard error.\n",
    .examples = examples,
    .traits = READS_FILES | WRITES_FILES | TAKES_FOLDERS,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run_convert,
};
