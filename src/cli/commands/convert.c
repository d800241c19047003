/* fragma convert: another format or type for files and streams. */
#include "cli/command.h"

struct settings {
    const char *output;
    int type;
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

/* The output converts as its format and type require. */
static fragma_status convert_item(void *user, const struct item *item, struct output *output)
{
    (void)user;
    return item->video ? convert_frame(item, output) : output_put(output, item->planes.arrays[0]);
}

static fragma_status run_convert(struct session *session, const struct arguments *arguments)
{
    const struct settings *settings = arguments->settings;
    const struct batch batch = {
        .inputs = arguments->operands,
        .output = settings->output,
        .output_options = {.type = (fragma_type)settings->type},
        .hints = {.takes_stacks = true},
        .visit = convert_item,
    };
    return batch_run(session, &batch);
}

static const struct example examples[] = {
    {"Turn a photo upright and store it as PNG", "fragma convert photo.jpg -o photo.png"},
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
    .traits = READS_FILES | WRITES_FILES,
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run_convert,
};
